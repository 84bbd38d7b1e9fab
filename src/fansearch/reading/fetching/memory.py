"""A bound on the bytes that all downloads under way may hold together."""

import asyncio
from typing import Self


class MemoryBudget:
    """A semaphore that counts bytes. Those who wait are served in order."""

    def __init__(self, size: int) -> None:
        self._free = size
        self._queue = asyncio.Lock()
        self._released = asyncio.Event()

    async def acquire(self, size: int) -> None:
        """Waits until `size` bytes are free, and takes them."""
        async with self._queue:
            while self._free < size:
                self._released.clear()
                await self._released.wait()
            self._free -= size

    def release(self, size: int) -> None:
        """Gives back what `acquire` took."""
        self._free += size
        self._released.set()


class Reservation:
    """One read's share of the budget, given back when the `with` block ends."""

    def __init__(self, budget: MemoryBudget) -> None:
        self._budget = budget
        self._size = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._release()

    async def resize(self, size: int) -> None:
        """Holds nothing while it waits, so that reads cannot wait for each other for ever."""
        self._release()
        await self._budget.acquire(size)
        self._size = size

    def _release(self) -> None:
        self._budget.release(self._size)
        self._size = 0
