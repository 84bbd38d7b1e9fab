import asyncio
import copy

import pytest

from fansearch import InternetSearch, SyncInternetSearch
from fansearch.providers.registry import BUILT_IN
from fansearch.store import memory, sqlite
from fansearch.testing import StandIns, reset


@pytest.fixture(params=["memory", "sqlite", "redis"])
def search(request, make, tmp_path):
    urls = {"memory": "memory", "sqlite": f"sqlite:///{tmp_path}/store.db"}
    url = urls.get(request.param) or request.getfixturevalue("redis_url")
    with make(fansearch_cache_seconds=900, fansearch_store=url) as running:
        yield running


def test_other_exclusions_and_fewer_rows_reuse_it(search, stand_ins):
    first = search.search("bees", 20, "google_grounded")
    again = search.search("bees", 20, "google_grounded")
    fewer = search.search("bees", 3, "google_grounded,arxiv")

    assert again == first
    assert fewer.providers["serper"].cached
    assert len(stand_ins["serper"].requests) == 2  # two pages, once
    assert not search.search("bees", 30).providers["serper"].cached


def test_fresh_clear_and_another_language_go_past_it(search):
    def cached(**options):
        return search.search("bees", providers="wikipedia", **options).providers["wikipedia"].cached

    assert [cached(), cached(), cached(fresh=True), cached(language="de")] == [
        False,
        True,
        False,
        False,
    ]
    search.clear_cache()
    assert not cached()


def test_failures_and_gemini_are_never_cached(search, stand_ins):
    stand_ins["searxng"].script("garbage")

    for _ in range(2):
        results = search.search("bees", providers="searxng,google_grounded")

    assert [(it.status, it.cached) for it in results.providers.values() if it.answered] == [
        ("ok", False)
    ] * 2


def test_editing_a_row_changes_nothing_for_the_next_caller(search):
    first = search.search("bees", providers="arxiv")
    before = copy.deepcopy(list(first))
    first[0]["url"] = "https://example.com/"
    first[0]["authors"].clear()
    first[0]["sources"].clear()

    assert search.search("bees", providers="arxiv") == before


def test_weights_and_fresh_answers_change_a_repeated_search(search, stand_ins):
    def titles(client=search, **options):
        return [
            row["title"] for row in client.search("tides", providers="serper,searxng", **options)
        ]

    for name in "serper", "searxng":
        stand_ins[name].rows = [{"title": f"Tides {name}", "url": f"https://{name}.example/"}]
    reweighted = SyncInternetSearch(search.settings, fansearch_weights="searxng=2")

    assert titles() == titles() == ["Tides serper", "Tides searxng"]
    assert titles(reweighted) == ["Tides searxng", "Tides serper"]
    stand_ins["serper"].rows = []
    assert titles(fresh=True) == titles() == ["Tides searxng"]


def test_a_late_answer_fills_it(search, stand_ins, eventually):
    stand_ins["serper"].delay = 0.3
    assert search.search("bees", providers="serper", deadline=0.15) == []

    eventually(lambda: not search._client._engine.runtime.fetches.running)

    assert search.search("bees", providers="serper").providers["serper"].cached


def test_a_row_id_can_be_read_later(tmp_path):
    with StandIns(readable=True) as stand_ins:
        settings = stand_ins.settings | {"fansearch_store": f"sqlite:///{tmp_path}/store.db"}
        row = SyncInternetSearch(**settings).search("bees", providers="serper")[0]
        reset()
        with SyncInternetSearch(**settings) as search:
            page = search.extract_content(row["id"])

    assert (page["success"], page["url"]) == (True, row["url"])


def test_an_id_keeps_its_pdf_when_a_later_row_lacks_it(search, stand_ins):
    page = {"title": "Bees", "url": "https://example.org/bees"}
    stand_ins["serper"].rows = [page | {"pdf_url": "https://example.org/bees.pdf"}]
    [row] = search.search("bees", providers="serper", vertical="scholar")
    assert "pdf_url" not in search.search("bees", providers="serper")[0]

    assert recall(search, row["id"]) == {"url": row["url"], "pdf_url": row["pdf_url"]}


def test_ids_outlast_the_answers_of_a_full_store(make, monkeypatch):
    monkeypatch.setattr(sqlite, "MAX_BYTES", 300_000)
    search = make(fansearch_cache_seconds=900, fansearch_store="sqlite:///store.db")

    first, *_ = search.search_many([f"bees {n}" for n in range(30)], concurrency=1)

    assert all(recall(search, row["id"]) for row in first)
    assert not search.search("bees 0").providers["serper"].cached


def recall(search, row_id):
    engine = search._client._engine
    return engine.runtime.loop.block(lambda: engine.recall(row_id))


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_same_request_gives_the_same_rows_at_any_depth(make, stand_ins, name):
    """Or a page that a deeper search left in the cache would change the answer."""
    search = make(fansearch_providers=name, fansearch_cache_seconds=900)
    alone = search.search("honey bees")
    search.clear_cache()
    search.search("honey bees", 30)

    assert search.search("honey bees") == alone != []


@pytest.mark.anyio
async def test_news_goes_stale_sooner(world):
    search, cached = world.client("serper"), []
    for vertical in ("news", "web") * 2:
        cached.append((await search.search("bees", vertical=vertical)).providers["serper"].cached)
        await asyncio.sleep(61)

    assert cached == [False, False, False, True]


def test_the_memory_cache_is_bounded(make, monkeypatch):
    monkeypatch.setitem(memory.MAX_BYTES, "pages", 12_000)
    search = make(fansearch_cache_seconds=900)

    outcomes = [search.search(it, providers="serper").providers["serper"] for it in "abcca"]

    assert [it.cached for it in outcomes] == [False, False, False, True, False]


@pytest.mark.anyio
async def test_identical_searches_share_a_request_and_survive_a_cancellation(stand_ins):
    for one in stand_ins:
        one.delay = 0.3
    search = InternetSearch(**stand_ins.settings)
    first, *others = [asyncio.create_task(search.search("bees")) for _ in range(100)]
    await asyncio.sleep(0.05)

    first.cancel()
    batch = await asyncio.gather(*others)

    assert all(it.status == "ok" for results in batch for it in results.providers.values())
    assert [len(one.requests) for one in stand_ins if one.requests] == [1] * 7


def test_a_cached_look_up_does_not_answer_for_further_words(make, stand_ins):
    search, stand_ins["arxiv"].fault = make(fansearch_cache_seconds=900), "empty"

    alone, worded = (
        search.search(f"arXiv:2403.99999{words}", providers="arxiv") for words in ("", " wakes")
    )

    assert "No results found" in alone.to_markdown()
    assert "No results found" not in worded.to_markdown()
