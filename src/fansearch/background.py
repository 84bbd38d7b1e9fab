"""The background event loop that async, trio, sync and threaded callers all share."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from importlib.util import find_spec
from typing import Any, Generic, Self, TypeVar

import anyio
from anyio.from_thread import BlockingPortal

T = TypeVar("T")
Producer = Callable[[Callable[[T], None]], Coroutine[Any, Any, None]]


class BackgroundLoop:
    """An asyncio loop on a thread that never holds up exit. `fast` asks for uvloop."""

    def __init__(self, *, fast: bool) -> None:
        started: Future[BlockingPortal] = Future()

        async def serve() -> None:
            asyncio.get_running_loop().set_default_executor(_DaemonExecutor())
            async with BlockingPortal() as portal:
                started.set_result(portal)
                await portal.sleep_until_stopped()

        def run() -> None:
            try:
                anyio.run(serve, backend_options={"use_uvloop": fast and bool(find_spec("uvloop"))})
            except BaseException as error:
                started.set_exception(error)

        self._thread = threading.Thread(target=run, name="fansearch", daemon=True)
        self._thread.start()
        self._portal = started.result()

    async def call(self, function: Callable[..., Awaitable[T]], *args: Any) -> T:
        """From any event loop. Cancelling the caller cancels the call."""
        if threading.current_thread() is self._thread:
            return await function(*args)
        return await self._portal.call_async(function, *args, abandon_on_cancel=True)

    def block(self, function: Callable[[], Awaitable[T]], timeout: float | None = None) -> T:
        """From any other thread. Ctrl-C cancels the call."""
        future = self._portal.start_task_soon(function)
        try:
            return future.result(timeout)
        finally:
            future.cancel()


class _DaemonExecutor(ThreadPoolExecutor):
    """The stock executor is joined at exit, so one hung DNS look-up would hold the process."""

    def submit(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()

        def run() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(function(*args, **kwargs))
                except BaseException as error:
                    future.set_exception(error)

        threading.Thread(target=run, name="fansearch-worker", daemon=True).start()
        return future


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
