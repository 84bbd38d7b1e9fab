"""Documents read lately, so that continuing one or checking a quote downloads nothing."""

from collections.abc import Awaitable, Callable, Hashable
from time import monotonic

from cachetools import TTLCache

from fansearch.reading.document import Unreadable
from fansearch.reading.fetching.source import Source
from fansearch.single_flight import Closed, SingleFlight

_CHARACTERS = 32_000_000
_ENTRIES = 256


class SourceCache:
    """Keeps successes for `seconds` from their download, and shares identical reads in flight."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._flights: SingleFlight[Source] = SingleFlight()
        self.clear()

    def clear(self) -> None:
        """A download under way then stores into the old cache, which nobody reads."""
        self._kept = TTLCache[Hashable, Source](_CHARACTERS, self._seconds, monotonic, _weight)

    async def get(
        self, key: Hashable, load: Callable[[], Awaitable[Source]], *, fresh: bool
    ) -> Source:
        """The kept source, or else a loaded one. `fresh` takes none that was begun earlier."""
        kept = self._kept
        if fresh:
            kept.pop(key, None)
        elif source := kept.get(key):
            return source

        async def load_and_keep() -> Source:
            source = await load()
            if self._seconds and (fresh or key not in kept):  # a fresh read may have overtaken us
                kept[key] = source
            return source

        try:
            return await self._flights.run(key, load_and_keep, fresh=fresh)
        except Closed:
            raise Unreadable("closed", "The reader was closed during this read.") from None

    async def close(self) -> None:
        """Forgets everything, and fails the reads under way."""
        self.clear()
        await self._flights.close()


def _weight(source: Source) -> int:
    """A least weight bounds the number of entries too."""
    return min(max(source.size, _CHARACTERS // _ENTRIES), _CHARACTERS)
