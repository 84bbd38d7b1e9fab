"""One call's dealings with the store: may it send, and what came of it.

Each step is atomic, so breaker, rest, budget and pace hold across all who share the store.
"""

from __future__ import annotations  # or the steps' annotations are built for every request

import asyncio
import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from fansearch.engine import errors, telemetry
from fansearch.engine.configured import ConfiguredProvider
from fansearch.engine.errors import NotSent
from fansearch.engine.runtime import Runtime
from fansearch.engine.state import DailyUsage, ProviderState, State
from fansearch.providers.base import Failure
from fansearch.store.protocol import STALL_SECONDS, Store, StoreUnavailable

log = logging.getLogger("fansearch")

_POLL_SECONDS = 0.05  # another process may free a slot without telling us
_LEASE_MARGIN_SECONDS = 1.0
_LEAST_STORE_SECONDS = 0.25


def records_of(channel: ConfiguredProvider) -> dict[str, type]:
    return {f"health:{channel.identity}": ProviderState, f"spend:{channel.name}": DailyUsage}


async def store_for(runtime: Runtime, channel: ConfiguredProvider, time_left: float) -> Store:
    """The channel's store, or memory where finding out that it hangs would cost the search.

    A daily limit, or a rate of one request at a time, is never kept from memory for haste.
    """
    store = runtime.store(channel.store_url)
    strict = channel.daily_limit is not None or (channel.rate and channel.rate.requests == 1)
    if strict or time_left >= 2 * STALL_SECONDS:
        return store
    reply = store.update(records_of(channel), lambda *_: None)
    if not reply.done():
        await asyncio.wait([reply], timeout=max(_LEAST_STORE_SECONDS, time_left / 3))
    return store if reply.done() else runtime.store("memory")


@dataclass(slots=True)
class Permit:
    """Leave to send one request."""

    is_probe: bool
    patience: float | None
    overdue_after: float | None


class Admission:
    def __init__(
        self, runtime: Runtime, channel: ConfiguredProvider, store: Store, *, checking: bool
    ) -> None:
        self._channel = channel
        self._checking = checking  # `providers --check` goes past a breaker or a key's pause
        self._store = store
        self._queue = runtime.queues[channel.store_url, channel.identity]
        self._records = records_of(channel)
        self._ticket = os.urandom(8).hex()

    async def enter(
        self, time_left: Callable[[], float], on_queued: Callable[[NotSent], None]
    ) -> Permit:
        """Waits for a slot, or raises `NotSent`. Nothing is reserved while it waits.

        `on_queued` is told what to report should the search return meanwhile.
        """
        queue = self._queue

        async def admitted() -> Permit | float:
            if isinstance(verdict := await self._try(), Permit):
                return verdict
            seconds, refusal = verdict
            if seconds > time_left():
                raise refusal
            queue.obstacle = refusal
            return seconds

        if not queue.front.locked() and isinstance(verdict := await admitted(), Permit):
            return verdict
        on_queued(queue.obstacle)
        async with queue.front:
            while True:
                queue.slot_freed.clear()
                if isinstance(verdict := await admitted(), Permit):
                    return verdict
                with suppress(TimeoutError):
                    async with asyncio.timeout(verdict):
                        await queue.slot_freed.wait()

    async def _try(self) -> Permit | tuple[float, NotSent]:
        verdicts: list[Any] = [None]

        def step(health: ProviderState, spend: DailyUsage) -> Permit | tuple[float, NotSent]:
            verdicts[0] = verdict = self._admit(health, spend, time.time())
            return verdict

        def give_back(health: ProviderState, spend: DailyUsage) -> None:
            if isinstance(verdicts[0], Permit):
                spend.add(-1, time.time())
                health.breaker.release(self._ticket, time.time())
                health.pace.under_way.pop(self._ticket, None)

        limited = self._channel.daily_limit is not None
        try:
            verdict = await self._store.update(self._records, step, must_share=limited)
        except StoreUnavailable:
            detail = "Its daily limit cannot be counted while the store is unusable."
            raise NotSent("skipped", "uncounted", detail) from None
        except asyncio.CancelledError:
            self._store.update(self._records, give_back)
            raise
        if isinstance(verdict, Permit) and verdict.is_probe:
            self._announce("half_open")
        return verdict

    def _admit(
        self, health: ProviderState, spend: DailyUsage, now: float
    ) -> Permit | tuple[float, NotSent]:
        """A pass, or how long to wait for one and what to report if that is too long."""
        if obstacle := self._obstacle(health, spend, now):
            return obstacle
        until = now + self._channel.timeout + _LEASE_MARGIN_SECONDS
        if is_probe := not health.breaker.closed:
            health.breaker.start_probe(self._ticket, until)
        if self._channel.rate:
            health.pace.start(self._channel.rate, self._ticket, now, until)
        spend.add(1, now)
        return Permit(is_probe, health.latency.grant_patience(), health.latency.overdue_after)

    def _obstacle(
        self, health: ProviderState, spend: DailyUsage, now: float
    ) -> tuple[float, NotSent] | None:
        breaker, rest, rate, never = health.breaker, health.rest, self._channel.rate, float("inf")
        if rest.until > now and not (self._checking and rest.is_key_pause):
            detail = f"{rest.detail} {errors.come_back_in(rest.until - now)}"
            refusal = NotSent(errors.status_of(rest.reason), rest.reason, detail)
            return never if rest.is_key_pause else rest.until - now, refusal
        if not breaker.allows(now) and not self._checking:
            detail = (
                f"It failed {breaker.failures} times in a row, last with: {breaker.last_failure}"
                f" {errors.come_back_in(breaker.retry_at - now)}"
            )
            return never, NotSent("circuit_open", "breaker", detail)
        if (limit := self._channel.daily_limit) is not None and spend.today(now) >= limit:
            detail = f"Its {limit} requests for today (UTC) are spent; see FANSEARCH_DAILY_LIMITS."
            return never, NotSent("over_budget", "daily_limit", detail)
        if rate and ((delay := health.pace.delay(rate, now)) or health.pace.is_full(rate, now)):
            return delay or _POLL_SECONDS, _paced(delay)
        return None

    def succeeded(self, seconds: float) -> None:
        def step(health: ProviderState, now: float) -> None:
            health.breaker.succeed()
            health.latency.observe(seconds)
            if self._checking:
                health.rest.end_key_pause()

        self._leave(step)

    def failed(self, failure: Failure) -> None:
        """One request failed. Only `conclude` counts it, so that a retry is not a second one."""

        def step(health: ProviderState, now: float) -> None:
            if seconds := errors.rest_after(failure):
                health.rest.extend(now, seconds, failure.reason, errors.describe(failure))

        self._leave(step)

    def dropped(self) -> None:
        def step(health: ProviderState, now: float) -> None:
            health.latency.unheard += 1

        self._leave(step)

    def conclude(self, failure: Failure | None) -> None:
        """The call ended without an answer."""
        settings = self._channel.settings
        threshold = settings.fansearch_breaker_threshold
        recovery = settings.fansearch_breaker_recovery_seconds

        def step(health: ProviderState, now: float) -> None:
            if failure and errors.counts_against_provider(failure):
                health.breaker.fail(
                    self._ticket, errors.describe(failure), now, threshold, recovery
                )
            else:
                health.breaker.release(self._ticket, now)

        self._record(step)

    def _leave(self, step: Callable[[ProviderState, float], None]) -> None:
        def free_slot(health: ProviderState, now: float) -> None:
            if self._channel.rate:
                health.pace.finish(self._channel.rate, self._ticket, now)
            step(health, now)

        self._record(free_slot)
        self._queue.slot_freed.set()

    def _record(self, step: Callable[[ProviderState, float], None]) -> None:
        def noting_change(health: ProviderState, _: DailyUsage) -> State | None:
            before = health.breaker.state
            step(health, time.time())
            return None if health.breaker.state == before else health.breaker.state

        change = self._store.update(self._records, noting_change)
        if change.done():
            self._announce(change.result())
        else:
            change.add_done_callback(lambda _: self._announce(change.result()))

    def _announce(self, state: State | None) -> None:
        if state:
            log.warning("The circuit breaker of %s is now %s.", self._channel.name, state)
            telemetry.breaker_changed(self._channel.name, state)


def _paced(seconds: float) -> NotSent:
    detail = "Not sent: the search could not wait for a free slot within its rate limit."
    return NotSent(
        "rate_limited", "paced", f"{detail} {errors.come_back_in(seconds)}" if seconds else detail
    )
