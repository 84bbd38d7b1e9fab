"""`InternetSearch` without `await`. It also works where an event loop is already running."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, Unpack

from fansearch.client import InternetSearch
from fansearch.engine.order import Options
from fansearch.engine.plan import Names
from fansearch.results import Results
from fansearch.settings import Settings

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[InternetSearch, P], Awaitable[T]],
) -> "Callable[Concatenate[SyncInternetSearch, P], T]":
    @wraps(method, assigned=("__name__", "__doc__"))
    def run(self: "SyncInternetSearch", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._block(partial(method, self._client, *args, **kwargs))

    return run


class SyncInternetSearch:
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
    search_many = _blocking(InternetSearch.search_many)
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
        order = self._client._order(query, max_results, exclude_providers, options)
        stream = self._block(partial(self._client._engine.stream, order))
        try:
            while not stream.exhausted:
                yield self._block(stream.next)
        finally:
            stream.cancel()

    def _block(self, function: Callable[[], Awaitable[T]]) -> T:
        return self._client._engine.runtime.loop.block(function)
