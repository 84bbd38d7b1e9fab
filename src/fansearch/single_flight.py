"""One run of a piece of work for all who ask for it at the same time."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from contextvars import Context
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Closed(Exception):
    """The work was cancelled by `close()` while this caller waited for it."""


@dataclass(slots=True, eq=False)
class Flight(Generic[T]):
    """Work under way, what it shows of its progress, and how many wait for it."""

    key: Hashable
    task: asyncio.Task[T]
    progress: Any = None
    waiting: int = 0


class SingleFlight(Generic[T]):
    """Shares work in flight among callers with the same key. Belongs to one event loop."""

    def __init__(self) -> None:
        self._joinable: dict[Hashable, Flight[T]] = {}
        self.running: dict[asyncio.Task[T], Flight[T]] = {}

    async def run(
        self, key: Hashable, work: Callable[[], Coroutine[Any, Any, T]], *, fresh: bool = False
    ) -> T:
        """The work's value or error. It goes on for as long as anyone waits, and no longer.

        `fresh` starts it anew; later callers join that run, and earlier ones keep theirs.
        """
        flight = (None if fresh else self.join(key)) or self.start(key, work())
        try:
            await asyncio.wait([flight.task])
        finally:
            self.leave(flight)
        if flight.task.cancelled():
            raise Closed
        return flight.task.result()

    def join(self, key: Hashable) -> Flight[T] | None:
        """The work under way for this key, if there is any. The caller must `leave()` it."""
        flight = self._joinable.get(key)
        if flight is None or flight.task.done():
            return None
        flight.waiting += 1
        return flight

    def start(self, key: Hashable, work: Coroutine[Any, Any, T], progress: Any = None) -> Flight[T]:
        """Starts work that others may join. The caller must `leave()` it."""
        context = Context()  # it belongs to no one caller
        task = asyncio.create_task(work, context=context)
        flight = self._joinable[key] = self.running[task] = Flight(key, task, progress, waiting=1)
        task.add_done_callback(self.running.pop, context=context)
        return flight

    def leave(self, flight: Flight[T], *, cancel: bool = True) -> None:
        """Work that one caller gave up on may be hung, so no new caller joins it."""
        if self._joinable.get(flight.key) is flight:
            del self._joinable[flight.key]
        flight.waiting -= 1
        if cancel and not flight.waiting:
            flight.task.cancel()

    async def close(self, only: Callable[[Flight[T]], bool] = lambda _: True) -> None:
        """Cancels work and waits for it to end. New work may be started afterwards."""
        if tasks := [task for task, flight in self.running.items() if only(flight)]:
            for task in tasks:
                self._joinable.pop(self.running[task].key, None)
                task.cancel()
            await asyncio.wait(tasks)
