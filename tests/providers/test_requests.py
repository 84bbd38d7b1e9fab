"""How a query reaches each provider in that provider's own form."""

import pytest
from hypothesis import assume, example, given, reject, settings
from hypothesis import strategies as st

from fansearch.errors import SettingsError
from fansearch.http.messages import Response
from fansearch.providers.base import Rate
from fansearch.providers.crossref_work import PAPER_TYPES
from fansearch.query.parse import parse_query
from fansearch.settings import Settings
from fansearch.testing.formats import FORMATS
from fansearch.testing.messages import Received

RICH = '"spring tide" moon OR sun -myth intitle:height site:x.org filetype:pdf'
TYPES = ",".join(f"type:{kind}" for kind in PAPER_TYPES)
MARCH = {"after": "2025-03-01", "before": "2025-03-31"}


@pytest.mark.parametrize(
    ("name", "field", "text"),
    [
        ("serper", "q", RICH),
        ("serply", "q", RICH),
        (
            "searxng",
            "q",
            '"spring tide" (moon OR sun) intitle:height -myth site:x.org filetype:pdf',
        ),
        ("brave", "q", '"spring tide" moon OR sun intitle:height -myth site:x.org filetype:pdf'),
        ("wikipedia", "srsearch", '"spring tide" moon OR sun intitle:height -myth'),
        ("crossref", "query", "spring tide moon sun height"),
        ("exa", "query", "spring tide moon sun height"),
        ("tavily", "query", '"spring tide" moon sun height'),
        ("youcom", "query", '"spring tide" moon OR sun height -myth filetype:pdf'),
        ("europepmc", "query", '"spring tide" (moon OR sun) height NOT myth'),
        ("openalex", "search", '"spring tide" (moon OR sun) height NOT myth'),
        (
            "arxiv",
            "search_query",
            'all:"spring tide" AND (all:moon OR all:sun) AND ti:height ANDNOT all:myth',
        ),
    ],
)
def test_operators(name, field, text, ask):
    assert ask(name, RICH).fields[field] == text


@pytest.mark.parametrize(
    ("name", "text", "field", "sent"),
    [
        ("searxng", "!!g css :hover <100 a < b", "q", '"!!g" css ":hover" "<100" a < b'),
        ("searxng", '"say !g now"', "q", '"say "!g" now"'),
        ("duckduckgo", "\\first !w tides g!", "q", '"\\first" "!w" tides "g!"'),
        ("wikipedia", "-40 prefix:A gcc -Wall", "srsearch", '"-40" "prefix:A" gcc "-Wall"'),
        ("brave", "-40 lang:fr", "q", '"-40" "lang:fr"'),
        ("arxiv", "What is self-attention?", "search_query", 'all:"self-attention"'),
        ("arxiv", "a) ANDNOT (cat:x", "search_query", "all:a ANDNOT cat:x"),
        ("arxiv", "the who", "search_query", "all:the AND all:who"),
        ("openalex", "-40 NOT cold?", "search", "40 not cold"),
    ],
)
def test_text_is_never_a_command(name, text, field, sent, ask):
    assert ask(name, text).fields[field] == sent


@pytest.mark.parametrize(
    ("name", "options", "fields", "native"),
    [
        ("serply", {"recency": "week"}, {"tbs": "qdr:w"}, True),
        ("serper", MARCH, {"tbs": "cdr:1,cd_min:03/01/2025,cd_max:03/31/2025"}, True),
        ("serper", {**MARCH, "vertical": "scholar"}, {"as_ylo": 2025, "tbs": None}, False),
        ("serply", {"recency": "week", "vertical": "news"}, {"q": "tides when:7d"}, False),
        ("searxng", {"recency": "week"}, {"time_range": "week"}, True),
        ("searxng", {"recency": "hour"}, {"time_range": "day"}, False),
        ("searxng", {"after": "2026-06-01"}, {"time_range": "month"}, False),
        ("searxng", MARCH, {"time_range": None}, False),
        ("duckduckgo", {"recency": "year"}, {"df": "y"}, True),
        ("brave", MARCH, {"freshness": "2025-03-01to2025-03-31"}, True),
        ("youcom", {"recency": "hour"}, {"freshness": "day"}, False),
        ("tavily", MARCH, {"start_date": "2025-03-01", "end_date": "2025-03-31"}, True),
        ("exa", {"recency": "week"}, {"startPublishedDate": "2026-06-08T00:00:00.000Z"}, True),
        ("crossref", {"recency": "week"}, {"filter": f"from-pub-date:2026-06-08,{TYPES}"}, True),
        (
            "europepmc",
            MARCH,
            {"query": "FIRST_PDATE:[2025-03-01 TO 2025-03-31] AND tides"},
            True,
        ),
        ("openalex", {"before": "2020"}, {"filter": "to_publication_date:2020-12-31"}, True),
        (
            "arxiv",
            MARCH,
            {"search_query": "all:tides AND submittedDate:[202503010000 TO 202503312359]"},
            True,
        ),
        ("serper", {"country": "UK", "language": "EN-gb"}, {"gl": "gb", "hl": "en"}, True),
        ("serply", {"country": "de", "vertical": "news"}, {"ceid": "DE:de"}, True),
        ("searxng", {"language": "pt_BR"}, {"language": "pt-BR"}, True),
        ("searxng", {"country": "de"}, {"language": "de-DE"}, True),
        ("searxng", {"country": "TV"}, {"language": None}, False),
        ("brave", {"language": "zh"}, {"search_lang": "zh-hans"}, True),
        ("brave", {"language": "ja"}, {"search_lang": "jp"}, True),
        ("brave", {"country": "KE", "language": "sw"}, {"country": None}, False),
        ("youcom", {"language": "pt_BR"}, {"language": "PT-BR"}, True),
        ("tavily", {"country": "UK"}, {"country": "united kingdom"}, True),
        ("tavily", {"country": "UK", "vertical": "news"}, {"country": None}, False),
        ("duckduckgo", {"country": "GB"}, {"kl": "uk-en"}, True),
        ("duckduckgo", {"country": "CH", "language": "fr"}, {"kl": "ch-fr"}, True),
        ("duckduckgo", {"language": "ja"}, {"kl": "jp-jp"}, True),
        ("duckduckgo", {"country": "KE"}, {"kl": "wt-wt"}, False),
        ("tavily", {"include_domains": "*.x.org"}, {"include_domains": ["x.org"]}, True),
        ("exa", {"include_domains": "x.org/a"}, {"includeDomains": ["x.org"]}, False),
        ("youcom", {"exclude_domains": "x.org/a"}, {"exclude_domains": None}, False),
    ],
)
def test_dates_locales_and_domains(name, options, fields, native, ask):
    asked = ask(name, **options)
    assert {field: asked.fields.get(field) for field in fields} == fields
    assert asked.applied == (asked.query.filters if native else set())


@pytest.mark.parametrize(("name", "limit"), [("wikipedia", 300), ("brave", 400), ("tavily", 400)])
def test_a_long_query_is_cut_to_the_limit_and_claims_no_phrase(name, limit, ask):
    asked = ask(name, f'"{"tides " * 200}" "full moon"')
    assert max(len(str(value)) for value in asked.fields.values()) <= limit
    assert not asked.applied


@pytest.mark.parametrize(
    ("name", "text", "vertical", "serves"),
    [
        ("wikipedia", "a site:python.org", None, False),
        ("wikipedia", "a site:de.wikipedia.org", None, True),
        ("wikipedia", "a site:org -site:de.wikipedia.org", None, True),
        ("wikipedia", "a -site:wikipedia.org", None, False),
        ("wikipedia", "a", "news", False),
        ("arxiv", "a site:arxiv.org/abs filetype:pdf", None, True),
        ("arxiv", "a filetype:csv", None, False),
        ("arxiv", "???", None, False),
        ("crossref", "a filetype:pdf", None, False),
        ("tavily", "site:python.org", None, False),
        ("serper", "site:python.org", None, True),
    ],
)
def test_who_can_contribute(name, text, vertical, serves, ask):
    asked = ask(name, text, vertical=vertical)
    assert (asked.provider.cannot_serve(asked.query) is None) == serves


def test_serply_proxy_location_and_device(ask):
    assert ask("serply", country="de").request.headers["X-Proxy-Location"] == "DE"
    assert "X-Proxy-Location" not in ask("serply", country="KE").request.headers
    own = Settings(None, serply_api_key="k", serply_device="Mobile", serply_proxy_location="eu")
    headers = ask("serply", settings=own, country="de").request.headers
    assert (headers["X-Proxy-Location"], headers["X-User-Agent"]) == ("EU", "mobile")
    with pytest.raises(SettingsError, match=r"SERPLY_PROXY_LOCATION.*AU, BR"):
        ask("serply", settings=Settings(None, serply_proxy_location="KE"))


def test_wikipedia_switches_edition(ask, default_urls):
    asked = ask("wikipedia", settings=Settings(None), language="de-AT")
    assert asked.request.url.startswith("https://de.wikipedia.org/w/api.php?")
    assert asked.applied == {"language"}
    assert set(asked.provider.destinations()) == {"en.wikipedia.org", "*.wikipedia.org"}
    [hit] = asked.parse({"query": {"search": [{"title": "Ebbe & Flut?"}]}}).hits
    assert hit.url == "https://de.wikipedia.org/wiki/Ebbe_%26_Flut%3F"


def test_a_wikipedia_mirror_has_one_edition(ask, dead_url):
    asked = ask("wikipedia", language="de")
    assert asked.request.url.startswith(dead_url)
    assert not asked.applied


def test_a_gateway_that_names_an_edition_links_to_it(ask, dead_url):
    gateway = Settings(None, wikipedia_api_url=f"{dead_url}/de.wikipedia.org")
    asked = ask("wikipedia", settings=gateway, language="de")
    assert asked.request.url.startswith(dead_url) and asked.applied == {"language"}
    [hit] = asked.parse({"query": {"search": [{"title": "Ebbe"}]}}).hits
    assert hit.url == "https://de.wikipedia.org/wiki/Ebbe"


@pytest.mark.parametrize("name", ["arxiv", "crossref", "openalex"])
def test_a_provider_asked_for_days_does_not_claim_an_hour(name, ask):
    assert ask(name, recency="day").applied == {"date"}
    assert not ask(name, recency="hour").applied


def test_youcom_has_another_host_without_a_key(ask, default_urls):
    keyless = ask("youcom", settings=Settings(None), max_results=100)
    assert keyless.request.url == "https://api.you.com/v1/agents/search"
    assert keyless.provider.destinations() == {"api.you.com": "queries"}
    assert (keyless.fields["count"], keyless.provider.missing()) == (50, None)
    keyed = ask("youcom", settings=Settings(None, ydc_api_key="k")).request
    assert (keyed.url, keyed.headers["X-API-Key"]) == ("https://ydc-index.io/v1/search", "k")


def test_a_contact_address_raises_the_rate(ask):
    polite = Settings(None, fansearch_contact_email="me@example.org")
    assert ask("crossref").provider.rate == Rate(1, 1, 1)
    assert ask("crossref", settings=polite).provider.rate == Rate(3, 1, 3)
    assert ask("wikipedia").provider.rate == Rate(10, 60, 3)
    assert ask("wikipedia", settings=polite).provider.rate == Rate(200, 60, 3)


def test_searxng_is_identified_at_its_default_address(ask, default_urls):
    assert ask("searxng").provider.health_checks() == []
    searxng = ask("searxng", settings=Settings(None)).provider
    assert searxng.health_checks()[0].url == "http://localhost:8080/config"
    assert searxng.passes_health_check(Response(400, b'{"error": "No query"}'))
    assert searxng.passes_health_check(Response(200, b'{"instance_name": "x", "engines": []}'))
    for other in (b"OK", b"{}", b"null", b'{"engines": []}', b"<html>SearXNG</html>"):
        assert not searxng.passes_health_check(Response(200, other))


PIECES = """
    ( ) (( -( " " - : * ? \\ [ ] ~ ^ | , & && AND OR NOT ANDNOT ti: cat: au: all: intitle: -tide
    tide moon the cs.* x-y 潮 é site:org 10.5555/a 2403.01234 arXiv: submittedDate:[1 TO
"""

texts = st.lists(st.sampled_from([p + gap for p in PIECES.split() for gap in ("", " ")])).map(
    "".join
)


@pytest.mark.parametrize("name", ["arxiv", "wikipedia", "openalex", "crossref"])
@settings(max_examples=150)
@given(texts)
@example("(" * 1900 + "tide")
@example("tide AND ( " * 150)
def test_no_text_breaks_a_providers_syntax(name, ask, text):
    try:
        parse_query(text)
    except ValueError:
        reject()
    asked = ask(name, text)
    assume(not asked.provider.cannot_serve(asked.query))
    [wire] = [kind("") for kind in FORMATS if kind.name == name]
    request = Received(0, "GET", asked.path, asked.fields, {}, b"")
    assert wire.read(request).text  # it raises where the service would answer 400
