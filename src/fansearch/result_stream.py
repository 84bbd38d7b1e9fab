"""A stream's or a batch's results, on their way from the background loop to the caller."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Generic, Self, TypeVar

from fansearch.background import BackgroundLoop

T = TypeVar("T")
Producer = Callable[[Callable[[T], None]], Coroutine[Any, Any, None]]


class ResultStream(Generic[T]):
    """Work on the background loop that hands its items to a caller, async or not.

    It starts when the first item is asked for, and runs on however slowly they are taken.
    """

    def __init__(self, loop: BackgroundLoop, produce: Producer[T]) -> None:
        self._loop = loop
        self._produce = produce
        self._items: asyncio.Queue[T | None] = asyncio.Queue()
        self._task: asyncio.Task[None] | None = None
        self._left = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._left = True
        if self._task and not self._task.done():
            self._task.get_loop().call_soon_threadsafe(self._task.cancel)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> T:
        if (item := await self._loop.call(self._next)) is None:
            raise StopAsyncIteration
        return item

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> T:
        if (item := self._loop.block(self._next)) is None:
            raise StopIteration
        return item

    async def _next(self) -> T | None:
        if self._task is None:
            self._task = asyncio.create_task(self._produce(self._items.put_nowait))
            self._task.add_done_callback(lambda _: self._items.put_nowait(None))
            if self._left:  # the caller was cancelled on its way here
                self._task.cancel()
        if (item := await self._items.get()) is None:
            self._task.result()
        return item
