"""The store of one process.

Its shelves hold bytes: as objects, cached rows would make each garbage collection long enough to
break a deadline.
"""

import asyncio
from collections.abc import Callable, Mapping
from time import monotonic
from typing import Any, TypeVar

from cachetools import LRUCache

from fansearch.store.codec import decode, encode
from fansearch.store.protocol import Shelf

T = TypeVar("T")

MAX_PAGE_BYTES = 20_000_000
MAX_SOURCES = 50_000
_OVERHEAD = 400  # bytes that an entry takes beside its value


class MemoryStore:
    def __init__(self) -> None:
        self.records: dict[str, Any] = {}
        self._shelves: dict[Shelf, LRUCache[str, tuple[float, bytes]]] = {
            "pages": LRUCache(MAX_PAGE_BYTES, getsizeof=lambda entry: _OVERHEAD + len(entry[1])),
            "sources": LRUCache(MAX_SOURCES),
        }

    def apply(self, records: Mapping[str, type], step: Callable[..., T]) -> T:
        for key, kind in records.items():
            if key not in self.records:
                self.records[key] = kind()
        return step(*[self.records[key] for key in records])

    def update(
        self, records: Mapping[str, type], step: Callable[..., T], *, must_share: bool = False
    ) -> asyncio.Future[T]:
        done: asyncio.Future[T] = asyncio.Future()
        done.set_result(self.apply(records, step))
        return done

    async def load(self, shelf: Shelf, key: str, kind: type[T]) -> T | None:
        expiry, data = self._shelves[shelf].get(key, (0.0, None))
        return decode(data, kind) if expiry > monotonic() else None

    def save(self, shelf: Shelf, values: Mapping[str, Any], seconds: float) -> None:
        expiry, entries = monotonic() + seconds, self._shelves[shelf]
        for key, value in values.items():
            entries[key] = (expiry, encode(value))

    async def flush(self, seconds: float) -> None:
        pass

    async def clear(self) -> None:
        for entries in self._shelves.values():
            entries.clear()

    async def close(self) -> None:
        pass
