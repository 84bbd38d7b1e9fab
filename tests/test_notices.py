""" "Nothing found" is said only where it is true, and an outage only where there is one."""

import pickle

import pytest

from fansearch import Outcome, Results, SearchUnavailable, SyncInternetSearch

EMPTY = Outcome("empty")
NARROWED = Outcome("empty", caveat="Every word was required.")
ROW = {"title": "Bees", "url": "https://example.org/", "snippet": "On bees.", "id": "1"}


def told(query="bees", rows=(), **providers):
    return Results(rows, query=query, providers=providers, answered=True).to_markdown()


def test_the_claim_names_those_that_were_asked_the_whole_question():
    assert told(serper=EMPTY, brave=EMPTY, arxiv=NARROWED).startswith(
        "No results found. The question went to serper, brave, and there is nothing to cite."
    )


@pytest.mark.parametrize(
    ("providers", "words"),
    [
        ({"arxiv": NARROWED}, ["arxiv: Every word was required.", "Try other words"]),
        (
            {"youcom": Outcome("empty", filters={"site": "enforced"})},
            ["The site filter could not be passed to youcom.", "as plain words"],
        ),
        (
            {"youcom": Outcome("ok", count=9, dropped=9, filters={"site": "enforced"})},
            ["Dropped 9 rows", "could not be passed to youcom", "as plain words"],
        ),
        (
            {"serper": Outcome("ok", count=2, dropped=2), "wikipedia": EMPTY},
            ["Dropped 2 rows", "wider filter"],
        ),
        (
            {"serply": Outcome("empty", "partial", "3 rows had no link."), "wikipedia": EMPTY},
            ["Only part of an answer from serply.", "serply: 3 rows had no link."],
        ),
    ],
)
def test_no_claim_where_the_question_was_changed_or_rows_were_lost(providers, words):
    text = told(**providers)
    assert "does not mean that nothing exists" in text
    assert all(it in text for it in words), text
    assert "No results found" not in text
    assert "nothing to cite" not in text


def test_only_its_own_registry_can_say_that_an_identifier_does_not_exist():
    assert told("arXiv:2403.01234", serper=EMPTY, arxiv=EMPTY).startswith(
        "No results found. The question went to arxiv,"
    )
    for query, url in (
        ("arXiv:2403.01234", "https://arxiv.org/abs/2403.01234"),
        ("10.5555/pump.77", "https://doi.org/10.5555/pump.77"),
    ):
        text = told(query, serper=EMPTY, openalex=EMPTY)
        assert "No results found" not in text
        assert "went to serper, openalex" in text
        assert f"Try reading {url}" in text


def test_beside_good_rows_only_what_bears_on_them_is_said():
    corrected = Outcome("ok", count=10, caveat="It searched for: bees.")
    assert told(rows=[ROW], serper=Outcome("ok", count=10), arxiv=NARROWED).startswith("### ")
    assert "serper: It searched for: bees." in told(rows=[ROW], serper=corrected)
    assert "Every word" in told(rows=[ROW], serper=Outcome("ok", count=1), arxiv=NARROWED)


@pytest.mark.parametrize(
    "choice",
    [
        {"query": "bees", "exclude_providers": "arxiv,wikipedia"},
        {"query": "bees", "vertical": "news"},
        {"query": "bees site:example.org"},
    ],
)
def test_leaving_nobody_to_ask_is_no_outage(stand_ins, choice):
    search = SyncInternetSearch(**stand_ins.settings, fansearch_providers="arxiv,wikipedia")
    results = search.search(**choice)
    with pytest.raises(SearchUnavailable) as raised:
        search.search_answered(**choice)
    error = pickle.loads(pickle.dumps(raised.value))

    assert (results.answered, results.searched, error.searched) == (False, False, False)
    for text in (results.to_markdown(), str(error), search.research(**choice).to_markdown()):
        assert "No provider is left to ask" in text
        assert not any(it in text.lower() for it in ("outage", "unavailable", "later", "failed"))
    assert not any(it.request_count for it in stand_ins)


@pytest.mark.parametrize("down", [Outcome("error", "blocked"), Outcome("skipped", "uncounted")])
def test_one_failure_among_the_skipped_is_an_outage(down):
    results = Results(providers={"arxiv": Outcome("skipped", "cannot_serve"), "serper": down})
    assert results.to_markdown().startswith("SEARCH UNAVAILABLE")
    assert str(SearchUnavailable(results.failures)).startswith("Search is unavailable")


def test_nothing_is_said_twice():
    busy = Outcome("error", "server_error", "Overloaded. Please try again later. Try again later.")
    assert busy.detail == "Overloaded. Please try again later."
    assert "\nserper, brave: Overloaded." in told(searxng=EMPTY, serper=busy, brave=busy)
    down = Outcome("error", "server_error", "HTTP 500. Try again later.")
    assert Results(providers={"serper": down}).to_markdown().count("again later") == 1
