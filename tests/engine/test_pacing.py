from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fansearch.engine.state import DailyUsage, RateLimiter
from fansearch.http.retry_after import parse_retry_after
from fansearch.providers.base import Rate
from fansearch.testing import Reply, reset


def queries(count):
    return [f"bees {n}" for n in range(count)]


@given(st.integers(1, 5), st.lists(st.floats(0, 2), max_size=40))
def test_no_window_holds_more_than_the_rate(requests, pauses):
    pace, rate, now, sent = RateLimiter(), Rate(requests, 3), 0.0, []
    for pause in pauses:
        now += pause
        if not pace.delay(rate, now):
            pace.start(rate, "lease", now, now + 1)
            sent.append(now)

    assert all(late - early >= 3 for early, late in zip(sent, sent[requests:], strict=False))
    assert len(sent) >= min(requests, len(pauses))  # a burst is allowed


def test_the_slot_of_a_killed_process_lapses():
    pace, rate = RateLimiter(), Rate(1, 3, concurrency=1)
    pace.start(rate, "killed", now=0, until=16)

    assert pace.is_full(rate, 15)
    assert not pace.is_full(rate, 17)


def test_spend_starts_again_at_midnight_utc_and_not_twice():
    spend = DailyUsage()
    spend.add(5, now=86_399)
    spend.add(1, now=86_400)
    spend.add(1, now=86_399)  # a machine whose clock is behind

    assert spend.today(86_401) == 2


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("120", 120),
        (" 1.5", 1.5),
        ("Wed, 21 Oct 2015 07:28:00 GMT", 0),
        ("soon", None),
        ("-1", None),
    ],
)
def test_retry_after(header, seconds):
    assert parse_retry_after(header) == seconds


def test_parallel_searches_are_spaced(make, stand_ins):
    search = make(fansearch_pacing=True, fansearch_rates="crossref=1/0.1s")

    batch = search.search_many(queries(6), providers="crossref")

    assert all(results.answered for results in batch)
    times = [request.time for request in stand_ins["crossref"].requests]
    assert min(late - early for early, late in pairwise(times)) >= 0.1


def test_concurrency_is_capped(make, stand_ins):
    stand_ins["wikipedia"].delay = 0.05

    batch = make(fansearch_pacing=True).search_many(queries(9), providers="wikipedia")

    assert all(results.answered for results in batch)
    assert stand_ins["wikipedia"].peak_concurrency == 3


def test_a_queued_request_is_not_sent_once_enough_has_arrived(make, stand_ins, status_of):
    search = make(fansearch_pacing=True, fansearch_breaker_threshold=1)

    batch = search.search_many(queries(12), providers="searxng,arxiv", mode="fast")

    outcomes = sorted((it.providers["arxiv"].status, it.providers["arxiv"].reason) for it in batch)
    assert outcomes == [("ok", None)] + [("rate_limited", "paced")] * 11
    assert len(stand_ins["arxiv"].requests) == status_of(search, "arxiv").requests_today == 1
    assert status_of(search, "arxiv").breaker == "closed"


def test_a_short_retry_after_is_waited_out(make, stand_ins):
    stand_ins["serper"].script(Reply(429, b"{}", {"Retry-After": "0.2"}))

    assert make().search("bees", providers="serper").answered
    first, second = stand_ins["serper"].requests
    assert second.time - first.time >= 0.2


def test_a_long_retry_after_is_reported_and_obeyed_by_all(make, stand_ins):
    stand_ins["serper"].script(Reply(429, b"{}", {"Retry-After": "120"}))

    for query in queries(2):
        outcome = make().search(query, providers="serper").providers["serper"]
        assert outcome.status == "rate_limited"
        assert "again in 1" in outcome.detail
    assert len(stand_ins["serper"].requests) == 1


def test_a_daily_limit_covers_retries_pages_and_restarts(make, stand_ins):
    stand_ins["serper"].script("reset")
    search = make(fansearch_daily_limits="serper=3")

    first = search.search("bees", 30, providers="serper").providers["serper"]
    reset()
    second = search.search("ants", providers="serper,searxng")

    assert (first.count, first.reason) == (20, "partial")
    assert second.providers["serper"].status == "over_budget"
    assert second.answered
    assert "serper (over_budget" in second.to_markdown()
    assert len(stand_ins["serper"].requests) == 3
    assert "today will not help" in search.search("wasps", providers="serper").to_markdown()


@pytest.mark.parametrize("seconds", ["120", "5"])
def test_a_rest_is_named_as_such_when_the_other_answers_are_cached(make, stand_ins, seconds):
    stand_ins["serper"].script(Reply(429, b"{}", {"Retry-After": seconds}))
    search = make(fansearch_store="sqlite:///store.db", fansearch_cache_seconds=900)
    search.search("bees", providers="serper,searxng", deadline=2)

    outcome = search.search("bees", providers="serper,searxng").providers["serper"]

    assert (outcome.status, outcome.reason) == ("rate_limited", "rate_limit")
    assert "asked again in" in outcome.detail


def test_a_page_left_in_the_queue_makes_the_answer_partial(make, stand_ins):
    stand_ins["serply"].delay = 0.1
    search = make(fansearch_pacing=True, fansearch_rates="serper=1/3s")

    outcome = search.search("bees", 20, providers="serper,serply").providers["serper"]

    assert (outcome.status, outcome.reason, outcome.count) == ("ok", "partial", 10)
