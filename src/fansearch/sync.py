"""`InternetSearch` without `await`. It also works where an event loop is already running."""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, Unpack

from fansearch.client import InternetSearch
from fansearch.options import BatchOptions, Names, Options
from fansearch.results import Results
from fansearch.settings import Settings

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[InternetSearch, P], Awaitable[T]],
) -> "Callable[Concatenate[SyncInternetSearch, P], T]":
    @wraps(method, assigned=("__name__", "__doc__"))
    def run(self: "SyncInternetSearch", /, *args: P.args, **kwargs: P.kwargs) -> T:
        named = {name: _drained(value) for name, value in kwargs.items()}
        call = partial(method, self._client, *map(_drained, args), **named)
        return self._client._engine.runtime.loop.block(call)

    return run


def _drained(argument: Any) -> Any:
    """A generator runs on the caller's thread, as it may block or search."""
    return list(argument) if isinstance(argument, Iterator) else argument


class SyncInternetSearch:
    """`InternetSearch`, whose calls block until they are done."""

    def __init__(self, settings: Settings | None = None, **overrides: Any) -> None:
        self._client = InternetSearch(settings, **overrides)
        self.settings = self._client.settings

    def __enter__(self) -> Self:
        self.initialize()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    initialize = _blocking(InternetSearch.initialize)
    close = _blocking(InternetSearch.close)
    search = _blocking(InternetSearch.search)
    search_answered = _blocking(InternetSearch.search_answered)
    providers = _blocking(InternetSearch.providers)
    clear_cache = _blocking(InternetSearch.clear_cache)
    extract_content = _blocking(InternetSearch.extract_content)
    extract_many = _blocking(InternetSearch.extract_many)
    search_and_extract = _blocking(InternetSearch.search_and_extract)
    research = _blocking(InternetSearch.research)
    check_quote = _blocking(InternetSearch.check_quote)

    def stream(
        self,
        query: str,
        max_results: int = 10,
        exclude_providers: Names = None,
        **options: Unpack[Options],
    ) -> Iterator[Results]:
        """The results so far, each time a provider ends. The last are those of `search()`."""
        with self._client._stream(query, max_results, exclude_providers, options) as snapshots:
            yield from snapshots

    def search_many(
        self,
        queries: Iterable[str],
        max_results: int = 10,
        exclude_providers: Names = None,
        *,
        concurrency: int = 16,
        on_result: Callable[[int, Results], None] | None = None,
        **options: Unpack[BatchOptions],
    ) -> list[Results]:
        """One `Results` per query, in order. `queries` and `on_result` run on this thread."""
        done: dict[int, Results] = {}
        batch = self._client._batch(queries, max_results, exclude_providers, concurrency, options)
        with batch:
            for place, results in batch:
                done[place] = results
                if on_result:
                    on_result(place, results)
        return [done[place] for place in sorted(done)]
