"""Each stand-in against the real provider's `request()` and `parse()`."""

import re

import pytest

from fansearch.http.messages import Response
from fansearch.providers.base import Failure
from fansearch.providers.registry import BUILT_IN
from fansearch.query.parse import parse_query
from fansearch.settings import Settings

KEYED = {"google_grounded", "serply", "serper", "tavily", "brave", "youcom", "exa", "openalex"}
VERTICALS = [(name, each) for name, kind in BUILT_IN.items() for each in sorted(kind.verticals)]
REASONS = {
    "garbage": "bad_reply",
    "html": "bad_reply",
    "server_error": "server_error",
    "rate_limit": "rate_limit",
    "bad_key": "bad_key",
    "quota": "quota",
}
OWN_REASONS = {
    "europepmc": {"bad_key": "blocked"},
    "searxng": {"bad_key": "misconfigured", "quota": "no rows"},
    "arxiv": {"bad_key": "blocked", "quota": "rate_limit"},
    "crossref": {"bad_key": "blocked"},
    "wikipedia": {"bad_key": "blocked"},
    "duckduckgo": {"bad_key": "blocked", "quota": "blocked", "rate_limit": "blocked"},
}
ROW = {
    "title": "Bees & «wasps» 蜜蜂",
    "url": "https://arxiv.org/abs/0000.00001",
    "snippet": 'Why 1 < 2 & "more".',
    "published": "2024-03-04",
    "authors": ["Ada Example", "Bo Example"],
    "doi": "10.5555/bees",
}


@pytest.fixture
def search(stand_ins, http):
    """Every page's hits, with links resolved."""

    def run(name, text="honey bees", settings=None, **options):
        provider = BUILT_IN[name](Settings(**(settings or stand_ins.settings)))
        query, hits = parse_query(text, **options), []
        while query:
            ask = provider.request(query)
            got = http.request(ask.method, ask.url, headers=ask.headers, content=ask.body)
            page = provider.parse(Response(got.status_code, got.content, got.headers), query)
            query, hits = page.next, hits + list(page.hits)
        for hit in hits:
            if hit.unresolved and provider.may_resolve(hit.url):
                hit.url = http.get(hit.url).headers["location"]
        return hits

    return run


def test_every_provider_has_a_stand_in(stand_ins):
    assert [one.name for one in stand_ins] == list(BUILT_IN)


@pytest.mark.parametrize(("name", "vertical"), VERTICALS)
def test_every_vertical_gives_rows_on_the_topic(search, stand_ins, name, vertical):
    hits = search(name, "honey bees -wasps", vertical=vertical, after="2001-01-01", country="DE")
    assert len({hit.url for hit in hits}) == len(hits) >= 10
    for hit in hits:
        assert re.search("(?i)(^|of )honey bees( news)?[:,] ", f"{hit.title} {hit.snippet}")
    assert "honey" in stand_ins[name].requests[0].query
    if vertical == "scholar" and name != "exa":
        assert all(hit.authors and hit.published for hit in hits)
    if vertical == "news" and name != "google_grounded":
        assert all(hit.published and "//news." in hit.url for hit in hits)


@pytest.mark.parametrize("name", sorted(BUILT_IN.keys() - {"google_grounded", "duckduckgo"}))
def test_counts_and_pages_give_more_rows_with_no_repeats(search, name):
    hits = search(name, max_results=20)
    assert len({hit.url for hit in hits}) == len(hits) >= 20


def test_web_providers_overlap_but_differ(search):
    names = ["google_grounded", "serply", "serper", "searxng"]
    lists = [frozenset(hit.url for hit in search(name)) for name in names]
    assert len(set(lists)) == len(names)
    assert all(len(one & other) >= 3 for one in lists for other in lists)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_row_of_ones_own_arrives_intact(search, stand_ins, name):
    stand_ins[name].rows = [ROW]
    [hit] = search(name)
    assert hit.snippet == ROW["snippet"]
    assert hit.title == ("arxiv.org" if name == "google_grounded" else ROW["title"])
    if name == "crossref":
        assert hit.url == "https://doi.org/10.5555/bees"
    elif name not in ("wikipedia", "europepmc"):
        assert hit.url == ROW["url"]
    if name not in ("google_grounded", "wikipedia", "duckduckgo"):
        assert hit.published.startswith("2024-03-04")


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_row_may_lack_any_field(search, stand_ins, name):
    stand_ins[name].rows = [{}, *({**ROW, field: None} for field in ROW), ROW]
    assert ROW["snippet"] in [hit.snippet for hit in search(name)]


@pytest.mark.parametrize("name", BUILT_IN)
def test_faults_read_as_what_they_are(search, stand_ins, name):
    found = {}
    for fault in REASONS:
        stand_ins[name].fault = fault
        try:
            found[fault] = search(name) or "no rows"
        except Failure as failure:
            found[fault] = failure.reason
    assert found == REASONS | OWN_REASONS.get(name, {})


@pytest.mark.parametrize("name", BUILT_IN)
def test_empty_and_off_topic(search, stand_ins, name):
    stand_ins[name].script("off_topic", "empty")
    hits = search(name)
    assert hits
    assert "bees" not in repr(hits)
    if name == "google_grounded":
        with pytest.raises(Failure, match="cited no source"):
            search(name)
    else:
        assert search(name) == []


@pytest.mark.parametrize("name", sorted(KEYED))
def test_a_key_can_be_echoed(search, stand_ins, name):
    stand_ins[name].fault = "echo_key"
    with pytest.raises(Failure, match=r"stand-in-\w+-key"):
        search(name)


def test_a_missing_key_is_refused_except_on_keyless_routes(search, stand_ins, http):
    assert http.post(f"{stand_ins['serper'].url}/search", json={"q": "bees"}).status_code == 403
    urls = {name: url for name, url in stand_ins.settings.items() if name.endswith("_url")}
    assert len(search("youcom", settings=urls)) >= 10
    assert len(search("openalex", settings=urls)) >= 10


def test_gemini_has_a_vertex_route_tokens_and_opaque_links(stand_ins, http):
    one = stand_ins["google_grounded"]
    token = http.post(f"{one.url}/token").json()["access_token"]
    route = "v1beta1/projects/p/locations/global/publishers/google/models/m:generateContent"
    reply = http.post(
        f"{one.url}/{route}",
        json={"contents": [{"parts": [{"text": "bees"}]}]},
        headers={"Authorization": f"Bearer {token}"},
    )
    [candidate] = reply.json()["candidates"]
    grounding = candidate["groundingMetadata"]
    link = grounding["groundingChunks"][0]["web"]["uri"]
    assert link.startswith(one.url)
    assert "example" not in link
    assert http.get(link).status_code == 302
    assert http.get(f"{one.url}/grounding-api-redirect/x").status_code == 404
    assert grounding["webSearchQueries"] == ["bees"]
    last = grounding["groundingSupports"][-1]["segment"]
    assert candidate["content"]["parts"][0]["text"][last["startIndex"] :] == last["text"]
    assert (len(one.requests), len(one.other_requests)) == (1, 3)


def test_searxng_can_be_recognised(stand_ins, http):
    one = stand_ins["searxng"]
    provider = BUILT_IN["searxng"](Settings(**stand_ins.settings))
    assert provider.passes_health_check(Response(200, http.get(f"{one.url}/config").content))
    assert http.get(f"{one.url}/healthz").text == "OK"
    assert 'content="searxng/' in http.get(one.url).text
    assert one.requests == []


def test_crossref_sends_only_what_is_selected(stand_ins, http):
    url = f"{stand_ins['crossref'].url}/works?query=bees&rows=1"
    assert "reference" in http.get(url).json()["message"]["items"][0]
    assert list(http.get(f"{url}&select=DOI,title").json()["message"]["items"][0]) == [
        "DOI",
        "title",
    ]
