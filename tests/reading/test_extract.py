import asyncio
import gzip
import json
import logging
import time

import pytest

from fansearch.ranking.identity import row_id
from fansearch.reading import limits
from fansearch.tokens import count_tokens

pytestmark = pytest.mark.anyio

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)) * 4
FILLER = [f"Paragraph {number} is about the weather on some other day." for number in range(200)]


async def test_a_page_after_a_redirect(reader, site, article):
    url = site.add("/bees", article('Bees <a href="/dance">dance</a> to point at flowers.'))
    start = site.add("/old", status=301, location="/bees")
    page = await reader.extract(start)
    assert page == {
        "url": url,
        "id": row_id(start),
        "title": "Bees",
        "content_type": "text/html",
        "content": f"Bees [dance](http://{site.host}/dance) to point at flowers.",
        "success": True,
    }
    detailed = await reader.extract(start, details=True)
    assert detailed["links"] == [f"http://{site.host}/dance"]
    assert json.loads(json.dumps(detailed)) == detailed
    assert site.hits("/bees") == 1


@pytest.mark.parametrize(
    ("body", "content_type", "text"),
    [
        ('{"a": "<p>東京</p>"}', "application/json", '{"a": "<p>東京</p>"}'),
        ("# Notes\r\n\r\n* a <b>b</b>", "text/markdown", "# Notes\n\n* a <b>b</b>"),
        ("<p>is a tag</p>", "text/plain", "<p>is a tag</p>"),
        ("<html><p>Mislabelled page</p>", "text/plain", "Mislabelled page"),
        ("<p>Unlabelled page</p>", None, "Unlabelled page"),
        ("wide text".encode("utf-16"), "text/plain", "wide text"),
        ("<meta charset=shift_jis><p>東京の天気".encode("shift_jis"), "text/html", "東京の天気"),
        ("<p>北京的天气".encode("gbk"), "text/html; charset=GBK", "北京的天气"),
    ],
)
async def test_text_comes_out_right(reader, site, body, content_type, text):
    assert (await reader.extract(site.add("/", body, content_type)))["content"] == text


@pytest.mark.parametrize(
    ("reply", "error_type", "status_code"),
    [
        ({"body": PNG}, "binary", None),
        ({"body": PNG, "content_type": "application/pdf"}, "binary", None),
        ({"body": ""}, "empty", 200),
        ({"body": "<p>Slow down. " * 999, "status": 429}, "rate_limited", 429),
        ({"status": 401}, "login", 401),
        ({"status": 403}, "blocked", 403),
        ({"status": 404}, "http_error", 404),
        ({"status": 302, "location": "/"}, "too_many_redirects", None),
        ({"status": 302, "location": "file:///notes.txt"}, "bad_url", None),
        ({"status": 302, "location": "http://"}, "bad_url", None),
        ({"body": "plain", "content_encoding": "gzip"}, "bad_encoding", None),
        ({"body": "short", "content_length": 999}, "network", None),
        ({"body": "x", "content_length": 10**12}, "too_large", None),
        ({"body": "<title>Just a moment...</title><p>Verify you are human."}, "captcha", 200),
    ],
)
async def test_a_failure_is_named_and_not_kept(reader, site, reply, error_type, status_code):
    url = site.add("/", **reply)
    page = await reader.extract(url)
    assert (page["success"], page["content"], page["url"]) == (False, "", url)
    assert (page["error_type"], page.get("status_code")) == (error_type, status_code)
    site.add("/", "Back again", "text/plain")
    assert (await reader.extract(url))["content"] == "Back again"


async def test_a_bomb_and_an_endless_reply_are_cut_off(reader, site):
    def endless(handler):
        handler.reply(b"", headers={"content_length": None})
        while True:
            handler.wfile.write(b"more " * 50_000)

    bomb = gzip.compress(b" " * (limits.PAGE_BYTES + 1), 1)
    urls = [site.add("/bomb", bomb, content_encoding="gzip"), site.add("/endless", endless)]
    assert [page["error_type"] for page in await reader.extract_many(urls)] == ["too_large"] * 2


async def test_one_deadline_covers_a_batch(reader, site, dead_url, make_reader):
    def drip(handler):
        handler.reply(b"", headers={"content_length": None})
        while not site.over.wait(0.02):
            handler.wfile.write(b".")

    urls = [site.hang("/never"), site.add("/ok", "Fine", "text/plain"), site.add("/drip", drip)]
    pages = await reader.extract_many([*urls, None], deadline=0.6)
    assert [page.get("error_type") for page in pages] == ["timeout", None, "timeout", "bad_url"]
    down = await make_reader(fansearch_allow_hosts=dead_url).extract(dead_url)
    assert down["error_type"] == "network"


async def test_a_page_has_its_own_time_limit(reader, site, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_SECONDS", 0.05)
    assert "0.05 s" in (await reader.extract(site.hang("/")))["error"]


async def test_continuing_gives_the_whole_text_from_one_download(reader, site, article):
    url = site.add("/", article(*FILLER))
    parts, offset = [], 0
    while offset is not None:
        page = await reader.extract(url, max_tokens=500, offset=offset)
        assert count_tokens(page["content"]) <= 500
        parts.append(page["content"])
        offset = page.get("next_offset")
    assert len(parts) > 3
    assert "".join(parts) == (await reader.extract(url + "#top"))["content"]
    assert site.hits("/") == 1
    assert "past the end" in (await reader.extract(url, offset=10**6))["note"]


async def test_a_query_picks_passages_and_its_operators_do_not(reader, site, article):
    paragraphs = [*FILLER * 8, "The queen lays two thousand eggs a day in June.", *FILLER]
    url = site.add("/", article(*paragraphs))  # large enough for the worker process
    page = await reader.extract(url, query="queen egg -weather site:a.org", max_tokens=300)
    assert "two thousand eggs" in page["content"]
    plain = await reader.extract(url, query="queen egg", max_tokens=300)
    assert page["content"] == plain["content"]


async def test_reads_in_flight_share_a_download_but_not_a_deadline(reader, site):
    def slow(handler):
        time.sleep(0.15)
        handler.reply("Late", "text/plain")

    url = site.add("/", slow)
    hasty, *patient = await asyncio.gather(
        reader.extract(url, deadline=0.02), *(reader.extract(url) for _ in range(5))
    )
    assert hasty["error_type"] == "timeout"
    assert {page["content"] for page in patient} == {"Late"}
    assert site.hits("/") == 1


async def test_closing_fails_reads_in_flight_and_the_reader_works_again(reader, site):
    reading = asyncio.create_task(reader.extract(site.hang("/never")))
    await site.asked()
    await reader.close()
    await reader.close()
    assert (await reading)["error_type"] == "closed"
    assert (await reader.extract(site.add("/", "Open", "text/plain")))["success"]


async def test_an_id_reads_its_row(reader, site, rows):
    rows["ab12"] = {"url": site.add("/", "Known", "text/plain")}
    for spelling in ("ab12", " [AB12] ", "id: ab12"):
        assert (await reader.extract(spelling))["content"] == "Known"
    unknown = await reader.extract("ffff")
    assert unknown["error_type"] == "unknown_source"
    assert "Gemini" in unknown["error"] and "Give the URL" in unknown["error"]


async def test_a_paper_is_read_in_full_or_says_that_it_was_not(reader, site, rows, make_pdf):
    page = site.add("/abstract", "Only the abstract", "text/plain")
    site.add("/abstract?2", "Only the abstract", "text/plain")
    rows["open"] = {"url": page, "pdf_url": site.add("/open", make_pdf("The full text"))}
    rows["shut"] = {"url": page + "?2", "pdf_url": site.add("/shut", "<p>Buy this paper")}
    assert "The full text" in (await reader.extract("open"))["content"]
    assert (await reader.check_quote("open", "the full text"))["page"] == 1
    assert (await reader.check_quote("open", "the abstract"))["verdict"] == "found"
    abstract = await reader.extract("shut")
    assert abstract["content"] == "Only the abstract"
    assert "full text could not be read" in abstract["note"]
    assert (await reader.check_quote("shut", "the full text"))["verdict"] == "unreachable"


@pytest.mark.parametrize("paragraphs", [10, 200])
@pytest.mark.parametrize("max_tokens", [None, 280, 1000])
async def test_a_query_searches_what_was_set_aside(reader, site, article, paragraphs, max_tokens):
    footer = "<footer><p>Max load/shelf: 29 lb</p></footer>"
    url = site.add("/", article(*FILLER[:paragraphs]) + footer)
    page = await reader.extract(url, query="shelf load", max_tokens=max_tokens)
    assert "29 lb" in page["content"]
    assert count_tokens(page["content"]) <= (max_tokens or 10**6)
    assert page["note"]
    for query in (None, "weather"):
        page = await reader.extract(url, query=query, max_tokens=max_tokens)
        assert "29 lb" not in page["content"]


@pytest.mark.parametrize(
    "arguments",
    [{"max_tokens": 0}, {"max_tokens": "lots"}, {"max_tokens": 2.5}, {"offset": -1}],
)
async def test_bad_arguments_raise(reader, site, arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        await reader.extract(site.add("/"), **arguments)
    assert not site.requests


async def test_cookies_last_through_redirects_and_no_longer(reader, site):
    site.add("/page", lambda handler: handler.reply(str(handler.headers["cookie"]), "text/plain"))
    gate = site.add("/gate", status=302, location="/page", set_cookie="seen=1")
    assert (await reader.extract(gate))["content"] == "seen=1"
    await reader.close()
    assert (await reader.extract(f"http://{site.host}/page"))["content"] == "None"


async def test_no_secret_reaches_a_page_a_result_or_a_log(make_reader, site, forbidden, caplog):
    caplog.set_level(logging.DEBUG)
    reader = make_reader(fansearch_allow_hosts="127.0.0.1", serper_api_key="SECRET1")
    site.add("/", status=302, location=forbidden.add("/", "Elsewhere", "text/plain"))
    pages = await reader.extract_many(
        [f"http://me:SECRET2@{site.host}{path}" for path in ("/", "/missing")]
    )
    assert [page["success"] for page in pages] == [True, False]
    assert site.requests[0].headers["authorization"] == "Basic bWU6U0VDUkVUMg=="
    assert "authorization" not in forbidden.requests[0].headers
    assert "SECRET" not in f"{pages}{caplog.text}{[str(r.headers) for r in site.requests]}"


async def test_a_forwarding_page_is_followed_under_the_guard(reader, site, forbidden, article):
    def forwarding(path, target):
        return site.add(path, f"<meta http-equiv=refresh content='0; URL={target}'><p>Moved")

    site.add("/new", article("The real page"))
    site.add("/loop-b", status=302, location="/loop-a")
    urls = [
        forwarding("/old", "/new"),
        forwarding("/out", forbidden.add("/")),
        forwarding("/loop-a", "/loop-b"),
    ]
    old, out, loop = await reader.extract_many(urls)
    assert old["content"] == "The real page"
    assert (out["error_type"], loop["error_type"]) == ("private_address", "too_many_redirects")


async def test_odd_bytes_in_headers_do_not_fail_a_read(reader, site):
    site.add("/caf%C3%A9", "Found", "text/plain")
    url = site.add("/", status=302, location="/café".encode().decode("latin-1"), set_cookie="a=é")
    assert (await reader.extract(url))["content"] == "Found"
