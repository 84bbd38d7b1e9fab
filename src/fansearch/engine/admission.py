"""May a request be sent, and what came of it?

Each step is one atomic update of the store, so breaker, cooldown, daily limit and rate hold across
all who share it.
"""

from __future__ import annotations  # or the steps' annotations are built for every request

import asyncio
import logging
import os
from bisect import insort
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import ceil, inf
from typing import NamedTuple, Protocol

from fansearch import clock
from fansearch.engine import telemetry
from fansearch.engine.configured import ConfiguredProvider
from fansearch.engine.request import Priority
from fansearch.engine.send import OurFailure
from fansearch.engine.state import KEY_PAUSE_SECONDS, Cooldown, DailyUsage, ProviderState, Timing
from fansearch.providers.base import Failure
from fansearch.results import Outcome, Status
from fansearch.store.protocol import Store, StoreUnavailable

log = logging.getLogger("fansearch")

_POLL_SECONDS = 0.05  # another process may free a slot, or end an outage, without telling us
_OUTAGE_POLL_SECONDS = 1.0
_LEASE_MARGIN_SECONDS = 1.0
BRIEF_OUTAGE = 30  # seconds that any batch waits out
_LONGEST_PAUSE = 300  # an outage's first pause is waited out too, up to this
_STATUS: dict[str, Status] = {"timeout": "timeout", "rate_limit": "rate_limited"}
_KEY_REASONS = ("bad_key", "quota")


class NotSent(Exception):
    """We chose not to send the request. That says nothing of the provider's health."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class Permit(NamedTuple):
    """Leave to send one request."""

    is_probe: bool  # of an open breaker
    timing: Timing


@dataclass(frozen=True, slots=True)
class Hold:
    """Why a request is not sent yet. The times are on the monotonic clock."""

    outcome: Outcome  # to report, should the search not wait
    earliest: float
    expected: float  # if all who are ahead in the queue stay there
    is_retry: bool = False


class Waiters(Protocol):
    """The searches that wait for a fetch: how long they could wait, and what holds it up."""

    def time_left(self) -> float: ...

    def show(self, hold: Hold) -> None: ...


@dataclass(slots=True)
class ProviderQueue:
    """This process's requests that wait for one provider. Only the first asks the store."""

    turns: list[tuple[Priority, asyncio.Event]] = field(default_factory=list)
    hold: Hold | None = None  # what the first waits for
    give_up_at: float | None = None  # from then on, the present outage is not a short one
    health_check: asyncio.Lock = field(default_factory=asyncio.Lock)

    def wake(self) -> None:
        if self.turns:
            self.turns[0][1].set()


@dataclass(slots=True)
class Admission:
    """One fetch's dealings with its provider's state: `async with admission as permit: send`."""

    provider: ConfiguredProvider
    store: Store
    queue: ProviderQueue
    priority: Priority
    waiters: Waiters
    _lease: str = field(default_factory=lambda: os.urandom(8).hex())
    _first_sent_at: float | None = None  # of the request and its retries
    _sent_at: float = 0.0  # monotonic

    async def __aenter__(self) -> Permit:
        """Waits its turn, or raises `NotSent`. Nothing is reserved while it waits."""
        verdict = self.queue.hold if self.queue.turns else await self._try()
        permit = verdict if isinstance(verdict, Permit) else await self._wait_in_queue()
        self._sent_at = clock.monotonic()
        return permit

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> None:
        """Frees the slot. A failure is left to `conclude()`, so that a retry is no second one."""
        seconds, rate = clock.monotonic() - self._sent_at, self.provider.rate

        def step(state: ProviderState, now: float) -> None:
            if rate:
                state.pace.finish(rate, self._lease, now)
            if error is None:
                state.breaker.succeed()
                state.latency.observe(seconds, now)
            elif isinstance(error, Failure) and (pause := cooldown_after(error)):
                state.rest.extend(now, pause, error.reason, describe(error))

        if error is None:
            self._first_sent_at = self.queue.give_up_at = None
        self._record(step)

    def conclude(self, failure: Failure | None, *, unheard: bool) -> None:
        """No answer came. `unheard`: the request was dropped after a search found it too slow."""
        settings, sent_at = self.provider.settings, self._first_sent_at
        if sent_at is None:
            return
        limits = settings.fansearch_breaker_threshold, settings.fansearch_breaker_recovery_seconds
        why = failure and _is_the_providers(failure) and describe(failure)
        timed_out = failure and failure.reason == "timeout"

        def step(state: ProviderState, now: float) -> None:
            state.latency.unheard += unheard
            if why and state.breaker.counts(self._lease, sent_at):
                times = 1 + (state.latency.confirm_hang() if timed_out else 0)
                state.breaker.fail(why, now, *limits, times)
            else:
                state.breaker.release(self._lease, now)

        self._record(step)

    async def _wait_in_queue(self) -> Permit:
        queue, rate, turn = self.queue, self.provider.rate, asyncio.Event()
        entry = (self.priority, turn)
        insort(queue.turns, entry, key=lambda it: it[0])
        try:
            while True:
                turn.clear()
                seconds = inf
                if not (ahead := queue.turns.index(entry)):
                    if isinstance(verdict := await self._try(), Permit):
                        return verdict
                    self.waiters.show(verdict)
                    paced = verdict.outcome.reason == "paced"
                    seconds = verdict.earliest - clock.monotonic()
                    seconds = seconds if paced else min(seconds, _OUTAGE_POLL_SECONDS)
                elif hold := queue.hold:
                    behind = ahead * rate.seconds / rate.requests if rate else 0
                    self.waiters.show(replace(hold, expected=hold.earliest + behind))
                await clock.wait(turn, seconds)
        finally:
            queue.turns.remove(entry)
            queue.wake()

    async def _try(self) -> Permit | Hold:
        provider, time_left, granted = self.provider, self.waiters.time_left(), [False]

        def step(state: ProviderState, usage: DailyUsage) -> Permit | tuple[Outcome, float]:
            state.rewind(now := clock.now())
            verdict = self._reason_to_wait(state, usage, now, time_left)
            granted[0] = verdict is None
            return verdict or self._grant(state, usage, now)

        def give_back(state: ProviderState, usage: DailyUsage) -> None:
            if granted[0]:
                usage.add(-1, clock.now())
                state.breaker.release(self._lease, clock.now())
                state.pace.under_way.pop(self._lease, None)

        limited = provider.daily_limit is not None
        try:
            verdict = await self.store.update(provider.records, step, must_share=limited)
        except StoreUnavailable:
            detail = "Its daily limit cannot be counted while the store is unusable."
            raise NotSent(Outcome("skipped", "uncounted", detail)) from None
        except asyncio.CancelledError:
            self.store.update(provider.records, give_back)
            raise
        if not isinstance(verdict, Permit):
            return self._hold(*verdict)
        if verdict.is_probe:
            self._announce("half_open")
        self._first_sent_at = self._first_sent_at or clock.now()
        return verdict

    def _reason_to_wait(
        self, state: ProviderState, usage: DailyUsage, now: float, time_left: float
    ) -> tuple[Outcome, float] | None:
        """What to report, and the seconds for which that holds."""
        provider, breaker, cooldown = self.provider, state.breaker, state.rest
        if self.priority is not Priority.CHECK:
            if (seconds := cooldown.until - now) > 0:
                outcome = _outcome(cooldown.reason, f"{cooldown.detail} {come_back_in(seconds)}")
                return outcome, inf if cooldown.reason in _KEY_REASONS else seconds
            if not breaker.allows(now):
                detail = (
                    f"It failed {breaker.failures} times in a row, last with:"
                    f" {breaker.last_failure} {come_back_in(seconds := breaker.retry_at - now)}"
                )
                waits = self.priority is Priority.BATCH
                return Outcome("circuit_open", "breaker", detail), seconds if waits else inf
        if (limit := provider.daily_limit) is not None and usage.today(now) >= limit:
            detail = f"Its {limit} requests for today (UTC) are spent; see FANSEARCH_DAILY_LIMITS."
            return Outcome("over_budget", "daily_limit", detail), inf
        if provider.is_paid and (least := state.latency.quickest(now)) > time_left:
            detail = f"Not bought: it takes {least:.1f} s or more, longer than this search waits."
            return Outcome("skipped", "too_slow", detail), inf
        rate = provider.rate
        if rate and ((delay := state.pace.delay(rate, now)) or state.pace.is_full(rate, now)):
            detail = "Not sent: the search could not wait for a free slot within its rate limit."
            detail += f" {come_back_in(delay)}" if delay else ""
            return Outcome("rate_limited", "paced", detail), delay or _POLL_SECONDS
        return None

    def _grant(self, state: ProviderState, usage: DailyUsage, now: float) -> Permit:
        until = now + self.provider.timeout + _LEASE_MARGIN_SECONDS
        if self.priority is Priority.CHECK:
            state.rest = Cooldown()
        if is_probe := not state.breaker.closed:
            state.breaker.start_probe(self._lease, now, until)
        if rate := self.provider.rate:
            state.pace.start(rate, self._lease, now, until)
        usage.add(1, now)
        return Permit(is_probe, state.latency.timing())

    def _hold(self, outcome: Outcome, seconds: float) -> Hold:
        """Raises `NotSent` where there is no point in waiting."""
        queue, now = self.queue, clock.monotonic()
        if seconds == inf:
            raise NotSent(outcome)
        if outcome.reason != "paced":
            if queue.give_up_at is None:
                probe = self.provider.timeout + _LEASE_MARGIN_SECONDS + _OUTAGE_POLL_SECONDS
                queue.give_up_at = now + min(max(seconds, BRIEF_OUTAGE), _LONGEST_PAUSE) + probe
                if self.priority is Priority.BATCH and seconds > BRIEF_OUTAGE:
                    log.warning("A batch needs %s. %s", self.provider.name, outcome.detail)
            if now + seconds > queue.give_up_at:
                raise NotSent(outcome)
        queue.hold = Hold(outcome, now + seconds, now + seconds)
        return queue.hold

    def _record(self, step: Callable[[ProviderState, float], None]) -> None:
        now = clock.now()

        def noting_change(state: ProviderState, _: DailyUsage) -> str | None:
            before = state.breaker.state
            step(state, now)
            return None if state.breaker.state == before else state.breaker.state

        change = self.store.update(self.provider.records, noting_change)
        if change.done():
            self._announce(change.result())
        else:
            change.add_done_callback(lambda _: self._announce(change.result()))
        self.queue.wake()

    def _announce(self, state: str | None) -> None:
        if state:
            log.warning("The circuit breaker of %s is now %s.", self.provider.name, state)
            telemetry.breaker_changed(self.provider.name, state)


def cooldown_after(failure: Failure) -> float:
    """Seconds for which nobody who shares the store should ask again."""
    # After a server error, `Retry-After` only delays the retry.
    asked_for = 0 if failure.reason == "server_error" else failure.retry_after
    return max(asked_for or 0, KEY_PAUSE_SECONDS if failure.reason in _KEY_REASONS else 0)


def outcome_of(failure: Failure) -> Outcome:
    """What a search reports of a failure."""
    pause = cooldown_after(failure)
    detail = describe(failure) + (f" {come_back_in(pause)}" if pause else "")
    return _outcome(failure.reason, detail)


def describe(failure: Failure) -> str:
    """The provider's message and our advice, as sentences."""
    sentences = (text.strip() for text in (failure.message, failure.advice))
    return " ".join(text if text[-1] in ".!?" else f"{text}." for text in sentences if text)


def come_back_in(seconds: float) -> str:
    span = f"{ceil(seconds)} s" if seconds <= 180 else f"{ceil(seconds / 60)} min"
    return f"It can be asked again in {span}."


def _outcome(reason: str, detail: str) -> Outcome:
    return Outcome(_STATUS.get(reason, "error"), reason, detail)


def _is_the_providers(failure: Failure) -> bool:
    return not isinstance(failure, OurFailure) and failure.reason not in ("bad_query", "no_search")
