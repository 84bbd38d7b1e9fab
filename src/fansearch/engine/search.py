"""One search: ask every provider at once, wait, rank, remember. Runs on the background loop."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import inf

import anyio

from fansearch import clock
from fansearch.engine import cache, runtime, telemetry
from fansearch.engine.configured import ConfiguredProvider, EnabledProviders, store_url
from fansearch.engine.fetch import Fetch, Progress, ProviderResult
from fansearch.engine.request import SearchRequest
from fansearch.engine.results import build_results
from fansearch.engine.state import DailyUsage, ProviderState
from fansearch.engine.waiting import WaitPolicy
from fansearch.extras import require
from fansearch.results import Outcome, Results
from fansearch.settings import Settings
from fansearch.single_flight import Flight
from fansearch.store.protocol import Store

OnProgress = Callable[[Results], None] | None
Report = Callable[[list[ProviderResult]], Results]

_FLUSH_SECONDS = 0.1


class Engine:
    """The providers of one set of settings, and the searches made with them."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.providers = EnabledProviders(settings)
        self._store_url = store_url(settings)
        if settings.fansearch_sender == "aiohttp":
            require("fast", "aiohttp", needed_by="FANSEARCH_SENDER=aiohttp")
        if not self._store_url.startswith(("memory", "sqlite")):
            require("redis", "redis", needed_by="FANSEARCH_STORE")

    @property
    def runtime(self) -> runtime.Runtime:
        return runtime.current(fast=self.settings.fansearch_sender == "aiohttp")

    def stores(self) -> tuple[Store, Store]:
        """Its own store, and this process's memory. Using them keeps its connections open."""
        self.runtime.users[id(self.settings)] = self.settings
        return self.runtime.store(self._store_url), self.runtime.store("memory")

    async def search(self, request: SearchRequest, on_progress: OnProgress = None) -> Results:
        """`on_progress` gets the results so far, each time a provider ends before the last."""
        store, memory = self.stores()
        if (citation := request.query.citation) and citation.row_id:
            citation = citation.of_row(await self.recall(citation.row_id))
            request = request.narrowed(replace(request.query, citation=citation))
        fan_out = FanOut(self.runtime, request, partial(self._report, request, store, memory))
        results = await fan_out.run(on_progress)
        await store.flush(min(_FLUSH_SECONDS, request.time_left()))
        seconds = clock.monotonic() - request.started_at
        with_text = self.settings.fansearch_trace_queries
        telemetry.searched(request.query, results, seconds, with_text=with_text)
        return results

    def _report(
        self, request: SearchRequest, store: Store, memory: Store, found: list[ProviderResult]
    ) -> Results:
        results = build_results(request, found, self.providers, store)
        cache.remember_ids(store, memory, results)
        return results

    async def batch(
        self,
        requests: Sequence[SearchRequest],
        concurrency: int,
        emit: Callable[[tuple[int, Results]], None],
    ) -> None:
        """Emits each search's results as it ends, with its place among the requests."""
        waiting, backlog = enumerate(requests), len(requests) > concurrency

        async def work() -> None:
            for place, request in waiting:
                request = replace(request, started_at=clock.monotonic(), has_backlog=backlog)
                emit((place, await self.search(request)))

        async with anyio.create_task_group() as group:
            for _ in range(min(concurrency, len(requests))):
                group.start_soon(work)

    async def recall(self, row_id: str) -> dict[str, str] | None:
        return await cache.recall_id(*self.stores(), row_id)

    async def close(self) -> None:
        """Drops this instance's requests that no search waits for, and its idle connections."""
        await self.runtime.fetches.close(
            lambda it: it.progress.result.provider.settings is self.settings and not it.waiting
        )
        self.runtime.users.pop(id(self.settings), None)
        await self.runtime.close_unused()


class FanOut:
    """One search's fetches, from their start until the wait is over."""

    def __init__(self, shared: runtime.Runtime, request: SearchRequest, report: Report) -> None:
        self._runtime = shared
        self._request = request
        self._report = report
        self._policy = WaitPolicy(request)
        self._changed = asyncio.Event()
        self._pending: list[Flight[ProviderResult]] = []
        self._ended: dict[str, ProviderResult] = {}
        self._reserves_asked: set[str] = set()

    async def run(self, on_progress: OnProgress) -> Results:
        """Reports on each provider, whether it ended or the search stopped waiting for it."""
        try:
            for provider in self._request.providers:
                self._ask(provider, self._policy.cap(provider))
            while True:
                self._changed.clear()
                self._take_returned(on_progress)
                if (seconds := self._time_worth_waiting()) <= 0:
                    break
                await clock.wait(self._changed, seconds)
            for flight in list(self._pending):
                self._end(flight)
            return self._report(list(self._ended.values()))
        finally:
            for flight in self._pending:
                self._leave(flight)

    def _take_returned(self, on_progress: OnProgress) -> None:
        for flight in [it for it in self._pending if it.task.done()]:
            self._end(flight)
            if on_progress and self._pending:
                on_progress(self._report(self._so_far()))

    def _ask(self, provider: ConfiguredProvider, cap: float) -> None:
        """Joins an identical fetch that is under way, or starts one."""
        request, query, fetches = self._request, self._request.query, self._runtime.fetches
        try:
            http = provider.api.request(query)
        except Exception as error:
            detail = f"Its request could not be built: {provider.redactor.text(repr(error))}"
            outcome = Outcome("error", "internal", detail)
            self._ended[provider.name] = ProviderResult(provider, error=outcome)
            return
        page = cache.page_key(provider, query, http)
        asked = query if query.citation else query.filters  # which the first request may not show
        key = (page, asked, query.depth, request.fresh, request.priority, provider.fetch_key)
        if (flight := fetches.join(key)) is None:
            progress = Progress(ProviderResult(provider))
            fetch = Fetch(self._runtime, request, progress)
            flight = fetches.start(key, fetch.run(http, page), progress)
        flight.progress.watchers[self._changed] = (request.started_at + request.deadline, cap)
        self._pending.append(flight)

    def _end(self, flight: Flight[ProviderResult]) -> None:
        """Takes a fetch's value, or what it has so far."""
        returned = flight.task.done() and not flight.task.cancelled()
        result = flight.task.result() if returned else self._unfinished(flight.progress)
        self._pending.remove(flight)
        self._leave(flight)
        self._ended[result.provider.name] = result
        self._policy.hear(result, clock.monotonic())
        for provider in list(self._reserves()) if returned and not result.hits else ():
            if provider.name not in self._reserves_asked:
                self._reserves_asked.add(provider.name)
                self._ended.pop(provider.name, None)
                self._ask(provider, inf)

    def _leave(self, flight: Flight[ProviderResult]) -> None:
        del flight.progress.watchers[self._changed]
        self._runtime.fetches.leave(flight, cancel=not flight.progress.on_wire)

    def _reserves(self) -> Iterator[ConfiguredProvider]:
        """Those to ask after all, as the web providers that were asked first gave nothing."""
        web_pending = any(it.progress.result.provider.web for it in self._pending)
        for result in self._ended.values():
            reason = result.error and result.error.reason
            if reason == "absent" and self._request.fallback:
                yield self._request.fallback
            elif reason == "too_slow" and self._policy.lacks_the_web and not web_pending:
                yield result.provider

    def _time_worth_waiting(self) -> float:
        """Also leaves the queues in which this search no longer needs a place."""
        now, pending = clock.monotonic(), list(self._pending)
        limits = self._policy.limits([it.progress for it in pending], now)
        for flight, limit in zip(pending, limits, strict=True):
            if flight.progress.hold and limit <= now and self._policy.enough_at < inf:
                self._end(flight)
        return max(limits, default=now) - now

    def _so_far(self) -> list[ProviderResult]:
        working = Outcome("late", "pending", "It is still working.")
        pending = (it.progress.result.provider for it in self._pending)
        return [*self._ended.values(), *(ProviderResult(it, error=working) for it in pending)]

    def _unfinished(self, progress: Progress) -> ProviderResult:
        """The pages so far, and why the search does without the rest."""
        result, provider = progress.result, progress.result.provider
        held = progress.hold and progress.hold.outcome
        if result.error:
            why = result.error
        elif self._policy.does_not_need(provider) and (not held or held.reason == "paced"):
            why = Outcome("late", "not_needed", "The web had answered, and no paper was asked for.")
        elif held:
            why = held
        elif self._request.time_left() <= 0:
            why = Outcome("late", "deadline", "It was still working at the deadline.")
        else:
            why = Outcome("late", "slow", 'It was still working; mode "thorough" waits for it.')
            if progress.on_wire and self._request.mode == "balanced":
                progress.missed = True
                self._runtime.store(provider.store_url).update(provider.records, _note_missed)
        return replace(result, pages=dict(result.pages), error=why)


def _note_missed(state: ProviderState, _: DailyUsage) -> None:
    state.latency.missed = True
