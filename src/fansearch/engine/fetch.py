"""Getting one provider's answer to one query: cache, gate, request, retry, further pages.

A call belongs to no one search. Identical searches join it, and once they have all returned it
sends nothing new, but a request already sent runs on, to feed the breaker and the cache.
"""

import asyncio
import logging
from collections.abc import Hashable
from contextvars import Context
from math import inf
from time import monotonic
from typing import Protocol

from fansearch.engine import cache, errors
from fansearch.engine.admission import Admission, Permit, store_for
from fansearch.engine.cache import ProviderResult
from fansearch.engine.configured import ConfiguredProvider
from fansearch.engine.errors import NotSent
from fansearch.engine.health_check import greet
from fansearch.engine.runtime import Runtime
from fansearch.engine.send import exchange, resolved, timed_out
from fansearch.http.sender import Sender
from fansearch.providers.base import Failure, Page
from fansearch.query.model import Query
from fansearch.results import Outcome

log = logging.getLogger("fansearch")

MAX_REQUESTS = 4  # three pages, and a plainer query
MAX_LINKS = 40
_OVERDUE_WITHOUT_HISTORY = {False: 2.5, True: 12.0}  # seconds, by whether it is a grounded model


class Listener(Protocol):
    horizon: float  # the moment after which it no longer listens

    def changed(self) -> None: ...


class Fetch:
    def __init__(
        self,
        runtime: Runtime,
        channel: ConfiguredProvider,
        query: Query,
        cache_key: str,
        key: Hashable,
    ) -> None:
        self.channel = channel
        self.harvest: ProviderResult | None = None
        self.setback: Outcome | None = None
        self.queued: Outcome | None = None  # why it has to wait, while it does
        self.cached = self.done = False
        self.overdue_at = inf
        self.listeners: set[Listener] = set()
        self._runtime = runtime
        self._query = query
        self._cache_key = cache_key
        self._key = key
        self._on_wire = False
        self._timeout_at = inf
        self._failure: Failure | None = None  # what the breaker is told, unless a retry succeeds
        self._task: asyncio.Task[None]
        self._sender: Sender

    @classmethod
    def join(
        cls,
        runtime: Runtime,
        channel: ConfiguredProvider,
        query: Query,
        *,
        fresh: bool,
        checking: bool,
    ) -> "Fetch":
        cache_key = cache.cache_key(channel, query)
        key = (cache_key, query.depth, fresh, checking, channel.manner)
        if (call := runtime.calls.get(key)) is None:
            call = runtime.calls[key] = cls(runtime, channel, query, cache_key, key)
            call._task = asyncio.create_task(call._run(fresh, checking), context=Context())
        return call

    def leave(self, listener: Listener) -> None:
        self.listeners.discard(listener)
        if not (self.listeners or self._on_wire or self.done):
            self.drop()

    def drop(self) -> asyncio.Task[None]:
        self.setback = self.setback or self.queued
        self._unlist()
        self._task.cancel()
        return self._task

    def _unlist(self) -> None:
        if self._runtime.calls.get(self._key) is self:
            del self._runtime.calls[self._key]

    def _tell(self) -> None:
        for listener in tuple(self.listeners):
            listener.changed()

    async def _run(self, fresh: bool, checking: bool) -> None:
        lifetime = cache.lifetime(self.channel, self._query)
        try:
            store = await store_for(self._runtime, self.channel, self._time_left())
            if lifetime and not fresh:
                self.harvest = await cache.look_up(store, self._cache_key, self._query, lifetime)
                self.cached = self.harvest is not None
            if not self.cached:
                gate = Admission(self._runtime, self.channel, store, checking=checking)
                harvest = await self._gather(gate)
                if lifetime and harvest.is_conclusive:
                    cache.keep(store, self._cache_key, harvest, lifetime)
        except Failure:
            pass  # already noted
        except NotSent as refusal:
            self.setback = self.setback or refusal.outcome
        except Exception as error:
            problem = self.channel.redactor.text(repr(error))
            self.setback = Outcome("error", "internal", f"A fault in fansearch: {problem}")
        finally:
            self.done = True
            del self._task, self._failure  # their tracebacks lead back here
            self._unlist()
            self._tell()

    async def _gather(self, gate: Admission) -> ProviderResult:
        provider, harvest = self.channel.provider, ProviderResult(self._query.depth)
        self._sender = self._runtime.sender(self.channel.settings)  # its import takes no slot
        if provider.greetings():
            self._on_wire = True
            await greet(self._runtime, self.channel)
            self._on_wire = False
        query = self._query
        for _ in range(MAX_REQUESTS):
            page = await self._ask(gate, query)
            harvest.hits += page.hits
            harvest.partial = harvest.partial or page.partial
            harvest.caveat = harvest.caveat or page.caveat
            harvest.newest_first, harvest.answer = page.newest_first, page.answer
            if query.second_try:
                harvest.applied = sorted(provider.applies(query))
            if page.hits or page.next is None:
                self.harvest = harvest  # a search that cannot wait for more takes this much
            if page.next is None:
                break
            query = page.next
        if provider.grounded and self.channel.settings.fansearch_resolve_links and self.listeners:
            await self._resolve_links(harvest)
        return harvest

    async def _ask(self, gate: Admission, query: Query) -> Page:
        """One page, retried once. The pair counts once toward the breaker."""
        admitted = await self._enter(gate)
        try:
            try:
                return await self._send(gate, admitted, query)
            except Failure as failure:
                delay = errors.retry_delay(failure)
                if admitted.is_probe or delay is None or delay >= self._time_left():
                    raise
            self.overdue_at += delay
            await asyncio.sleep(delay)
            return await self._send(gate, await self._enter(gate), query)
        except BaseException:
            gate.conclude(self._failure)
            raise

    async def _enter(self, gate: Admission) -> Permit:
        if not self.listeners:
            raise NotSent("late", "unwanted", "Every search that wanted it has returned.")
        queue_until = monotonic() + self.channel.timeout
        return await gate.enter(
            lambda: min(self._time_left(), queue_until - monotonic()), self._note_queued
        )

    def _note_queued(self, obstacle: NotSent) -> None:
        self.queued = obstacle.outcome
        self._tell()

    def _time_left(self) -> float:
        listened_until = max((listener.horizon for listener in self.listeners), default=0.0)
        return min(listened_until, self._timeout_at) - monotonic()

    async def _send(self, gate: Admission, admitted: Permit, query: Query) -> Page:
        sent_at = monotonic()
        self._timeout_at = min(self._timeout_at, sent_at + self.channel.timeout)
        self.queued, self._on_wire = None, True
        self.overdue_at = sent_at + (admitted.patience or inf)
        self._tell()
        try:
            page = await exchange(self._sender, self.channel, query, self._timeout_at - sent_at)
        except Failure as failure:
            log.debug("%s failed (%s): %s", self.channel.name, failure.reason, failure.message)
            gate.failed(failure)
            self._note(failure)
            raise
        except asyncio.CancelledError:
            gate.dropped()
            usual = _OVERDUE_WITHOUT_HISTORY[self.channel.provider.grounded]
            if (waited := monotonic() - sent_at) >= 0.95 * (admitted.overdue_after or usual):
                self._note(timed_out(waited))  # or no short-lived process could open a breaker
            raise
        finally:
            self._on_wire = False
        gate.succeeded(monotonic() - sent_at)
        self.setback = self._failure = None
        return page

    def _note(self, failure: Failure) -> None:
        self._failure, self.setback = failure, errors.outcome_of(failure)

    async def _resolve_links(self, harvest: ProviderResult) -> None:
        hits = harvest.hits

        async def resolve(place: int) -> None:
            hits[place] = await resolved(self._sender, self.channel, hits[place])

        self.overdue_at = inf
        async with asyncio.TaskGroup() as group:
            for place, hit in enumerate(hits[:MAX_LINKS]):
                if hit.unresolved and self.channel.provider.may_resolve(hit.url):
                    group.create_task(resolve(place))
