import time

import httpx
import pytest
import respx
from hypothesis import given
from hypothesis import strategies as st

from fansearch.engine.state import CircuitBreaker
from fansearch.testing import Reply


def ask(search, query="bees", **options):
    return search.search(query, providers="serper", **options).providers["serper"]


@given(st.lists(st.tuples(st.sampled_from(["ok", "fail", "neither", "lost"]), st.floats(0, 9))))
def test_the_breaker_agrees_with_a_plain_model(calls):
    breaker, now, failures, blocked_until = CircuitBreaker(), 0.0, 0, None
    for lease, (ending, pause) in enumerate(calls):
        now += pause
        assert breaker.allows(now) == (blocked_until is None or now >= blocked_until)
        if not breaker.allows(now):
            continue
        if not breaker.closed:
            breaker.start_probe(str(lease), now, now + 5)
            assert not breaker.allows(now)
        if ending == "ok":
            breaker.succeed()
            failures, blocked_until = 0, None
        elif ending == "fail":
            assert breaker.counts(str(lease), sent_at=now)
            breaker.fail("down", now, threshold=3, recovery=10)
            failures += 1
            blocked_until = now + 10 if failures >= 3 else None
        elif ending == "neither":
            breaker.release(str(lease), now)
        elif blocked_until is not None:
            blocked_until = now + 5


def test_a_straggler_does_not_keep_the_breaker_open_longer():
    breaker = CircuitBreaker()
    breaker.fail("down", now=0, threshold=1, recovery=10)

    assert not breaker.counts("straggler", sent_at=0)


def test_it_opens_after_eight_in_a_row_for_all_instances(make, stand_ins, caplog):
    stand_ins["serper"].script(*["garbage"] * 7, None, *["garbage"] * 8)

    statuses = [ask(make()).status for _ in range(17)]

    assert statuses == ["error"] * 7 + ["ok"] + ["error"] * 8 + ["circuit_open"]
    assert len(stand_ins["serper"].requests) == 16
    assert [(it.levelname, it.getMessage()) for it in caplog.records] == [
        ("WARNING", "The circuit breaker of serper is now open.")
    ]
    assert ask(make(serper_api_key="another-key")).status == "ok"


def test_a_call_and_its_retry_count_once(make, stand_ins):
    search = make(fansearch_breaker_threshold=2)
    stand_ins["serper"].fault = "reset"

    assert [ask(search).status for _ in range(3)] == ["error", "error", "circuit_open"]
    assert len(stand_ins["serper"].requests) == 4


@pytest.mark.parametrize("fault", ["hang", "drip"])
def test_a_timeout_counts_and_is_not_retried(make, stand_ins, fault):
    search = make(fansearch_breaker_threshold=1, research_search_timeout_seconds=0.2)
    stand_ins["serper"].fault = fault

    assert [ask(search).status for _ in range(2)] == ["timeout", "circuit_open"]
    assert stand_ins["serper"].request_count <= 1


def test_an_odd_query_and_a_short_deadline_are_not_held_against_it(make, stand_ins):
    search = make(fansearch_breaker_threshold=1)
    stand_ins["serper"].script(Reply(400, b'{"message": "Odd"}'), "hang")

    assert ask(search).reason == "bad_query"
    assert ask(search, deadline=0.2).status == "late"
    search.close()
    stand_ins["serper"].script()
    assert ask(search, "ants").status == "ok"


def test_a_request_that_outlives_its_search_still_counts(make, stand_ins, eventually, status_of):
    search = make(fansearch_breaker_threshold=1, research_search_timeout_seconds=0.4)
    stand_ins["serper"].fault = "hang"

    assert ask(search, deadline=0.1).status == "late"

    eventually(lambda: status_of(search, "serper").breaker == "open")


def test_closing_releases_a_probe(make, stand_ins):
    search = make(fansearch_breaker_threshold=1, fansearch_breaker_recovery_seconds=0.01)
    stand_ins["serper"].script("garbage", "hang")
    ask(search)
    time.sleep(0.02)
    ask(search, deadline=0.2)

    search.close()

    assert ask(search).status == "ok"


@pytest.mark.parametrize("fault", ["bad_key", "quota"])
def test_a_refused_key_pauses_until_a_check_passes(make, stand_ins, fault):
    search = make(fansearch_providers="serper")
    stand_ins["serper"].script(fault)

    outcomes = [ask(search, f"bees {n}") for n in range(21)]

    assert {(it.status, it.reason) for it in outcomes} == {("error", fault)}
    assert "again in 10 min" in outcomes[-1].detail
    assert len(stand_ins["serper"].requests) == 1
    search.providers(check=True)
    assert ask(search).status == "ok"


def test_a_timeout_of_the_connection_is_not_retried_either(make):
    with respx.mock() as mocked:
        route = mocked.route().mock(side_effect=httpx.ReadTimeout("timed out"))

        assert (ask(make()).status, route.call_count) == ("timeout", 1)
