"""Documents read lately, so that continuing one or checking a quote downloads nothing."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable, Coroutine, Hashable
from dataclasses import dataclass
from typing import Any

from fansearch.reading.document import Unreadable
from fansearch.reading.fetching.source import Source

_SECONDS = 900
_ENTRIES = 256
_CHARACTERS = 32_000_000


@dataclass
class _Flight:
    task: asyncio.Task[Source]
    waiting: int = 0


class SourceCache:
    """Keeps successes only, and lets identical reads in flight share one download."""

    def __init__(self) -> None:
        self._kept: OrderedDict[Hashable, tuple[float, Source]] = OrderedDict()
        self._flights: dict[Hashable, _Flight] = {}

    def put(self, key: Hashable, source: Source) -> None:
        self._kept[key] = (time.monotonic() + _SECONDS, source)
        self._kept.move_to_end(key)
        size = sum(kept.size for _, kept in self._kept.values())
        while len(self._kept) > _ENTRIES or (size > _CHARACTERS and len(self._kept) > 1):
            size -= self._kept.popitem(last=False)[1][1].size

    def peek(self, key: Hashable) -> Source | None:
        expiry, source = self._kept.get(key, (0, None))
        if source is None or expiry < time.monotonic():
            return None
        self._kept.move_to_end(key)
        return source

    async def get(self, key: Hashable, load: Callable[[], Coroutine[Any, Any, Source]]) -> Source:
        """The download goes on for as long as anyone waits for it, and no longer."""
        if source := self.peek(key):
            return source
        if key not in self._flights:
            self._flights[key] = _Flight(asyncio.create_task(load()))
        flight = self._flights[key]
        flight.waiting += 1
        try:
            await asyncio.wait([flight.task])
        finally:
            flight.waiting -= 1
            if not flight.waiting:
                del self._flights[key]
                flight.task.cancel()
        if flight.task.cancelled():
            raise Unreadable("closed", "The reader was closed during this read.")
        source = flight.task.result()
        self.put(key, source)
        return source

    async def close(self) -> None:
        self._kept.clear()
        if tasks := [flight.task for flight in self._flights.values()]:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
