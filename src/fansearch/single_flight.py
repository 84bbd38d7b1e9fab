"""One run of a piece of work for all who ask for it at the same time."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Closed(Exception):
    """The work was cancelled by `close()` while this caller waited for it."""


@dataclass
class _Flight(Generic[T]):
    """Work under way, and how many wait for it."""

    task: asyncio.Task[T]
    waiting: int = 0


class SingleFlight(Generic[T]):
    """Shares work in flight among callers with the same key. Belongs to one event loop."""

    def __init__(self) -> None:
        self._flights: dict[Hashable, _Flight[T]] = {}
        self._tasks: set[asyncio.Task[T]] = set()

    async def run(
        self, key: Hashable, work: Callable[[], Coroutine[Any, Any, T]], *, fresh: bool = False
    ) -> T:
        """The work's value or error. It goes on for as long as anyone waits, and no longer.

        `fresh` starts it anew; later callers join that run, and earlier ones keep theirs.
        """
        flight = self._flights.get(key)
        if fresh or flight is None or flight.task.done():
            flight = self._flights[key] = _Flight(asyncio.create_task(work()))
            self._tasks.add(flight.task)
            flight.task.add_done_callback(self._tasks.discard)
        flight.waiting += 1
        try:
            await asyncio.wait([flight.task])
        finally:
            flight.waiting -= 1
            if not flight.waiting:
                flight.task.cancel()
                if self._flights.get(key) is flight:
                    del self._flights[key]
        if flight.task.cancelled():
            raise Closed
        return flight.task.result()

    async def close(self) -> None:
        """Cancels all work and waits for it to end. New work may be started afterwards."""
        self._flights.clear()
        if tasks := list(self._tasks):
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
