"""Where a query may go: SearXNG's default address, the keyless stand-in, and the audit."""

from urllib.parse import urlsplit

import pytest

from fansearch import SyncInternetSearch
from fansearch.engine import state
from fansearch.providers.searxng import Searxng


@pytest.fixture
def keyless(stand_ins, monkeypatch):
    """A client with nothing set up. `default_url` is what SearXNG's default address holds."""
    monkeypatch.delenv("SEARXNG_INSTANCE_URL")
    urls = {name: url for name, url in stand_ins.settings.items() if name.endswith("_api_url")}

    def build(default_url, **overrides):
        monkeypatch.setattr(Searxng, "default_url", default_url)
        return SyncInternetSearch(**urls, fansearch_pacing=False, **overrides)

    return build


def test_searxng_is_identified_once_without_the_query(keyless, stand_ins):
    batch = keyless(stand_ins["searxng"].url).search_many(["ants", "bees"])

    assert all(results.providers["searxng"].status == "ok" for results in batch)
    [greeting] = stand_ins["searxng"].other_requests
    assert not greeting.params
    assert stand_ins["youcom"].requests == []


def test_another_program_on_the_port_never_sees_the_query(keyless, stand_ins):
    other = stand_ins["tavily"]

    results = keyless(other.url).search("bees")

    assert (results.providers["searxng"].status, results.providers["searxng"].reason) == (
        "skipped",
        "absent",
    )
    assert other.requests == []
    assert [request.params for request in other.other_requests] == [{}, {"format": "json"}]


def test_an_absent_searxng_is_looked_for_again(keyless, stand_ins, monkeypatch):
    search = keyless(stand_ins["searxng"].url)
    with monkeypatch.context() as patch:
        patch.setattr(Searxng, "passes_health_check", lambda *_: False)
        search.search("ants")
    assert search.search("bees").providers["searxng"].status == "skipped"

    monkeypatch.setattr(state, "RECHECK_SECONDS", 0)

    assert search.search("bees").providers["searxng"].status == "ok"


def test_keyless_youcom_stands_in_and_says_so(keyless, stand_ins, dead_url):
    results = keyless(dead_url, youdotcom_api_key="another-programs-key").search("bees")

    assert results.answered
    assert results.providers["youcom"].stand_in
    assert "the query went to youcom, without a key" in results.to_markdown()
    [request] = stand_ins["youcom"].requests
    assert "x-api-key" not in request.headers


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        ({"serper_api_key": "a-key"}, {}),
        ({"serper_api_key": "a-key"}, {"exclude_providers": "serper"}),
        ({"fansearch_exclude_providers": "google_grounded"}, {}),
        ({"fansearch_providers": "searxng,arxiv"}, {}),
        ({"fansearch_extra_providers": "tavily"}, {}),
        ({}, {"exclude_providers": "serply"}),
        ({}, {"providers": "searxng,wikipedia"}),
    ],
)
def test_any_preference_keeps_the_stand_in_out(keyless, stand_ins, dead_url, settings, options):
    results = keyless(dead_url, **settings).search("bees", **options)

    assert "youcom" not in results.providers
    assert stand_ins["youcom"].requests == []


def test_a_configured_searxng_that_is_down_is_an_outage(keyless, stand_ins, dead_url):
    search = keyless(dead_url, searxng_instance_url=dead_url, tavily_api_key="a-key")

    assert not search.search("bees").answered
    assert stand_ins["youcom"].requests == stand_ins["tavily"].requests == []


def test_a_searxng_that_has_stopped_is_an_outage(keyless, stand_ins, monkeypatch):
    search = keyless(stand_ins["searxng"].url)
    search.search("ants")
    monkeypatch.setattr(state, "RECHECK_SECONDS", 0)
    monkeypatch.setattr(Searxng, "passes_health_check", lambda *_: False)

    results = search.search("bees")

    assert not results.answered
    assert "has stopped" in results.providers["searxng"].detail
    assert stand_ins["youcom"].requests == []


def test_gemini_is_asked_in_fast_mode_where_searxng_proves_absent(keyless, dead_url):
    results = keyless(dead_url, gemini_api_key="a-key").search("bees", mode="fast")

    assert results.providers["google_grounded"].status == "ok"


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"gemini_api_key": "a-key", "serper_api_key": "a-key", "exa_api_key": "a-key"},
        {"fansearch_extra_providers": "exa,duckduckgo,openalex", "exa_api_key": "a-key"},
        {"fansearch_providers": "arxiv,youcom"},
    ],
)
def test_the_audit_lists_exactly_the_hosts_contacted(keyless, stand_ins, settings):
    search = keyless(stand_ins["tavily"].url, **settings)
    listed = {host for status in search.providers() for host in status.hosts}
    assert not any(one.requests or one.other_requests for one in stand_ins)

    search.search("bees")

    contacted = {
        urlsplit(one.url).netloc for one in stand_ins if one.requests or one.other_requests
    }
    assert listed == contacted
