from math import inf
from types import SimpleNamespace

import pytest

from fansearch.engine import state
from fansearch.engine.state import LatencyTracker
from fansearch.engine.waiting import WaitPolicy

WEIGHTS = {"gemini": 1.4, "serper": 1.2, "searxng": 1.1, "arxiv": 0.9, "crossref": 0.8, "wiki": 0.6}


def standings(overdue_at=inf, **phases):
    return [
        SimpleNamespace(
            weight=WEIGHTS[name],
            web=WEIGHTS[name] > 1,
            grounded=name == "gemini",
            phase=phase,
            overdue_at=overdue_at,
        )
        for name, phase in phases.items()
    ]


@pytest.mark.parametrize(
    ("mode", "phases", "until"),
    [
        ("balanced", {"serper": "rows", "arxiv": "working"}, 4),
        ("fast", {"serper": "rows", "arxiv": "working"}, 1.5),
        ("thorough", {"serper": "rows", "arxiv": "queued"}, inf),
        ("balanced", {"serper": "rows", "arxiv": "no_rows"}, 1),
        ("balanced", {"serper": "rows", "arxiv": "queued"}, 0),
        ("balanced", {"serper": "no_rows", "arxiv": "working"}, 6),
        ("balanced", {"serper": "rows", "arxiv": "working", "crossref": "working"}, 6),
        ("balanced", {"serper": "working", "arxiv": "rows", "crossref": "rows"}, 6),
        ("balanced", {"serper": "queued", "arxiv": "rows"}, 6),
        ("fast", {"serper": "working", "arxiv": "rows", "crossref": "rows"}, 3),
        ("balanced", {"gemini": "working", "serper": "rows"}, 15),
    ],
)
def test_when_each_mode_stops(mode, phases, until):
    assert WaitPolicy(mode).until(standings(**phases), now=1) == until


def test_a_deadline_bounds_every_mode():
    assert WaitPolicy("thorough", deadline=2).until(standings(gemini="working"), now=0) == 2


def test_an_overdue_provider_is_dropped_only_once_enough_has_arrived():
    assert WaitPolicy("balanced").until(standings(1.2, gemini="working", serper="rows"), 1) == 1.2
    assert WaitPolicy("balanced").until(standings(1.2, serper="working", wiki="rows"), 1) == 6


def test_patience_follows_a_provider_that_became_slower():
    usual = LatencyTracker()
    assert usual.patience is None
    for _ in range(20):
        usual.observe(0.3)
    assert usual.patience == 1

    waits = []
    for _ in range(7):  # commands that exit before it answers
        waits.append(usual.grant_patience())
        usual.unheard += 1
    assert waits == [1, 1, 1, None, 1, 1, None]
    usual.observe(2)
    assert usual.patience == 3


@pytest.mark.parametrize("fault", ["hang", "drip"])
def test_the_deadline_is_hard(make, stand_ins, fault):
    stand_ins["serply"].fault = fault

    results = make().search("bees", providers="serper,serply", mode="thorough", deadline=0.5)

    assert (results.providers["serply"].status, results.providers["serply"].reason) == (
        "late",
        "deadline",
    )
    assert len(results) == 10


def test_a_hung_provider_does_not_hold_the_search_to_its_timeout(make, stand_ins):
    stand_ins["arxiv"].fault = "hang"

    assert make().search("bees", mode="fast").providers["arxiv"].status == "late"


def test_a_slower_provider_is_dropped_and_then_heard_again(
    make, stand_ins, monkeypatch, eventually
):
    monkeypatch.setattr(state, "_LEAST_PATIENCE", 0.1)
    monkeypatch.setattr(state, "_REMEMBERED", 8)
    search, names = make(), "serper,google_grounded"
    for _ in range(10):
        search.search("bees", providers=names)
    stand_ins["google_grounded"].delay = 0.6

    assert search.search("ants", providers=names).providers["google_grounded"].status == "late"

    eventually(lambda: not search._client._engine.runtime.calls)  # the late answer has been read
    assert search.search("wasps", providers=names).providers["google_grounded"].status == "ok"


def test_fast_mode_asks_gemini_only_when_named_or_alone(make, stand_ins):
    search = make()

    assert search.search("bees", mode="fast").providers["google_grounded"].reason == "too_slow"
    assert stand_ins["google_grounded"].requests == []
    named = search.search("bees", mode="fast", providers="google_grounded,serper")
    alone = search.search("bees", mode="fast", exclude_providers="serper,serply,searxng")
    assert named.providers["google_grounded"].answered
    assert alone.providers["google_grounded"].answered


def test_nothing_new_is_sent_after_the_search_returns(make, stand_ins, eventually, status_of):
    search = make()
    stand_ins["serper"].delay = 0.3

    search.search("bees", 30, providers="serper", deadline=0.1)

    eventually(lambda: not search._client._engine.runtime.calls)
    assert status_of(search, "serper").requests_today == 1
