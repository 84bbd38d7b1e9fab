"""Whole searches against the stand-ins: what each provider is sent, and what is then claimed."""

import pytest

from fansearch import SyncInternetSearch
from fansearch.http.messages import Response
from fansearch.providers.base import Rate
from fansearch.testing import Reply

GOTO = "https://www.google.com/goto?url=CAES"


def row(url, title="Solar power", **fields):
    return {"url": url, "title": title, "snippet": "On solar power.", **fields}


@pytest.fixture
def search(stand_ins):
    def run(name, text="solar power", settings=None, **options):
        given = {**stand_ins.settings, "fansearch_providers": name, **(settings or {})}
        with SyncInternetSearch(**given) as client:
            results = client.search(text, **options)
        return results, results.providers[name]

    return run


@pytest.mark.parametrize("name", ["serper", "serply"])
def test_opaque_links_make_a_partial_answer_or_none(name, stand_ins, search):
    opaque = [row(f"{GOTO}{n}") for n in range(10)]
    stand_ins[name].rows = [row("https://example.org/a"), *opaque[1:]]
    results, outcome = search(name)
    assert (len(results), outcome.reason) == (1, "partial")
    assert "9 of its 10 rows" in outcome.detail
    stand_ins[name].rows = opaque
    results, outcome = search(name, "wind power")
    assert (results.answered, outcome.reason) == (False, "inconclusive")


@pytest.mark.parametrize(
    "text",
    [
        "solar power site:gov",
        "solar power site:gov OR site:edu",
        "solar power -site:com",
        "solar power -shop",
    ],
)
def test_youcom_is_sent_its_operators(text, stand_ins, search):
    shops = [row(f"https://example.com/{n}", "Solar power shop") for n in range(10)]
    stand_ins["youcom"].rows = [*shops, row("https://energy.example.gov/solar")]
    results, outcome = search("youcom", text, {"youdotcom_api_key": None})
    assert [row["url"] for row in results] == ["https://energy.example.gov/solar"]
    assert (set(outcome.filters.values()), outcome.caveat) == ({"native"}, "")


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("a site:x.org -site:b.x.org -filetype:pdf", "a NOT filetype:pdf NOT site:b.x.org"),
        ("a -site:x.org", "a"),
        ("at -40 lang:fr", 'at "-40" "lang:fr"'),
    ],
)
def test_youcom_gets_in_words_what_its_lists_cannot_hold(text, sent, ask):
    assert ask("youcom", text).fields["query"] == sent


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("固态电池 Toyota", "zh"),
        ("全固体電池の量産", "ja"),
        ("солнечная энергия", "ru"),
        ("α-synuclein fibrils", "en"),
    ],
)
def test_youcom_is_told_the_language_of_the_querys_script(text, language, stand_ins, search):
    stand_ins["youcom"].rows = [row("https://example.org/a", text, language=language)]
    results, outcome = search("youcom", text)
    assert len(results) == 1
    assert "set language" in outcome.caveat


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("youcom", "solar power inurl:docs", "inurl:"),
        ("tavily", "solar power site:gov -shop", "site: or -word"),
        ("exa", "solar power filetype:pdf", "filetype:"),
        ("brave", "solar power inurl:docs", "inurl:"),
        ("searxng", "solar power site:gov", "site:"),
        ("duckduckgo", "solar power after:2001-01-01", "the dates"),
        ("google_grounded", "solar power site:gov", "site:"),
        *[(name, "solar power " * 50, "too long") for name in ("tavily", "brave", "duckduckgo")],
    ],
)
def test_what_could_not_be_asked_is_said(name, text, said, search):
    unpaced = {"fansearch_pacing": False}
    assert search(name, "solar power", unpaced)[1].caveat == ""
    assert said in search(name, text, unpaced)[1].caveat


@pytest.mark.parametrize(
    "options",
    [{"recency": "hour"}, {"recency": "day"}, {"after": "2025-03-04", "before": "2025-03-04"}],
)
def test_gemini_gets_a_range_that_it_takes_and_is_not_trusted_with_it(options, search):
    results, outcome = search("google_grounded", **options)
    assert (outcome.status, outcome.filters) == ("ok", {"date": "not_honoured"})
    assert all(row["undated"] for row in results)


def test_a_free_gemini_key_is_told_a_line_that_gives_web_search(stand_ins):
    stand_ins["google_grounded"].fault = "quota"
    settings = {name: stand_ins.settings[name] for name in stand_ins.settings if "gemini" in name}
    settings["youdotcom_api_url"] = stand_ins["youcom"].url
    with SyncInternetSearch(**settings) as client:
        detail = client.search("solar power").providers["google_grounded"].detail
    assert "set FANSEARCH_EXTRA_PROVIDERS=youcom" in detail
    with SyncInternetSearch(**settings, fansearch_extra_providers="youcom") as client:
        assert client.search("solar power")[0]["source"] == "youcom"


def test_tavily_shows_no_undated_row_as_filtered(stand_ins, search):
    dated = row("https://example.org/dated", published="2025-03-04")
    stand_ins["tavily"].rows = [row("https://example.org/undated"), dated]
    results, outcome = search("tavily", after="2025")
    assert [row["published"][:10] for row in results] == ["2025-03-04"]
    assert outcome.filters == {"date": "native"}


def test_exa_is_asked_for_publications_and_believed_on_what_it_ignored(stand_ins, search):
    assert all(row["authors"] for row in search("exa", vertical="scholar")[0])
    warning = {"code": "IGNORED_FIELD", "path": "/includeText", "message": "It has no effect."}
    reply = {"results": [row("https://example.org/a")], "warnings": [warning]}
    stand_ins["exa"].script(Reply.json(reply))
    _, outcome = search("exa", '"solar power" -shop')
    assert outcome.filters == {"exclude_word": "native", "phrase": "not_honoured"}
    assert "exact phrases" in outcome.caveat


@pytest.mark.parametrize(("header", "rate"), [("50, 0", 50), ("1, 2000", 1), ("0, 0", 1), ("", 1)])
def test_brave_is_paced_as_its_reply_says(header, rate, ask):
    asked = ask("brave")
    reply = Response(200, b'{"type": "search"}', {"x-ratelimit-limit": header})
    asked.provider.parse(reply, asked.query)
    assert asked.provider.rate == Rate(rate, 1)


def test_searxngs_limiter_is_named(stand_ins, search):
    stand_ins["searxng"].fault = "rate_limit"
    detail = search("searxng", deadline=0.3)[1].detail
    assert "server.limiter to false" in detail and "less often" not in detail


def test_searxng_stays_on_through_empty_searches_with_an_engine_down(stand_ins, search):
    down = Reply.json({"results": [], "unresponsive_engines": [["bing", "timeout"]]})
    stand_ins["searxng"].script(*[down] * 8)
    for number in range(8):
        results, outcome = search("searxng", f"rare thing {number}")
        assert (results.answered, outcome.reason) == (False, "inconclusive")
        assert "bing (timeout)" in outcome.detail
    assert search("searxng")[1].status == "ok"
