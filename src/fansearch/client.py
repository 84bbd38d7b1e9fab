"""The library's public class. It checks arguments, and hands the work to the background loop."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack

import anyio

from fansearch import clock, phrasings
from fansearch.checks import whole_number
from fansearch.engine import runtime
from fansearch.engine.request import SearchRequest, make_batch, make_request
from fansearch.engine.search import Engine
from fansearch.errors import SearchUnavailable
from fansearch.live_search import LiveSearch
from fansearch.options import BatchOptions, Names, Options
from fansearch.result_stream import ResultStream
from fansearch.results import Results
from fansearch.settings import Settings

if TYPE_CHECKING:
    from fansearch.engine.status import ProviderStatus
    from fansearch.reading.evidence import Research
    from fansearch.reading.reader import Reader

T = TypeVar("T")

RESEARCH_SECONDS = 30.0
_HEAD_START_SECONDS = 0.15


class InternetSearch:
    """Asks many search providers at once, and reads what they find.

    Settings come from `overrides` (a variable's name in lower case), the environment and `.env`.
    One instance serves any number of event loops and threads, also after `close()`.
    """

    def __init__(self, settings: Settings | None = None, **overrides: Any) -> None:
        self.settings = settings.overridden(**overrides) if settings else Settings(**overrides)
        self._engine = Engine(self.settings)
        self._reader: tuple[runtime.Runtime, Reader] | None = None

    async def __aenter__(self) -> Self:
        await self.initialize()
        return self

    async def __aexit__(self, *_: object) -> None:
        with anyio.CancelScope(shield=True):
            await self.close()

    async def initialize(self) -> None:
        """Optional: starts the background loop now instead of on first use."""
        await self._call(anyio.lowlevel.checkpoint)

    async def close(self) -> None:
        """Optional: drops late requests, and closes idle connections and any browser."""
        if runtime.started():
            if self._reader:
                await self._read(lambda reader: reader.close())
            await self._call(self._engine.close)

    async def search(
        self,
        query: str,
        max_results: int = 10,
        exclude_providers: Names = None,
        **options: Unpack[Options],
    ) -> Results:
        """The best rows of all providers, with what became of each.

        A provider's failure is an outcome in the results, never an exception.

        Args:
            query: A question, keywords or an identifier, with any operators such as `site:`.
            max_results: How many rows, from 1 to 100.
            exclude_providers: Names of providers that are not to be asked.
            **options:
                `queries`: up to four further phrasings, whose rows are fused with the query's.
                `providers`: the only ones to ask.
                `vertical`: "web", "news" or "scholar".
                `include_domains`, `exclude_domains`: domains, with their subdomains.
                `recency`, `after`, `before`: bounds on the date of publication.
                `country`, `language`: the locale, as codes or names.
                `mode`: how long to wait for slow providers: "fast", "balanced" or "thorough".
                `deadline`: seconds after which the call returns with what has arrived.
                `fresh`: skip the cache.
                `explain`: add the parts of each row's score.

        Raises:
            ValueError: An argument is bad. Nothing has been sent.
        """
        request = self._request(query, max_results, exclude_providers, options)
        return await self._call(phrasings.search, self._engine, request)

    async def search_answered(
        self,
        query: str,
        max_results: int = 10,
        exclude_providers: Names = None,
        **options: Unpack[Options],
    ) -> Results:
        """As `search()`, but raises `SearchUnavailable` where the rows would prove nothing."""
        results = await self.search(query, max_results, exclude_providers, **options)
        if not results.answered:
            raise SearchUnavailable(results.failures)
        return results

    async def stream(
        self,
        query: str,
        max_results: int = 10,
        exclude_providers: Names = None,
        **options: Unpack[Options],
    ) -> AsyncGenerator[Results, None]:
        """The results so far, each time a provider ends. The last are those of `search()`."""
        with self._stream(query, max_results, exclude_providers, options) as snapshots:
            async for results in snapshots:
                yield results

    async def search_many(
        self,
        queries: Iterable[str],
        max_results: int = 10,
        exclude_providers: Names = None,
        *,
        concurrency: int = 16,
        on_result: Callable[[int, Results], None] | None = None,
        **options: Unpack[BatchOptions],
    ) -> list[Results]:
        """One `Results` per query, in order. All are checked before any is sent.

        A query waits its turn at the providers that it needs, and waits out a short outage.
        A `deadline` is each search's own. `concurrency` searches run at a time, and `on_result`
        hears of each as it ends, with its place.
        """
        done: dict[int, Results] = {}
        with self._batch(queries, max_results, exclude_providers, concurrency, options) as batch:
            async for place, results in batch:
                done[place] = results
                if on_result:
                    on_result(place, results)
        return [done[place] for place in sorted(done)]

    async def providers(self, *, check: bool = False) -> "list[ProviderStatus]":
        """Who is on and why, which hosts get queries, breakers and spend. `check` tries each."""
        from fansearch.engine.status import provider_statuses

        return await self._call(provider_statuses, self._engine, check)

    async def clear_cache(self) -> None:
        """Forgets cached answers, pages and row ids. Breakers, pacing and spend stay."""
        if self._reader:
            await self._read(lambda reader: reader.clear_cache())
        await self._call(lambda: self._engine.stores()[0].clear())

    async def extract_content(
        self,
        /,
        url: str,
        *,
        query: str | None = None,
        max_tokens: int | None = None,
        offset: int = 0,
        section: str | None = None,
        page: int | None = None,
        fresh: bool = False,
        **options: Any,
    ) -> dict[str, Any]:
        """A page or file as Markdown. One that cannot be read gives `success` false, and why.

        Args:
            url: A URL, a paper's identifier, or the id of a row that a search returned.
                A `#fragment` selects its section.
            query: With `max_tokens`, chooses the passages that answer it.
            max_tokens: The most text to give.
            offset: Where to go on, from an earlier reply's `next_offset` or `outline`.
            section: The heading or number of the only section to give.
            page: The number of the only page to give.
            fresh: Skip the cache.
            **options: `deadline` in seconds, `proxy`, and `details` for links and metadata.
        """
        options |= {"query": query, "max_tokens": max_tokens, "offset": offset, "fresh": fresh}
        options |= {"section": section, "page": page}
        return await self._read(lambda reader: reader.extract(url, **options))

    async def extract_many(self, /, urls: Iterable[str], **options: Any) -> list[dict[str, Any]]:
        """`extract_content()` for several URLs at once: one entry each, in order."""
        listed = _listed(urls)  # on the caller's thread
        return await self._read(lambda reader: reader.extract_many(listed, **options))

    async def search_and_extract(
        self, query: str, result_index: int = 0, max_results: int = 10
    ) -> dict[str, Any]:
        """Searches, and reads one of the rows."""
        results = await self.search(query, max_results)
        if not 0 <= result_index < len(results):
            error = f"There is no row {result_index}: the search found {len(results)}."
            if not results.answered:
                error = str(SearchUnavailable(results.failures))
            return {"search_results": [], "extracted_content": None, "error": error}
        url = results[result_index]["url"]
        page = await self.extract_content(results[result_index]["id"] if "#" in url else url)
        return {"search_results": results, "extracted_content": page, "target_url": url}

    async def research(
        self,
        query: str,
        *,
        urls: str | Iterable[str] | None = None,
        max_tokens: int = 4000,
        max_results: int = 10,
        exclude_providers: Names = None,
        **options: Unpack[Options],
    ) -> "Research":
        """Searches, reads the top sources meanwhile, and gives their best passages.

        With `urls` it reads those, up to 20 URLs, identifiers or ids, and searches nothing.
        The `deadline` (30 s by default) covers all of it; the search may take half.
        """
        budget = whole_number("max_tokens", max_tokens)
        request = self._request(query, max_results, exclude_providers, options)
        seconds = request.deadline if options.get("deadline") else RESEARCH_SECONDS

        def bounds() -> dict[str, Any]:
            left = request.started_at + seconds - clock.monotonic()
            return {"max_tokens": budget, "deadline": left, "fresh": request.fresh}

        async def search_and_read() -> "Research":
            search = LiveSearch(self._engine, replace(request, deadline=seconds / 2))
            try:
                if self._reader is None:  # importing it would hold up the first requests
                    await asyncio.wait([search.task], timeout=_HEAD_START_SECONDS)
                return await self._read(lambda reader: reader.research(search, **bounds()))
            finally:
                search.task.cancel()

        if urls is None:
            return await self._call(search_and_read)
        listed, typed = _listed(urls), request.query.typed
        return await self._read(lambda reader: reader.research_urls(typed, listed, **bounds()))

    async def check_quote(self, /, url_or_id: str, quote: str, **options: Any) -> dict[str, Any]:
        """Whether the source really holds the quote, with the closest passage.

        The options are `deadline`, in seconds, and `fresh`, which skips the cache.
        """
        return await self._read(lambda reader: reader.check_quote(url_or_id, quote, **options))

    def _request(
        self, query: str, max_results: int, exclude: Names, options: Options
    ) -> SearchRequest:
        return make_request(self._engine.providers, query, max_results, exclude, options)

    def _batch(
        self,
        queries: Iterable[str],
        max_results: int,
        exclude: Names,
        concurrency: int,
        options: BatchOptions,
    ) -> ResultStream[tuple[int, Results]]:
        concurrency = whole_number("concurrency", concurrency)
        requests = make_batch(self._engine.providers, queries, max_results, exclude, options)
        return ResultStream(
            self._engine.runtime.loop, partial(self._engine.batch, requests, concurrency)
        )

    def _stream(
        self, query: str, max_results: int, exclude: Names, options: Options
    ) -> ResultStream[Results]:
        request = self._request(query, max_results, exclude, options)

        async def produce(emit: Callable[[Results], None]) -> None:
            emit(await phrasings.search(self._engine, request, emit))

        return ResultStream(self._engine.runtime.loop, produce)

    async def _call(self, function: Callable[..., Awaitable[T]], *args: Any) -> T:
        return await self._engine.runtime.loop.call(function, *args)

    async def _read(self, use: "Callable[[Reader], Awaitable[T]]") -> T:
        async def with_reader(now: runtime.Runtime) -> T:
            if self._reader is None:  # importing it takes too long for any event loop to wait
                load = partial(anyio.to_thread.run_sync, import_module, "fansearch.reading.reader")
                await now.imports.run("reader", load)
            from fansearch.paper_lookup import PaperLookup
            from fansearch.reading.reader import Reader

            if self._reader is None or self._reader[0] is not now:  # as after a fork
                engine = self._engine
                self._reader = now, Reader(self.settings, engine.recall, PaperLookup(engine))
            return await use(self._reader[1])

        return await self._call(partial(with_reader, self._engine.runtime))


def _listed(urls: str | Iterable[str]) -> list[str]:
    if not isinstance(urls, Iterable):
        raise ValueError(f"urls must be a list of URLs or ids, not {urls!r:.80}.")
    return [urls] if isinstance(urls, str) else list(urls)
