import pytest

from fansearch.testing import Reply


def page(name):
    return {"title": f"Tide tables {name}", "link": f"https://{name}.example/", "snippet": "Tides."}


def answer_with(stand_in, lists):
    """The reply follows the query, in whatever order the phrasings arrive."""

    def choose(request):
        stand_in.script(Reply.json({"organic": [page(name) for name in lists[request.query]]}))
        return 0

    stand_in.delay = choose


def test_agreement_between_phrasings_counts(make, stand_ins):
    lists = {"tide tables": "abcdx", "tide times": "efghx", "tide charts": "ijklm"}
    answer_with(stand_ins["serper"], lists)

    results = make().search("tide tables", 3, providers="serper", queries=list(lists)[1:])

    assert [row["url"] for row in results][:2] == ["https://x.example/", "https://a.example/"]
    assert [row["score"] for row in results] == sorted(row["score"] for row in results)[::-1]
    assert (results.query, len(results), results.providers["serper"].count) == (
        "tide tables",
        3,
        15,
    )


def test_the_main_filters_bind_every_phrasing(make, stand_ins):
    stand_ins["serper"].rows = [
        {"title": "Tides", "url": f"https://{host}/tides.pdf"} for host in ("a.org", "b.org")
    ]

    results = make().search(
        "tides site:a.org filetype:pdf -moon after:2020-01-01",
        providers="serper",
        language="de",
        queries=["ebb", "flood site:b.org"],
    )

    assert [row["url"] for row in results] == ["https://a.org/tides.pdf"]
    assert len(stand_ins["serper"].requests) == 3
    for request in stand_ins["serper"].requests:
        assert all(part in request.query for part in ("site:a.org", "filetype:pdf", "-moon"))
        assert b"cd_min:01/01/2020" in request.body
        assert b'"hl":"de"' in request.body


def test_gemini_gets_only_the_main_query_and_a_scarce_provider_gets_it_first(make, stand_ins):
    search = make(fansearch_pacing=True, fansearch_rates="crossref=1/min")

    results = search.search(
        "bees", vertical="scholar", exclude_providers="arxiv", queries=["apis", "bombus", " BEES "]
    )
    search.search("ants", providers="google_grounded", queries=["formica"])

    assert [request.query for request in stand_ins["crossref"].requests] == ["bees"]
    assert len(stand_ins["serper"].requests) == 3
    assert len(stand_ins["google_grounded"].requests) <= 2
    assert not any("formica" in request.query for request in stand_ins["google_grounded"].requests)
    crossref = results.providers["crossref"]
    assert (crossref.status, crossref.reason) == ("ok", "partial")
    assert "answered 1 of 3 phrasings" in crossref.detail


def test_cache_and_spend_hold(make, stand_ins):
    search = make(fansearch_cache_seconds=900, fansearch_daily_limits="serper=3")
    search.search("bees", providers="serper", queries=["apis"])

    assert search.search("apis", providers="serper", queries=["bees"]).providers["serper"].cached
    search.search("ants", providers="serper", queries=["formica", "emmet"])
    assert [request.query for request in stand_ins["serper"].requests][2:] == ["ants"]


def test_a_phrasing_that_finds_nothing_does_not_hide_an_outage(make, stand_ins):
    stand_ins["serper"].fault = lambda request: "garbage" if request.query == "bees" else "empty"

    assert not make().search("bees", providers="serper", queries=["apis"]).answered


def test_a_stream_takes_them_too(make):
    search, options = make(), {"providers": "serper,searxng", "queries": ["apis"]}

    whole = search.search("bees", **options)

    assert list(search.stream("bees", **options))[-1] == whole
    assert whole != search.search("bees", providers="serper,searxng")


@pytest.mark.parametrize(
    ("queries", "cause"),
    [
        (list("abcde"), "queries takes at most 4"),
        (["apis", " "], "queries, phrasing 2: The query is empty"),
        ([7], "queries, phrasing 1: The query must be text"),
        (7, "queries must be a list"),
    ],
)
def test_bad_phrasings_are_named_and_spend_nothing(make, stand_ins, queries, cause):
    with pytest.raises(ValueError, match=cause):
        make().search("bees", queries=queries)

    assert not any(one.requests for one in stand_ins)
