"""The store of one process. Its cache holds bytes, so that its size is known."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from cachetools import LRUCache

from fansearch import clock
from fansearch.store.codec import decode, encode
from fansearch.store.protocol import Section

T = TypeVar("T")

MAX_PAGE_BYTES = 20_000_000
MAX_SOURCES = 200_000
_OVERHEAD = 400  # bytes that an entry takes beside its value


class MemoryStore:
    """Its calls take effect at once, so none needs a lock."""

    def __init__(self) -> None:
        self.records: dict[str, Any] = {}
        self._sections: dict[Section, LRUCache[str, tuple[float, bytes]]] = {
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

    async def load(self, section: Section, key: str, kind: type[T]) -> T | None:
        expiry, data = self._sections[section].get(key, (0.0, None))
        return decode(data, kind) if expiry > clock.monotonic() else None

    def save(self, section: Section, values: Mapping[str, Any], seconds: float) -> None:
        expiry, entries = clock.monotonic() + seconds, self._sections[section]
        for key, value in values.items():
            entries[key] = (expiry, encode(value))

    async def flush(self, seconds: float) -> None:
        pass

    async def clear(self) -> None:
        for entries in self._sections.values():
            entries.clear()

    async def close(self) -> None:
        pass
