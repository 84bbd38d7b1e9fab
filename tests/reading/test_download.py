"""From a URL to the right bytes, all of them, within the limits."""

import asyncio
import gzip
import io
import subprocess
import sys
import time
import zipfile
import zlib

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fansearch.http.body import BadEncoding, TooLarge, read_body
from fansearch.reading import limits
from fansearch.reading.workers.pool import Workers

pytestmark = pytest.mark.anyio

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
COMPRESSIONS = [
    ("gzip", gzip.compress),
    ("GZIP", lambda data: gzip.compress(data[:5]) + gzip.compress(b"") + gzip.compress(data[5:])),
    ("x-gzip", lambda data: gzip.compress(data) + b"\0\0\r\n"),
    ("deflate", zlib.compress),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ("deflate, gzip", lambda data: gzip.compress(zlib.compress(data))),
]


def body_of(data, encoding, step=10**9, limit=10**7):
    async def chunks():
        for at in range(0, len(data), step):
            yield data[at : at + step]

    return asyncio.run(read_body(chunks(), encoding, limit))


@pytest.mark.parametrize(("encoding", "compress"), COMPRESSIONS)
@given(st.binary(min_size=1, max_size=40), st.sampled_from([1, 20_000]), st.integers(1, 60))
def test_a_body_comes_whole_or_not_at_all(encoding, compress, piece, times, step):
    data = piece * times
    assert body_of(compress(data), encoding, step) == data
    with pytest.raises(BadEncoding):
        body_of(compress(data)[:-5] or b"x", encoding, step)
    with pytest.raises(TooLarge):
        body_of(compress(data), encoding, step, limit=len(data) - 1)


def test_a_damaged_second_member_is_no_success():
    with pytest.raises(BadEncoding):
        body_of(gzip.compress(b"First") + b"XX" + gzip.compress(b"Second")[2:], "gzip")


async def test_a_page_in_two_members_is_read_whole(reader, site):
    body = gzip.compress(b"First half, ") + gzip.compress(b"second half")
    page = await reader.extract(site.add("/", body, "text/plain", content_encoding="gzip"))
    assert page["content"] == "First half, second half"


@pytest.mark.parametrize(
    ("content_range", "whole"),
    [
        ("bytes 0-4/5", True),
        ("bytes 0-4/90", False),
        ("bytes 5-9/10", False),
        ("bytes 0-4/*", False),
        (None, False),
    ],
)
async def test_a_part_is_not_taken_for_the_whole(reader, site, content_range, whole):
    url = site.add("/", "Hello", "text/plain", 206, content_range=content_range)
    page = await reader.extract(url)
    assert (page["success"], page.get("status_code")) == (whole, None if whole else 206)


async def test_a_frame_is_read_or_named(reader, site, forbidden, article):
    def framing(path, target):
        return site.add(path, f"<!doctype html><body><iframe src='{target}'></iframe>")

    inner, closed = site.add("/inner", article("The framed text")), forbidden.add("/")
    good, bad = await reader.extract_many([framing("/a", "/inner"), framing("/b", closed)])
    assert (good["content"], good["url"]) == ("The framed text", inner)
    assert bad["error_type"] == "private_address"
    assert closed in bad["error"]
    assert not forbidden.requests


@pytest.fixture
def web(make_reader):
    """A reader on a fake network, where `answer` gives each URL's status and body."""

    def make(answer, **settings):
        async def resolver(host):
            return ["93.184.216.34"]

        def reply(request):
            status, body = answer(request.headers["host"] + request.url.path)
            return httpx.Response(status, stream=httpx.ByteStream(body))

        network = {"resolver": resolver, "transports": lambda **_: httpx.MockTransport(reply)}
        return make_reader(network, **settings)

    return make


async def test_a_github_blob_link_gives_the_file(web):
    files = {
        "raw.githubusercontent.com/a/b/v1/src/x.py": b"x = 1",
        "github.com/a/b/blob/v1/src": b"Folder",
    }
    reader = web(lambda url: (200, files[url]) if url in files else (404, b""))
    file = await reader.extract("https://github.com/a/b/blob/v1/src/x.py?plain=1#L1")
    assert file["content"] == "x = 1"
    assert (await reader.extract("github.com/a/b/blob/v1/src"))["content"] == "Folder"
    assert not (await reader.extract("notgithub.com/a/b/blob/v1/src/x.py"))["success"]


async def test_wikipedias_refusal_names_the_setting_that_is_missing(web):
    async def advises(url, **settings):
        page = await web(lambda _: (403, b""), **settings).extract(url)
        return "FANSEARCH_CONTACT_EMAIL" in page["error"]

    assert await advises("en.wikipedia.org/wiki/Bee")
    assert not await advises("en.wikipedia.org/wiki/Bee", fansearch_contact_email="a@example.org")
    assert not await advises("example.org")


def docx(text, padding=0):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as package:
        body = f"<w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body>"
        package.writestr("word/document.xml", f'<w:document xmlns:w="{WORD}">{body}</w:document>')
        package.writestr("word/media/image1.png", bytes(padding))
    return saved.getvalue()


@pytest.mark.parametrize("encoding", [None, "gzip"])
async def test_an_office_file_gets_a_pdfs_size_limit_and_a_worker(
    reader, site, monkeypatch, encoding
):
    isolated, isolate = [], Workers.isolate
    monkeypatch.setattr(Workers, "isolate", lambda *call: isolated.append(1) or isolate(*call))
    monkeypatch.setattr(limits, "PAGE_BYTES", 10_000)
    pack = gzip.compress if encoding else bytes
    file = site.add("/a", pack(docx("Bees dance", 20_000)), content_encoding=encoding)
    page = site.add("/b", pack(b"<p>" * 7000), content_encoding=encoding)
    file, page = await reader.extract_many([file, page])
    assert (file["content"], page["error_type"], isolated) == ("Bees dance", "too_large", [1])
    assert file["content_type"].endswith("wordprocessingml.document")


@pytest.mark.parametrize("kind", ["pdf", "docx"])
async def test_a_file_has_its_own_time_limit(make_reader, site, make_pdf, monkeypatch, kind):
    def slow(handler):
        data = (make_pdf if kind == "pdf" else docx)("Worth the wait")
        handler.reply(data[:99], "", 200, {"content_length": len(data)})
        time.sleep(0.5)
        handler.wfile.write(data[99:])

    url = site.add("/", slow)
    hasty = make_reader(fansearch_allow_hosts=site.host, research_pdf_timeout_seconds=0.05)
    assert (await hasty.extract(url))["error_type"] == "timeout"
    monkeypatch.setattr(limits, "PAGE_SECONDS", 0.4)
    assert (await make_reader(fansearch_allow_hosts=site.host).extract(url))["success"]


async def test_only_a_file_is_retried_and_only_so_often(make_reader, site, make_pdf):
    reader = make_reader(fansearch_allow_hosts=site.host, research_pdf_max_retries=1)

    def flaky(handler):
        data = make_pdf("Second try")
        sent = data[:99] if site.hits("/flaky") == 1 else data
        handler.reply(sent, "", 200, {"content_length": len(data)})

    statuses = {"/down.pdf": 503, "/down.xlsx": 503, "/gone.pdf": 404, "/page": 503}
    urls = [site.add(path, status=status) for path, status in statuses.items()]
    *_, page = await reader.extract_many([*urls, site.add("/flaky", flaky)])
    assert "Second try" in page["content"]
    assert [site.hits(path) for path in statuses] == [2, 2, 1, 1]


@pytest.mark.parametrize(
    ("headers", "most"),
    [({}, 3), ({"content_length": None}, 2), ({"content_encoding": "gzip"}, 2)],
)
async def test_large_reads_take_turns_by_their_bytes(make_reader, site, monkeypatch, headers, most):
    sizes = {"SMALL_DOWNLOAD_BYTES": 5000, "PAGE_BYTES": 15_000, "BYTES_AT_ONCE": 30_000}
    for name, size in sizes.items():
        monkeypatch.setattr(limits, name, size)
    held, go, run = [], asyncio.Event(), Workers.run

    async def hold(workers, size, *call):
        if size == 10_000:
            held.append(size)
            await go.wait()
        return await run(workers, size, *call)

    monkeypatch.setattr(Workers, "run", hold)
    reader = make_reader(fansearch_allow_hosts=site.host)
    body = (gzip.compress if "content_encoding" in headers else bytes)(b"word " * 2000)
    urls = [site.add(f"/{number}", body, "text/plain", **headers) for number in range(8)]
    reads = asyncio.create_task(reader.extract_many(urls))
    await site.asked(8)
    while len(held) < most:
        await asyncio.sleep(0.005)
    assert (await reader.extract(site.add("/small", "Not held up", "text/plain")))["success"]
    assert len(held) == most
    go.set()
    assert all(page["success"] for page in await reads)


async def test_abandoned_reads_free_their_slots_and_their_bytes(make_reader, site, monkeypatch):
    def stall(handler):
        handler.reply(b"word " * 1500, "text/plain", 200, {"content_length": 10_000})
        site.over.wait(20)

    for name, size in {"AT_ONCE": 3, "SMALL_DOWNLOAD_BYTES": 5000, "BYTES_AT_ONCE": 10_000}.items():
        monkeypatch.setattr(limits, name, size)
    reader = make_reader(fansearch_allow_hosts=site.host)
    urls = [site.add(f"/{number}", stall) for number in range(6)]
    abandoned = asyncio.create_task(reader.extract_many(urls))
    await site.asked(3)
    url = site.add("/next", b"word " * 2000, "text/plain")
    assert (await reader.extract(url, deadline=0.1))["error_type"] == "timeout"
    abandoned.cancel()
    assert (await reader.extract(url, deadline=10))["success"]


def test_a_search_imports_no_document_library(stand_ins):
    script = f"""
import sys, fansearch
assert fansearch.SyncInternetSearch(**{stand_ins.settings}).search("bees", providers="serper")
print(*sys.modules)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    libraries = {
        "fansearch.reading",
        "pypdfium2",
        "liteparse",
        "anydoc",
        "feedparser",
        "playwright",
    }
    assert not libraries & set(done.stdout.split())
