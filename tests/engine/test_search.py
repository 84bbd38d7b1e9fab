import gc
import json
import sys
import threading

import pytest
import respx

import fansearch
from fansearch import SearchUnavailable
from fansearch.http.messages import Response
from fansearch.testing import Reply

SEVEN = ["google_grounded", "serply", "serper", "searxng", "arxiv", "crossref", "wikipedia"]
WEB = SEVEN[:4]


def row(name, **more):
    return {"title": f"Tides {name}", "url": f"https://{name}/tides", "snippet": "Tides.", **more}


@pytest.mark.parametrize("sender", ["httpx", "aiohttp"])
def test_all_seven_answer_and_their_rows_are_merged(make, sender):
    results = make(fansearch_sender=sender).search("honey bees", 100)

    assert results.answered
    assert {name: it.status for name, it in results.providers.items()} == dict.fromkeys(SEVEN, "ok")
    assert {source for it in results for source in it["sources"]} == set(SEVEN)
    assert any(len(it["sources"]) > 1 for it in results)
    assert [it["score"] for it in results] == sorted((it["score"] for it in results), reverse=True)
    assert json.loads(json.dumps(results.to_dict()))["results"] == results


def test_providers_are_asked_at_once(make, stand_ins, eventually):
    for one in stand_ins:
        one.fault = "hang"
    threading.Thread(target=make().search, args=["bees"], daemon=True).start()

    eventually(lambda: all(stand_ins[name].in_flight == 1 for name in SEVEN))


def test_rank_gives_the_rows_of_search(make, stand_ins):
    lists = {"serper": [row("a.org"), row("b.org")], "searxng": [row("b.org"), row("c.org")]}
    for name, rows in lists.items():
        stand_ins[name].rows = rows

    assert make().search("tides", providers=lists) == fansearch.rank("tides", lists)


@pytest.mark.parametrize(
    "excluded", ["ArXiv, serper", {"arxiv", "SERPER"}, iter(["serper", "arxiv"])]
)
def test_an_excluded_provider_gets_no_request(make, stand_ins, excluded):
    results = make().search("bees", exclude_providers=excluded)

    assert [results.providers[name].status for name in ("arxiv", "serper")] == ["skipped"] * 2
    assert stand_ins["arxiv"].requests == stand_ins["serper"].requests == []


def test_no_call_widens_the_operators_limit(make, stand_ins):
    search = make(fansearch_providers="searxng,arxiv", fansearch_exclude_providers="arxiv")

    results = search.search("bees", providers="searxng,serper,arxiv")

    assert [one.name for one in stand_ins if one.requests] == ["searxng"]
    assert results.providers["serper"].reason == "off"
    with pytest.raises(ValueError, match=r"serper \(FANSEARCH_PROVIDERS leaves it out"):
        search.search("bees", providers="serper")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"query": " "}, "empty"),
        ({"query": "a" * 2001}, "too long"),
        ({"max_results": 0}, "max_results"),
        ({"max_results": 101}, "max_results"),
        ({"exclude_providers": "gogle"}, "'gogle'.*google_grounded, serply"),
        ({"providers": []}, "no provider that is on"),
        ({"providers": "tavily"}, "FANSEARCH_EXTRA_PROVIDERS"),
        ({"mode": "quick"}, "fast, balanced, thorough"),
        ({"deadline": 0}, "deadline"),
        ({"deadline": float("nan")}, "deadline"),
        ({"exclude_provider": "serper"}, "Unknown option 'exclude_provider'"),
    ],
)
def test_bad_arguments_are_named_and_spend_nothing(make, stand_ins, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        make().search(**{"query": "bees"} | arguments)

    assert not any(one.requests for one in stand_ins)


@pytest.mark.parametrize("sender", ["httpx", "aiohttp"])
@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("garbage", "bad_reply"),
        ("html", "bad_reply"),
        ("cut_off", "unreachable"),
        ("reset", "unreachable"),
        ("huge", "too_large"),
    ],
)
def test_a_broken_reply_harms_only_its_provider(make, stand_ins, sender, fault, reason):
    stand_ins["serper"].fault = fault

    results = make(fansearch_sender=sender).search("bees", providers="serper,searxng")

    assert (results.providers["serper"].status, results.providers["serper"].reason) == (
        "error",
        reason,
    )
    assert len(stand_ins["serper"].requests) == (2 if reason == "unreachable" else 1)
    assert results.answered
    assert len(results) == 10


def test_a_total_outage_is_not_nothing_found():
    search = fansearch.SyncInternetSearch(serper_api_key="a-key")

    results = search.search("bees", deadline=0.8)

    assert (results, results.answered) == ([], False)
    assert results.to_markdown().startswith("SEARCH UNAVAILABLE")
    with pytest.raises(SearchUnavailable, match=r"serper: error \(unreachable") as raised:
        search.search_answered("bees", deadline=0.8)
    assert set(raised.value.failures) == {"serper", "searxng", "arxiv", "crossref", "wikipedia"}


def test_papers_alone_do_not_answer_a_web_search(make, stand_ins):
    for name in WEB:
        stand_ins[name].fault = "garbage"
    search = make()

    web = search.search("bees")

    assert web
    assert not web.answered
    assert search.search("bees", vertical="scholar").answered
    assert search.search("bees", exclude_providers=WEB).answered


def test_a_true_empty_is_answered(make, stand_ins):
    stand_ins["searxng"].fault = "empty"

    results = make().search_answered("bees", providers="searxng")

    assert (results, results.providers["searxng"].status) == ([], "empty")
    assert "nothing to cite" in results.to_markdown()


def test_junk_alone_is_called_junk(make, stand_ins):
    stand_ins["serper"].fault = "off_topic"

    results = make().search("sourdough starter hydration ratio", providers="serper")

    assert results.providers["serper"].reason == "off_topic"
    assert "look unrelated to the query. No other rows came." in results.to_markdown()


def test_a_dead_engine_is_still_named_beside_odd_rows(make, stand_ins):
    rows = [{"title": f"Bank login {n}", "url": f"https://bank.example/{n}"} for n in range(8)]
    reply = {"results": rows, "unresponsive_engines": [["bing", "timeout"]]}
    stand_ins["searxng"].script(Reply.json(reply))

    results = make().search("sourdough starter", providers="searxng")

    assert results.providers["searxng"].reason == "partial"
    assert "another question. Some of its engines failed: bing" in results.to_markdown()


def test_a_date_bound_that_was_ignored_is_not_called_native(make, stand_ins):
    stand_ins["serper"].rows = [row("old.org", published="2019-01-01"), row("undated.org")]

    results = make().search("tides", providers="serper", recency="week")

    assert results.providers["serper"].filters == {"date": "not_honoured"}
    assert [(it["title"], it["undated"]) for it in results] == [("Tides undated.org", True)]


def test_a_failed_second_page_keeps_the_first(make, stand_ins):
    stand_ins["serper"].script(None, "garbage")

    results = make().search("bees", 30, providers="serper")

    outcome = results.providers["serper"]
    assert (outcome.status, outcome.reason, outcome.count) == ("ok", "partial", 10)


def test_paging_stops_at_three_pages(make, stand_ins):
    results = make().search("bees", 100, providers="serper,serply")

    assert [len(stand_ins[name].requests) for name in ("serper", "serply")] == [3, 3]
    assert results.providers["serper"].count == 30


def test_refused_operators_are_enforced_by_us(make, stand_ins):
    refusal = b'{"message": "Query pattern not allowed for free accounts."}'
    stand_ins["serper"].script(Reply(400, refusal))
    stand_ins["serper"].rows = [row("example.org"), row("notexample.org")]

    results = make().search("tides site:example.org", providers="serper")

    assert [it["url"] for it in results] == ["https://example.org/tides"]
    assert results.providers["serper"].filters == {"site": "enforced"}
    assert "Dropped 1 row " in results.to_markdown()


def test_nothing_from_a_plainer_query_proves_nothing(make, stand_ins):
    stand_ins["serper"].script(Reply(400, b'{"message": "Query pattern not allowed"}'), "empty")

    results = make().search("tides site:example.org", providers="serper")

    assert (results.answered, results.providers["serper"].reason) == (False, "inconclusive")


def test_an_undated_row_stays_below_a_fresh_one_and_is_announced(make, stand_ins):
    stand_ins["searxng"].rows = [
        row("undated.org"),
        row("old.org", published="2019-01-01"),
        row("fresh.org", published="2024-06-02"),
    ]

    results = make().search("tides", providers="searxng", after="2024-06-01", before="2024-07-01")

    assert [(it["title"], it.get("undated")) for it in results] == [
        ("Tides fresh.org", None),
        ("Tides undated.org", True),
    ]
    assert "The date filter was not honoured by searxng" in results.to_markdown()


def test_a_news_feed_is_cut_to_the_most_recent(make, stand_ins):
    stand_ins["serply"].rows = [
        row(f"{day}.org", published=f"2024-06-{day}") for day in range(10, 30)
    ]

    results = make().search("tides", 2, providers="serply", vertical="news")

    assert [it["published"][:10] for it in results] == ["2024-06-29", "2024-06-28"]


def test_gemini_links_are_resolved_without_the_key_and_merged(make, stand_ins):
    stand_ins["google_grounded"].rows = [row("example.org", snippet="The model's words.")]
    stand_ins["serper"].rows = [row("example.org")]

    results = make().search("tides site:example.org", providers="google_grounded,serper")

    [only] = results
    assert only["url"] == "https://example.org/tides"
    assert (only["snippet"], only["sources"]) == ("Tides.", ["google_grounded", "serper"])
    [resolution] = stand_ins["google_grounded"].other_requests
    assert "x-goog-api-key" not in resolution.headers
    assert "example.org/tides" not in json.dumps(results.answer["citations"])


def test_an_unresolved_link_is_marked(make, stand_ins):
    results = make(fansearch_resolve_links=False).search("bees", providers="google_grounded")

    assert all(it["unresolved"] and it["snippet_generated"] for it in results)
    assert stand_ins["google_grounded"].other_requests == []


def test_stream_yields_once_for_each_provider(make, stand_ins):
    names = ["wikipedia", "searxng", "serper"]
    search = make()

    snapshots = list(search.stream("bees", providers=names))

    assert [sum(it.answered for it in each.providers.values()) for each in snapshots] == [1, 2, 3]
    assert snapshots[-1] == search.search("bees", providers=names)


def test_search_many_keeps_order_and_restrictions(make, stand_ins):
    stand_ins["searxng"].delay = lambda request: 0.05 * (request.query == "ants")
    queries = ["ants", "bees", "wasps"]

    batch = make().search_many(queries, providers=iter(["searxng"]))

    assert [results.query for results in batch] == queries
    assert [one.name for one in stand_ins if one.requests] == ["searxng"]


def test_one_bad_query_stops_a_batch_before_it_spends(make, stand_ins):
    with pytest.raises(ValueError, match="Query 2: The query is empty"):
        make().search_many(["ants", ""])

    assert not any(one.requests for one in stand_ins)


@pytest.mark.parametrize(("scheme", "named"), [("socks5", "socksio"), ("socks", "scheme")])
def test_a_proxy_that_cannot_be_used_says_why(make, monkeypatch, dead_url, scheme, named):
    monkeypatch.setattr("fansearch.http.routing.is_loopback", lambda host: False)
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("ALL_PROXY", dead_url.replace("http", scheme))

    outcome = make().search("bees", providers="serper").providers["serper"]

    assert (outcome.reason, named in outcome.detail) == ("misconfigured", True)


@pytest.mark.parametrize("fault", ["garbage", "server_error"])
def test_a_failed_reply_is_freed_without_the_collector(make, stand_ins, eventually, fault):
    search, stand_ins["serper"].fault = make(), fault
    gc.collect()
    gc.disable()
    try:
        before = sum(type(it) is Response for it in gc.get_objects())
        assert not search.search("bees", providers="serper").answered
        eventually(lambda: sum(type(it) is Response for it in gc.get_objects()) <= before)
    finally:
        gc.enable()


def test_respx_sees_every_request(dead_url):
    reply = {"organic": [{"title": "Bees", "link": "https://example.org/bees"}]}
    with respx.mock:
        route = respx.post(f"{dead_url}/search").respond(json=reply)
        search = fansearch.SyncInternetSearch(serper_api_key="a-key")
        results = search.search("bees", providers="serper")

    assert [it["title"] for it in results] == ["Bees"]
    assert route.calls.last.request.headers["x-api-key"] == "a-key"
