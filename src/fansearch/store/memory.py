"""The store of one process. It holds objects, so a cached answer costs no decoding."""

import asyncio
from collections.abc import Callable, Mapping
from time import monotonic
from typing import Any, TypeVar

from cachetools import LRUCache

from fansearch.store.protocol import Shelf

T = TypeVar("T")

MAX_CACHED_ROWS = 20_000
MAX_SOURCES = 50_000


class MemoryStore:
    def __init__(self) -> None:
        self.records: dict[str, Any] = {}
        self._shelves: dict[Shelf, LRUCache[str, tuple[float, Any]]] = {
            "pages": LRUCache(MAX_CACHED_ROWS, getsizeof=lambda entry: 1 + len(entry[1])),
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
        expiry, value = self._shelves[shelf].get(key, (0.0, None))
        return value if expiry > monotonic() else None

    def save(self, shelf: Shelf, values: Mapping[str, Any], seconds: float) -> None:
        expiry, entries = monotonic() + seconds, self._shelves[shelf]
        for key, value in values.items():
            entries[key] = (expiry, value)

    async def flush(self, seconds: float) -> None:
        pass

    async def clear(self) -> None:
        for entries in self._shelves.values():
            entries.clear()

    async def close(self) -> None:
        pass
