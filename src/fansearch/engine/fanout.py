"""One search's calls, from the start until the wait is over."""

import asyncio
from collections.abc import Callable
from math import inf
from time import monotonic

from fansearch.engine.configured import ConfiguredProvider
from fansearch.engine.fetch import Fetch
from fansearch.engine.request import SearchRequest
from fansearch.engine.runtime import Runtime
from fansearch.engine.waiting import Phase, WaitPolicy
from fansearch.results import Outcome


class Leg:
    """One provider's part in one search. It follows a call that other searches may share."""

    def __init__(
        self, fanout: "Fanout", channel: ConfiguredProvider, call: Fetch, horizon: float
    ) -> None:
        self._fanout = fanout
        self.channel = channel
        self.call = call
        self.horizon = horizon
        self.weight, self.web = channel.weight, channel.web
        self.grounded = channel.provider.grounded
        self.phase: Phase = "working"
        self.overdue_at = inf
        self.ended_after: float | None = None
        self.held_by: Outcome | None = None  # what its request last queued for
        self._follow()
        call.listeners.add(self)

    def _follow(self) -> None:
        call, started_at = self.call, self._fanout.order.started_at
        if call.done:
            self.ended_after = monotonic() - started_at
            self.phase = "rows" if call.harvest and call.harvest.hits else "no_rows"
        else:
            self.phase, self.held_by = "queued" if call.queued else "working", call.queued
            self.overdue_at = call.overdue_at - started_at

    def changed(self) -> None:
        before = self.phase
        self._follow()
        if self.phase != before or self._fanout.has_enough or self.call.done:
            self._fanout.review(self)

    def withdraw(self) -> None:
        self.phase = "no_rows"
        self.ended_after = monotonic() - self._fanout.order.started_at
        self.call.leave(self)


class Fanout:
    def __init__(
        self, runtime: Runtime, order: SearchRequest, on_progress: Callable[["Fanout"], None] | None
    ) -> None:
        self.order = order
        self.legs: list[Leg] = []
        self.finished = False
        self.runtime = runtime
        self._on_progress = on_progress
        self._wait = WaitPolicy(order.mode, order.deadline)
        self._over: asyncio.Future[None] = asyncio.Future()
        self._timer: asyncio.TimerHandle | None = None
        self._timer_at = inf

    @property
    def has_enough(self) -> bool:
        return self._wait.enough_at < inf

    async def run(self) -> None:
        try:
            for channel in self.order.plan.asked:
                self._ask(channel)
            self.review()
            await self._over
        finally:
            self.finished = True
            if self._timer:
                self._timer.cancel()
            for leg in self.legs:
                leg.call.leave(leg)

    def _ask(self, channel: ConfiguredProvider) -> None:
        order = self.order
        try:
            call = Fetch.join(
                self.runtime, channel, order.query, fresh=order.fresh, checking=order.checking
            )
        except Exception as error:
            detail = f"Its request could not be built: {channel.redactor.text(repr(error))}"
            order.plan.skipped[channel.name] = Outcome("error", "internal", detail)
            return
        horizon = order.started_at + self._wait.horizon(channel.provider.grounded)
        self.legs.append(Leg(self, channel, call, horizon))

    def review(self, changed: Leg | None = None) -> None:
        """Decides afresh when to return. Runs whenever a leg changes, and when that time comes."""
        if self._over.done():
            return
        ended = changed is not None and changed.call.done
        if changed and (reserve := self.order.plan.reserve) and _is_absent(changed.call):
            self.order.plan.reserve = None
            self.order.plan.asked.append(reserve)
            self._ask(reserve)
        now = monotonic() - self.order.started_at
        until = self._wait.until(self.legs, now)
        if self.has_enough:
            for leg in self.legs:
                if leg.phase == "queued":
                    leg.withdraw()
        if until <= now:
            self._over.set_result(None)
            return
        if until < self._timer_at or changed is None:
            self._wake_in(until - now)
            self._timer_at = until
        if ended and self._on_progress:
            self._on_progress(self)

    def _wake_in(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        if seconds < inf:
            self._timer = asyncio.get_running_loop().call_later(max(seconds, 0.001), self.review)


def _is_absent(call: Fetch) -> bool:
    return call.setback is not None and call.setback.reason == "absent"
