"""The store of one process. Its cache holds bytes, so that its size is known."""

import asyncio
from collections.abc import Callable, Mapping
from itertools import islice
from struct import Struct
from typing import Any, TypeVar

from fansearch import clock
from fansearch.store.codec import decode, encode
from fansearch.store.protocol import Section

T = TypeVar("T")

MAX_BYTES: dict[Section, int] = {"pages": 20_000_000, "sources": 50_000_000}
_OVERHEAD = 150  # bytes that an entry takes beside its value
_EXPIRY = Struct("d")


class MemoryStore:
    """Its calls take effect at once, so none needs a lock."""

    def __init__(self) -> None:
        self.records: dict[str, Any] = {}
        # Plain dicts of bytes: a day's ids in an LRU cache would stall every garbage collection.
        self._sections: dict[Section, dict[str, bytes]] = {name: {} for name in MAX_BYTES}
        self._sizes = dict.fromkeys(MAX_BYTES, 0)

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
        entry = self._sections[section].get(key)
        live = entry and _EXPIRY.unpack_from(entry)[0] > clock.monotonic()
        return decode(entry[_EXPIRY.size :], kind) if entry and live else None

    def save(self, section: Section, values: Mapping[str, Any], seconds: float) -> None:
        expiry, entries = _EXPIRY.pack(clock.monotonic() + seconds), self._sections[section]
        for key, value in values.items():
            self._drop(section, key)
            entries[key] = entry = expiry + encode(value)
            self._sizes[section] += _OVERHEAD + len(entry)
        while self._sizes[section] > MAX_BYTES[section]:
            for key in list(islice(entries, 1 + len(entries) // 100)):  # the oldest
                self._drop(section, key)

    def _drop(self, section: Section, key: str) -> None:
        if entry := self._sections[section].pop(key, None):
            self._sizes[section] -= _OVERHEAD + len(entry)

    async def flush(self, seconds: float) -> None:
        pass

    async def clear(self) -> None:
        for entries in self._sections.values():
            entries.clear()
        self._sizes = dict.fromkeys(MAX_BYTES, 0)

    async def close(self) -> None:
        pass
