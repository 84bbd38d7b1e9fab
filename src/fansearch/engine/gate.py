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

from fansearch.engine import setbacks, telemetry
from fansearch.engine.channel import Channel
from fansearch.engine.health import Health
from fansearch.engine.health.breaker import State
from fansearch.engine.health.spend import Spend
from fansearch.engine.runtime import Runtime
from fansearch.engine.setbacks import Refusal
from fansearch.providers.base import Failure
from fansearch.store.protocol import STALL_SECONDS, Store, StoreUnavailable

log = logging.getLogger("fansearch")

_POLL_SECONDS = 0.05  # another process may free a slot without telling us
_LEASE_MARGIN_SECONDS = 1.0
_LEAST_STORE_SECONDS = 0.25


def records_of(channel: Channel) -> dict[str, type]:
    return {f"health:{channel.identity}": Health, f"spend:{channel.name}": Spend}


async def store_for(runtime: Runtime, channel: Channel, time_left: float) -> Store:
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
class Pass:
    """Leave to send one request."""

    is_probe: bool
    patience: float | None
    overdue_after: float | None


class Gate:
    def __init__(self, runtime: Runtime, channel: Channel, store: Store, *, checking: bool) -> None:
        self._channel = channel
        self._checking = checking  # `providers --check` goes past a breaker or a key's pause
        self._store = store
        self._queue = runtime.queues[channel.store_url, channel.identity]
        self._records = records_of(channel)
        self._ticket = os.urandom(8).hex()

    async def enter(
        self, time_left: Callable[[], float], on_queued: Callable[[Refusal], None]
    ) -> Pass:
        """Waits for a slot, or raises `Refusal`. Nothing is reserved while it waits.

        `on_queued` is told what to report should the search return meanwhile.
        """
        queue = self._queue

        async def admitted() -> Pass | float:
            if isinstance(verdict := await self._try(), Pass):
                return verdict
            seconds, refusal = verdict
            if seconds > time_left():
                raise refusal
            queue.obstacle = refusal
            return seconds

        if not queue.front.locked() and isinstance(verdict := await admitted(), Pass):
            return verdict
        on_queued(queue.obstacle)
        async with queue.front:
            while True:
                queue.slot_freed.clear()
                if isinstance(verdict := await admitted(), Pass):
                    return verdict
                with suppress(TimeoutError):
                    async with asyncio.timeout(verdict):
                        await queue.slot_freed.wait()

    async def _try(self) -> Pass | tuple[float, Refusal]:
        verdicts: list[Any] = [None]

        def step(health: Health, spend: Spend) -> Pass | tuple[float, Refusal]:
            verdicts[0] = verdict = self._admit(health, spend, time.time())
            return verdict

        def give_back(health: Health, spend: Spend) -> None:
            if isinstance(verdicts[0], Pass):
                spend.add(-1, time.time())
                health.breaker.release(self._ticket, time.time())
                health.pace.under_way.pop(self._ticket, None)

        limited = self._channel.daily_limit is not None
        try:
            verdict = await self._store.update(self._records, step, must_share=limited)
        except StoreUnavailable:
            detail = "Its daily limit cannot be counted while the store is unusable."
            raise Refusal("skipped", "uncounted", detail) from None
        except asyncio.CancelledError:
            self._store.update(self._records, give_back)
            raise
        if isinstance(verdict, Pass) and verdict.is_probe:
            self._announce("half_open")
        return verdict

    def _admit(self, health: Health, spend: Spend, now: float) -> Pass | tuple[float, Refusal]:
        """A pass, or how long to wait for one and what to report if that is too long."""
        if obstacle := self._obstacle(health, spend, now):
            return obstacle
        until = now + self._channel.timeout + _LEASE_MARGIN_SECONDS
        if is_probe := not health.breaker.closed:
            health.breaker.start_probe(self._ticket, until)
        if self._channel.rate:
            health.pace.start(self._channel.rate, self._ticket, now, until)
        spend.add(1, now)
        return Pass(is_probe, health.latency.grant_patience(), health.latency.overdue_after)

    def _obstacle(self, health: Health, spend: Spend, now: float) -> tuple[float, Refusal] | None:
        breaker, rest, rate, never = health.breaker, health.rest, self._channel.rate, float("inf")
        if rest.until > now and not (self._checking and rest.is_key_pause):
            detail = f"{rest.detail} {setbacks.come_back_in(rest.until - now)}"
            refusal = Refusal(setbacks.status_of(rest.reason), rest.reason, detail)
            return never if rest.is_key_pause else rest.until - now, refusal
        if not breaker.allows(now) and not self._checking:
            detail = (
                f"It failed {breaker.failures} times in a row, last with: {breaker.last_failure}"
                f" {setbacks.come_back_in(breaker.retry_at - now)}"
            )
            return never, Refusal("circuit_open", "breaker", detail)
        if (limit := self._channel.daily_limit) is not None and spend.today(now) >= limit:
            detail = f"Its {limit} requests for today (UTC) are spent; see FANSEARCH_DAILY_LIMITS."
            return never, Refusal("over_budget", "daily_limit", detail)
        if rate and ((delay := health.pace.delay(rate, now)) or health.pace.is_full(rate, now)):
            return delay or _POLL_SECONDS, _paced(delay)
        return None

    def succeeded(self, seconds: float) -> None:
        def step(health: Health, now: float) -> None:
            health.breaker.succeed()
            health.latency.observe(seconds)
            if self._checking:
                health.rest.end_key_pause()

        self._leave(step)

    def failed(self, failure: Failure) -> None:
        """One request failed. Only `conclude` counts it, so that a retry is not a second one."""

        def step(health: Health, now: float) -> None:
            if seconds := setbacks.rest_after(failure):
                health.rest.extend(now, seconds, failure.reason, setbacks.describe(failure))

        self._leave(step)

    def dropped(self) -> None:
        def step(health: Health, now: float) -> None:
            health.latency.unheard += 1

        self._leave(step)

    def conclude(self, failure: Failure | None) -> None:
        """The call ended without an answer."""
        settings = self._channel.settings
        threshold = settings.fansearch_breaker_threshold
        recovery = settings.fansearch_breaker_recovery_seconds

        def step(health: Health, now: float) -> None:
            if failure and setbacks.counts_against_provider(failure):
                health.breaker.fail(
                    self._ticket, setbacks.describe(failure), now, threshold, recovery
                )
            else:
                health.breaker.release(self._ticket, now)

        self._record(step)

    def _leave(self, step: Callable[[Health, float], None]) -> None:
        def free_slot(health: Health, now: float) -> None:
            if self._channel.rate:
                health.pace.finish(self._channel.rate, self._ticket, now)
            step(health, now)

        self._record(free_slot)
        self._queue.slot_freed.set()

    def _record(self, step: Callable[[Health, float], None]) -> None:
        def noting_change(health: Health, _: Spend) -> State | None:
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


def _paced(seconds: float) -> Refusal:
    detail = "Not sent: the search could not wait for a free slot within its rate limit."
    return Refusal(
        "rate_limited", "paced", f"{detail} {setbacks.come_back_in(seconds)}" if seconds else detail
    )
