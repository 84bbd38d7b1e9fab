"""One provider's answer to one query: cache, admit, send, retry, and further pages."""

import asyncio
import logging
import random
from dataclasses import dataclass, field
from math import inf

import anyio

from fansearch import clock
from fansearch.engine import cache
from fansearch.engine.admission import Admission, Hold, NotSent, outcome_of
from fansearch.engine.cache import StoredPage
from fansearch.engine.configured import ConfiguredProvider
from fansearch.engine.request import Priority, SearchRequest
from fansearch.engine.runtime import Runtime
from fansearch.engine.send import resolved, send
from fansearch.engine.state import Timing
from fansearch.hit import Hit
from fansearch.http.messages import Request
from fansearch.providers.base import Failure
from fansearch.query.model import Query
from fansearch.results import Outcome

log = logging.getLogger("fansearch")

MAX_REQUESTS = 4  # three pages, and a plainer query
MAX_LINKS = 40
_BACKOFF_SECONDS = {"unreachable": 0.05, "server_error": 0.2, "rate_limit": 0.7}
_BATCH_BACKOFF_SECONDS = (0.4, 0.8, 1.6, 3.2)  # further retries, which outlast a blip
_LONGEST_RETRY_DELAY = 10
_NO_TIMING = Timing()


@dataclass(slots=True)
class ProviderResult:
    """What a provider gave, and why the rest is missing, if any is."""

    provider: ConfiguredProvider
    pages: dict[str, StoredPage] = field(default_factory=dict)  # by cache key
    error: Outcome | None = None
    cached: bool = True  # until a request is sent
    ended_at: float = inf

    @property
    def hits(self) -> list[Hit]:
        return [hit for page in self.pages.values() for hit in page.hits]


@dataclass(slots=True)
class Progress:
    """A fetch under way, as the searches that wait for it see it."""

    result: ProviderResult  # so far
    hold: Hold | None = None
    on_wire: bool = False
    sent_at: float = inf
    timing: Timing = _NO_TIMING
    missed: bool = False  # a search has found its request too slow
    # Each search's event, with its deadline and the most that it waits for one request.
    watchers: dict[asyncio.Event, tuple[float, float]] = field(default_factory=dict)

    def show(self, hold: Hold | None) -> None:
        """Sets why the fetch waits, if it does, and wakes its searches."""
        self.hold = hold
        for changed in self.watchers:
            changed.set()

    def time_left(self) -> float:
        """The longest that any of its searches could wait for an answer."""
        now = clock.monotonic()
        return max((min(end - now, cap) for end, cap in self.watchers.values()), default=0.0)


class Fetch:
    """It belongs to no one search. Once all have left it sends nothing new, but a request
    that is already sent runs on, to feed the breaker and the cache.
    """

    def __init__(self, runtime: Runtime, request: SearchRequest, progress: Progress) -> None:
        self._runtime = runtime
        self._request = request
        self._progress = progress
        self._provider = progress.result.provider
        self._budget = self._provider.timeout  # seconds on the wire, for all its requests
        self._is_probe = False

    async def run(self, first: Request, key: str) -> ProviderResult:
        """Never raises: a failure is the result's `error`."""
        result = self._progress.result
        try:
            await self._fetch_pages(first, key)
        except Failure as failure:
            result.error = outcome_of(failure.with_traceback(None))  # or it is in a cycle
        except NotSent as not_sent:
            result.error = result.error or not_sent.outcome
        except Exception as error:
            problem = self._provider.redactor.text(repr(error))
            result.error = Outcome("error", "internal", f"A fault in fansearch: {problem}")
        finally:
            result.ended_at = clock.monotonic()
            self._progress.show(None)
        return result

    async def _fetch_pages(self, http: Request, key: str) -> None:
        provider, progress, query = self._provider, self._progress, self._request.query
        store = await self._runtime.responsive_store(provider, progress.time_left())
        queue, priority = self._runtime.queues[provider.queue_key], self._request.priority
        admission = Admission(provider, store, queue, priority, progress)
        lifetime = cache.lifetime(provider, query)
        for _ in range(MAX_REQUESTS):
            page = None
            if lifetime and not self._request.fresh:
                page = await cache.load_page(store, key, query, lifetime)
            if page is None:
                page = await self._send_with_retries(admission, http, query)
                cache.save_page(store, key, page, lifetime)
            progress.result.pages[key] = page
            if (
                provider.grounded
                and provider.settings.fansearch_resolve_links
                and progress.watchers
            ):
                await self._resolve_links(page.hits)
            if not (progress.watchers and (following := page.next_query(query))):
                break
            query, http = following, provider.api.request(following)
            key = cache.page_key(provider, query, http)

    async def _send_with_retries(
        self, admission: Admission, http: Request, query: Query
    ) -> StoredPage:
        """However often it is tried, it counts once toward the breaker."""
        progress, failure, retries = self._progress, None, 0
        try:
            while True:
                try:
                    return await self._send(admission, http, query)
                except Failure as error:
                    log.debug("%s failed (%s): %s", self._provider.name, error.reason, error)
                    failure = error.with_traceback(None)  # whose frames would keep the body
                    progress.result.error = outcome = outcome_of(failure)
                    delay = _retry_delay(error, retries, self._request.priority)
                    if delay is None or self._is_probe or not progress.watchers:
                        raise
                then = clock.monotonic() + delay
                progress.show(Hold(outcome, then, then, is_retry=not retries))
                await asyncio.sleep(delay)
                retries += 1
        except BaseException as error:
            dropped = isinstance(error, asyncio.CancelledError)
            # A later page gets only what the earlier ones left of the timeout.
            hurried = failure and failure.reason == "timeout" and not progress.result.cached
            admission.conclude(None if hurried else failure, unheard=dropped and progress.missed)
            raise

    async def _send(self, admission: Admission, http: Request, query: Query) -> StoredPage:
        provider, progress = self._provider, self._progress
        sender = self._runtime.sender(provider.settings)  # first, so that its import takes no slot
        if provider.api.health_checks():
            await self._runtime.check_health(provider)
        async with admission as permit:
            progress.sent_at, progress.on_wire = clock.monotonic(), True
            progress.timing, self._is_probe = permit.timing, permit.is_probe
            progress.show(None)
            try:
                page = await send(sender, provider, http, query, self._budget)
            finally:
                progress.on_wire = False
                self._budget -= clock.monotonic() - progress.sent_at
        progress.result.cached, progress.result.error = False, None
        return StoredPage.of(page, provider, query)

    async def _resolve_links(self, hits: list[Hit]) -> None:
        provider, sender = self._provider, self._runtime.sender(self._provider.settings)

        async def resolve(place: int) -> None:
            hits[place] = await resolved(sender, provider, hits[place])

        self._progress.timing = _NO_TIMING  # it has answered, so it is not overdue
        async with anyio.create_task_group() as group:
            for place, hit in enumerate(hits[:MAX_LINKS]):
                if hit.unresolved and provider.api.may_resolve(hit.url):
                    group.start_soon(resolve, place)


def _retry_delay(failure: Failure, retries: int, priority: Priority) -> float | None:
    """Seconds before the next try; None where there is none."""
    if failure.reason not in _BACKOFF_SECONDS:
        return None
    delays = (_BACKOFF_SECONDS[failure.reason], *_BATCH_BACKOFF_SECONDS)
    if retries >= (len(delays) if priority is Priority.BATCH else 1):
        return None
    if failure.reason == "rate_limit" and failure.retry_after:
        return 0.0  # admission waits for the cooldown
    delay = failure.retry_after or delays[retries] * random.uniform(0.75, 1.25)
    return delay if delay <= _LONGEST_RETRY_DELAY else None
