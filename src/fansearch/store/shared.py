"""A store that processes share. It batches its work, and carries on from memory when down."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, TypeVar

from fansearch.store.codec import decode, encode
from fansearch.store.memory import MemoryStore
from fansearch.store.protocol import STALL_SECONDS, Backend, Entry, Section, StoreUnavailable

T = TypeVar("T")
log = logging.getLogger("fansearch")

RECHECK_SECONDS = 2.0


@dataclass(slots=True)
class _Update:
    """One call of `update()` that awaits its batch."""

    records: Mapping[str, type]
    step: Callable[..., Any]
    must_share: bool
    result: asyncio.Future[Any] = field(default_factory=asyncio.Future)


@dataclass(slots=True)
class _Batch:
    """All that was asked while the previous batch was under way: one trip for each kind."""

    writes: dict[str, Entry] = field(default_factory=dict)
    reads: dict[str, list[asyncio.Future[bytes | None]]] = field(default_factory=dict)
    updates: list[_Update] = field(default_factory=list)


class SharedStore:
    """A `Store` on a database."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._memory = MemoryStore()
        self._open: _Batch | None = None
        self._latest: asyncio.Task[None] | None = None
        self._problem: str | None = None
        self._warned = False  # until an update succeeds: a recheck proves less
        self._recheck: asyncio.Task[None] | None = None
        self._recheck_at = 0.0

    def update(
        self, records: Mapping[str, type], step: Callable[..., T], *, must_share: bool = False
    ) -> asyncio.Future[T]:
        update = _Update(records, step, must_share)
        self._batch().updates.append(update)
        return update.result

    async def load(self, section: Section, key: str, kind: type[T]) -> T | None:
        data: asyncio.Future[bytes | None] = asyncio.Future()
        self._batch().reads.setdefault(f"{section}:{key}", []).append(data)
        value = decode(await data, kind)
        return await self._memory.load(section, key, kind) if self._problem else value

    def save(self, section: Section, values: Mapping[str, Any], seconds: float) -> None:
        if self._problem:
            self._memory.save(section, values, seconds)
        else:
            writes = self._batch().writes
            for key, value in values.items():
                writes[f"{section}:{key}"] = (encode(value), seconds)

    async def flush(self, seconds: float) -> None:
        if self._latest and not self._latest.done():
            await asyncio.wait([self._latest], timeout=seconds)

    async def clear(self) -> None:
        await self._memory.clear()
        try:
            await self._backend.clear()
        except Exception as error:
            raise StoreUnavailable(_describe(error)) from None

    async def close(self) -> None:
        await self.flush(STALL_SECONDS)
        if self._recheck:
            self._recheck.cancel()
        with suppress(Exception):
            async with asyncio.timeout(STALL_SECONDS):
                await self._backend.close()

    def _batch(self) -> _Batch:
        if self._open is None:
            self._open = _Batch()
            self._latest = asyncio.create_task(self._run(self._open, after=self._latest))
        return self._open

    async def _run(self, batch: _Batch, after: asyncio.Task[None] | None) -> None:
        if after:
            await after
        self._open = None
        if not self._problem:
            try:
                await self._exchange(batch)
                self._warned &= not batch.updates
                return
            except Exception as error:
                self._problem = _describe(error)
                self._recheck_at = monotonic() + RECHECK_SECONDS
                if not self._warned:
                    log.warning("The store is unusable (%s); going on from memory.", self._problem)
                self._warned = True
        self._from_memory(batch)
        if monotonic() >= self._recheck_at:
            self._recheck_at = monotonic() + RECHECK_SECONDS
            self._recheck = asyncio.create_task(self._look_again())

    async def _exchange(self, batch: _Batch) -> None:
        if batch.writes:
            await _promptly(self._backend.put(batch.writes))
        if batch.reads:
            found = await _promptly(self._backend.get(list(batch.reads)))
            for readers, data in zip(batch.reads.values(), found, strict=True):
                for reader in readers:
                    _resolve(reader, data)
        if batch.updates:
            await self._transact(batch.updates)

    async def _transact(self, updates: list[_Update]) -> None:
        kinds = {key: kind for update in updates for key, kind in update.records.items()}
        records: dict[str, Any] = {}
        results: list[Any] = []

        def change(stored: Sequence[bytes | None]) -> dict[str, bytes]:
            before = dict(zip(kinds, stored, strict=True))
            records.update(
                {key: decode(before[key], kind) or kind() for key, kind in kinds.items()}
            )
            results[:] = [it.step(*[records[key] for key in it.records]) for it in updates]
            after = {key: encode(record) for key, record in records.items()}
            return {key: data for key, data in after.items() if data != before[key]}

        await _promptly(self._backend.transact(list(kinds), change))
        self._memory.records.update(records)  # where to go on from, should the store fail
        for update, result in zip(updates, results, strict=True):
            _resolve(update.result, result)

    def _from_memory(self, batch: _Batch) -> None:
        for readers in batch.reads.values():
            for reader in readers:
                _resolve(reader, None)
        for update in batch.updates:
            if not update.must_share:
                _resolve(update.result, self._memory.apply(update.records, update.step))
            elif not update.result.done():
                update.result.set_exception(StoreUnavailable(self._problem))

    async def _look_again(self) -> None:
        """In the background, so that no second search waits for a store that hangs."""
        with suppress(Exception):
            await _promptly(self._backend.put({"pages:alive": (b"1", 1)}))
            self._problem = None
            log.info("The store is usable again.")


async def _promptly(work: Awaitable[T]) -> T:
    """Counts time in short sleeps, so that a busy loop does not pass for a stalled store."""
    task = asyncio.ensure_future(work)
    try:
        for _ in range(10):
            await asyncio.wait([task], timeout=STALL_SECONDS / 10)
            if task.done():
                return task.result()
        raise TimeoutError("it does not answer")
    finally:
        task.cancel()


def _resolve(future: asyncio.Future[T], value: T) -> None:
    if not future.done():
        future.set_result(value)


def _describe(error: Exception) -> str:
    return str(error).rstrip(".") or type(error).__name__
