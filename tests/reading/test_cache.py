"""What is kept between reads, for whom and for how long."""

import asyncio
import threading

import pytest

from fansearch.ranking.identity import row_id
from fansearch.reading.fetching import cache
from fansearch.results import Results

pytestmark = pytest.mark.anyio

ABSTRACT = "\n\n".join(f"Sentence {number} of the abstract is here." for number in range(60))
PAGES = [f"Sentence {number} of the full text is here." for number in range(40)]


@pytest.fixture
def counter(site):
    """A page that says how often it has been downloaded."""
    return site.add("/", lambda handler: handler.reply(f"Visit {site.hits('/')}", "text/plain"))


async def content(reader, url, **options):
    return (await reader.extract(url, **options))["content"]


@pytest.mark.parametrize("way_in", ["redirect", "forward", "frame", "login"])
async def test_a_page_that_was_opened_for_one_reader_is_not_given_to_the_next(
    reader, site, article, way_in
):
    def account(handler):
        known = handler.headers["cookie"] or handler.headers["authorization"]
        handler.reply(*(article("A private balance."),) if known else ("", "text/html", 401))

    private = site.add("/account", account)
    replies = {
        "redirect": {"status": 302, "location": "/account"},
        "forward": {"body": "<meta http-equiv=refresh content='0; URL=/account'>"},
        "frame": {"body": "<html><frameset><frame src=/account></frameset>"},
    }
    own = private.replace("//", "//me:word@")
    if way_in in replies:
        own = site.add("/share?token=a", **replies[way_in], set_cookie="session=a")
    assert await content(reader, own) == "A private balance."
    stranger = await reader.extract(private)
    assert (stranger["content"], stranger["status_code"]) == ("", 401)
    assert (await reader.check_quote(private, "A private balance"))["verdict"] == "unreachable"


@pytest.mark.parametrize(
    ("seconds", "visits"), [(900, [1, 1, 2, 2, 3]), (0, [1, 2, 3, 4, 5]), (2000, [1, 1, 1, 1, 2])]
)
async def test_a_page_expires_however_often_it_is_read(
    make_reader, site, counter, monkeypatch, seconds, visits
):
    now = 0
    monkeypatch.setattr(cache, "monotonic", lambda: now)
    reader = make_reader(fansearch_allow_hosts=site.host, fansearch_cache_seconds=seconds)
    for visit in visits:
        assert await content(reader, counter) == f"Visit {visit}"
        now += 600


async def test_every_call_can_skip_the_cache_and_renews_it(reader, counter):
    results = Results([{"id": "a", "url": counter}], query="visit", answered=True, providers={})
    assert await content(reader, counter) == "Visit 1"
    assert await content(reader, counter, fresh=True) == "Visit 2"
    assert (await reader.extract_many([counter], fresh=True))[0]["content"] == "Visit 3"
    assert (await reader.check_quote(counter, "Visit 4", fresh=True))["verdict"] == "found"
    assert "Visit 5" in (await reader.research(results, deadline=9, fresh=True)).to_markdown()
    assert await content(reader, counter) == "Visit 5"
    await reader.clear_cache()
    assert await content(reader, counter) == "Visit 6"


async def test_a_page_that_a_fresh_read_found_gone_is_gone(reader, site, counter):
    await reader.extract(counter)
    site.add("/", status=404)
    assert [await content(reader, counter, fresh=fresh) for fresh in (True, False)] == ["", ""]


@pytest.mark.parametrize("overtaken_by", ["fresh", "clear"])
async def test_a_slow_download_does_not_bring_old_text_back(reader, site, overtaken_by):
    go = threading.Event()
    url = site.add("/", lambda handler: go.wait(9) and handler.reply("Old", "text/plain"))
    slow = asyncio.create_task(content(reader, url))
    await site.asked()
    site.add("/", "New", "text/plain")
    await (reader.extract(url, fresh=True) if overtaken_by == "fresh" else reader.clear_cache())
    go.set()
    assert (await slow, await content(reader, url)) == ("Old", "New")


async def test_the_cache_is_bounded_by_characters(make_reader, site, monkeypatch):
    monkeypatch.setattr(cache, "_CHARACTERS", 2500)
    reader = make_reader(fansearch_allow_hosts=site.host)
    for name in "abcbca":
        await reader.extract(site.add(f"/{name}", name * 1000, "text/plain"))
    assert [site.hits(f"/{name}") for name in "abc"] == [2, 1, 1]


@pytest.fixture
def paper(site, rows):
    url = site.add("/abstract", ABSTRACT, "text/plain")
    rows[row_id(url)] = {"url": url, "pdf_url": site.add("/paper", status=404)}
    return row_id(url)


@pytest.mark.parametrize("trouble", ["slow", "gone"])
async def test_a_papers_page_never_keeps_its_pdf_from_being_read(
    reader, site, paper, make_pdf, trouble
):
    if trouble == "slow":
        site.hang("/paper")
    first = await reader.extract(paper, deadline=1)
    assert first["content"] == ABSTRACT
    assert "full text could not be read" in first["note"]
    site.add("/paper", make_pdf("The full text"))
    second = await reader.extract(paper)
    assert "The full text" in second["content"]
    assert "note" not in second


async def test_an_offset_stays_in_the_text_that_it_came_from(reader, site, rows, paper, make_pdf):
    in_abstract = await reader.extract(paper, max_tokens=100)
    site.add("/paper", make_pdf(*PAGES))
    in_pdf = await reader.extract(paper, max_tokens=150)
    whole_pdf = await content(reader, paper)
    rest = await reader.extract(paper, offset=in_abstract["next_offset"])
    assert in_abstract["content"] + rest["content"] == ABSTRACT
    assert "full text could not be read" in rest["note"]

    del rows[paper]["pdf_url"]
    rest = await reader.extract(paper, offset=in_pdf["next_offset"])
    assert in_pdf["content"] + rest["content"] == whole_pdf
    site.add("/paper", status=404)
    assert not (await reader.extract(paper, offset=in_pdf["next_offset"], fresh=True))["success"]


async def test_an_offset_into_a_text_that_has_changed_says_so(reader, site):
    url = site.add("/", ABSTRACT, "text/plain")
    offset = (await reader.extract(url, max_tokens=100))["next_offset"]
    assert "note" not in await reader.extract(url, offset=offset, fresh=True)
    site.add("/", "News. " + ABSTRACT, "text/plain")
    assert "has changed" in (await reader.extract(url, offset=offset, fresh=True))["note"]
