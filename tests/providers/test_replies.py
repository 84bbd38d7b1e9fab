"""Rows, paging and failures, on small replies."""

from base64 import urlsafe_b64encode

import pytest

from fansearch.providers.base import Failure
from fansearch.providers.links import destination

PAGE = "https://example.org/a?b=1"
OPAQUE = "https://news.google.com/rss/articles/CBMiX0FVX3lxTE9wYXF1ZQ?oc=5"
REFUSED = {"message": "Query pattern not allowed for free accounts."}


def encoded(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def news_link(url):
    record = b'\x08\x13"' + bytes([len(url)]) + url.encode() + b"\xd2\x01\x00"
    return f"https://news.google.com/rss/articles/{encoded(record)}?oc=5"


def rows(count):
    return [{"link": f"https://example.org/{n}", "title": "Tides"} for n in range(count)]


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("https://www.google.co.uk/url?sa=t&q=https://example.org/a%3Fb%3D1", PAGE),
        ("https://duckduckgo.com/l/?uddg=https%3A%2F%2Fexample.org%2Fa%3Fb%3D1&rut=x", PAGE),
        (f"https://www.bing.com/ck/a?u=a1{encoded(PAGE.encode())}", PAGE),
        ("https://r.search.yahoo.com/_y=1/RU=https%3a%2f%2fexample.org%2fa%3fb%3d1/RK=2", PAGE),
        (news_link(PAGE), PAGE),
        (" HTTPS://Example.org/a b\n", "https://example.org/a%20b"),
        ("https://developers.google.com/search", "https://developers.google.com/search"),
        ("https://www.google.com/chrome/", "https://www.google.com/chrome/"),
        (OPAQUE, None),
        ("https://www.google.com/url?q=javascript:alert(1)", None),
        ("https://www.google.com/search?q=weather in Oslo", None),
        ("https://www.google.com/maps/place/Cafe", None),
        ("https://www.googleadservices.com/pagead/aclk?adurl=https://shop.test", None),
        ("https://duckduckgo.com/y.js?ad_domain=shop.test", None),
        ("ftp://example.org/a", None),
        ("https://example.org:99999/", None),
        ("/relative", None),
    ],
)
def test_links_are_unwrapped_or_dropped(link, target):
    assert destination(link) == target


@pytest.mark.parametrize(
    ("name", "status", "body", "reason"),
    [
        ("serply", 401, {"detail": "Your quota is exhausted"}, "quota"),
        ("serply", 402, b"", "quota"),
        ("serply", 429, {"detail": "Quota of 5 per second exceeded"}, "rate_limit"),
        ("serply", 502, b"<html><title>Bad gateway</title>", "server_error"),
        ("serply", 403, b"error code: 1010", "blocked"),
        ("serper", 400, {"message": "Not enough credits"}, "quota"),
        ("serper", 403, {"message": "Unauthorized."}, "bad_key"),
        ("crossref", 400, {"message": [{"message": "bad query: credit quota"}]}, "bad_query"),
        ("tavily", 433, {"detail": {"error": "Over the limit"}}, "quota"),
        ("brave", 422, {"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, "bad_key"),
        ("brave", 422, {"error": {"code": "VALIDATION"}}, "bad_query"),
        ("searxng", 302, b"", "misconfigured"),
        ("searxng", 403, b"<h1>Forbidden</h1>", "misconfigured"),
        ("wikipedia", 200, {"error": {"code": "cirrussearch-too-busy-error"}}, "server_error"),
        ("wikipedia", 200, {"error": {"code": "ratelimited"}}, "rate_limit"),
        ("serper", 200, {"organic": [{"title": "no link"}, 7]}, "bad_reply"),
        ("arxiv", 200, b'<!DOCTYPE a [<!ENTITY b "c">]><feed>&b;</feed>', "bad_reply"),
    ],
)
def test_failures_are_classed_by_status_and_words(name, status, body, reason, ask):
    with pytest.raises(Failure) as caught:
        ask(name).parse(body, status)
    assert caught.value.reason == reason


@pytest.mark.parametrize(
    ("name", "status", "body"),
    [("arxiv", 406, b""), ("arxiv", 503, b""), ("duckduckgo", 200, b"<form id=challenge-form>")],
)
def test_throttling_means_minutes_away(name, status, body, ask):
    with pytest.raises(Failure) as caught:
        ask(name).parse(body, status)
    assert caught.value.retry_after >= 120


def test_a_long_message_is_never_cut_inside_a_key(ask):
    for padding in range(380, 402):
        with pytest.raises(Failure) as caught:
            ask("serply").parse({"detail": "x" * padding + " SECRET-0123456789"}, 401)
        assert ("SECRET-0123456789" in caught.value.message) == ("S" in caught.value.message)


def test_half_an_emoji_loses_no_row(ask):
    body = b'{"organic": [{"link": "https://example.org", "title": "Tides \\ud83d"}]}'
    assert [hit.title for hit in ask("serper").parse(body).hits] == ["Tides ?"]


GOTO = {"link": "https://www.google.com/goto?url=CAESdwHrOzAV", "title": "Tides"}
MAP = {"link": "https://google.com/maps/a"}


@pytest.mark.parametrize(("name", "key"), [("serper", "organic"), ("serply", "results")])
@pytest.mark.parametrize(
    ("sent", "kept", "partial"),
    [
        (rows(3) + [GOTO] * 7, 3, "7 of its 10 rows could not be used, as their links hide"),
        ([GOTO] * 10, 0, "10 of its 10 rows"),
        ([*rows(2), {"link": "/goto?url=CAES"}, {"title": "x"}, 7, GOTO], 2, "4 of its 6 rows"),
        ([MAP], 0, "1 of its 1 rows"),
        ([*rows(2), MAP], 2, ""),
        ([], 0, ""),
    ],
)
def test_unusable_rows_are_counted(name, key, sent, kept, partial, ask):
    page = ask(name).parse({key: sent})
    assert len(page.hits) == kept
    assert page.partial.startswith(partial) and bool(page.partial) == bool(partial)


@pytest.mark.parametrize(
    ("name", "key", "field", "values"),
    [("serper", "organic", "page", [2, 3]), ("serply", "results", "start", ["10", "20"])],
)
def test_paging_stops_at_three_pages_or_at_the_end(name, key, field, values, ask):
    assert ask(name).parse({key: rows(9)}).next is None
    asked, seen = ask(name, max_results=100), []
    assert asked.parse({key: rows(3)}).next is None
    while (page := asked.parse({key: rows(9)})).next:
        asked = asked.follow(page)
        seen.append(asked.fields[field])
    assert seen == values


def test_serpers_free_plan_gets_a_plain_query_once(ask):
    first = ask("serper", '"spring tides" -40 -moon site:x.org', recency="day")
    second = first.follow(first.parse(REFUSED, 400))
    assert (second.fields["q"], second.applied) == ("spring tides 40 x.org", {"date"})
    assert "free plan" in second.parse({"organic": rows(1)}).partial
    with pytest.raises(Failure, match="not allowed"):
        second.parse(REFUSED, 400)


def test_serplys_feed_comes_newest_first_with_publishers_links(ask):
    entries = [
        {
            "link": news_link(f"https://example.org/{day}"),
            "title": "Flood - The Gazette",
            "source": {"title": "The Gazette"},
            "published": f"{day} Jun 2026 10:00:00 GMT",
        }
        for day in (2, 11, 5)
    ]
    page = ask("serply", vertical="news").parse({"feed": {"entries": [*entries, {"link": OPAQUE}]}})
    assert [hit.url[20:] for hit in page.hits] == ["11", "5", "2"]
    assert (page.hits[0].title, page.hits[0].venue) == ("Flood", "The Gazette")
    assert page.newest_first and page.partial


def test_a_feed_of_opaque_links_falls_back_to_the_other_news_route(ask):
    first = ask("serply", vertical="news", recency="day")
    second = first.follow(first.parse({"entries": [{"link": OPAQUE}]}))
    assert (second.path, second.fields["tbm"], second.fields["tbs"]) == (
        "/v1/search",
        "nws",
        "qdr:d",
    )
    assert len(second.parse({"results": rows(2)}).hits) == 2


def test_scholar_rows_carry_their_details(ask):
    byline = "A Moon, B Sun… - J. Tides, 2019 - tides.org"
    serper = {
        "link": PAGE,
        "publicationInfo": byline,
        "year": 2019,
        "citedBy": 1204,
        "pdfUrl": PAGE,
    }
    serply = {
        "link": PAGE,
        "description": "A Moon, B Sun - J. Tides, 2019",
        "doc": {"link": PAGE, "type": "PDF"},
        "extras": {"citations": {"count": "Cited by 1,204"}},
    }
    for name, body in (("serper", {"organic": [serper]}), ("serply", {"articles": [serply]})):
        [hit] = ask(name, vertical="scholar").parse(body).hits
        assert (hit.authors, hit.venue, hit.published) == (("A Moon", "B Sun"), "J. Tides", "2019")
        assert (hit.citations, hit.pdf_url) == (1204, PAGE)


def test_crossref_markup_dates_and_odd_dois(ask):
    work = {
        "DOI": "10.1002/(SICI)1:2<3::A>4;2-#",
        "title": ["On &lt;i&gt;Fucus&lt;/i&gt;"],
        "abstract": "<jats:title>Abstract</jats:title><jats:p>Kelp.</jats:p>",
        "issued": {"date-parts": [[2009, 9]]},
        "author": [{"given": "A", "family": "Moon"}, {"name": "Tide Group"}],
    }
    [hit] = ask("crossref").parse({"message": {"items": [work]}}).hits
    assert hit.url == "https://doi.org/10.1002/(SICI)1:2%3C3::A%3E4;2-%23"
    assert (hit.title, hit.snippet, hit.published) == ("On Fucus", "Kelp.", "2009-09")
    assert (hit.authors, hit.doi) == (("A Moon", "Tide Group"), work["DOI"])


def test_openalex_abstracts_are_rebuilt(ask):
    index = {"the": [0, 3], "pulls": [2], "moon": [1], "sea": [4]}
    [hit] = (
        ask("openalex").parse({"results": [{"id": PAGE, "abstract_inverted_index": index}]}).hits
    )
    assert hit.snippet == "the moon pulls the sea"
