"""The background event loop that async, trio, sync and threaded callers all share."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable
from concurrent import futures
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from typing import Any, Generic, Self, TypeVar

import anyio
import sniffio

T = TypeVar("T")

_THREAD_NAME = "fansearch"

# At DEBUG these log a proxy's password, and headers that may echo a key. Other threads stay logged.
for _library in "httpcore.http11", "httpcore.socks":
    logging.getLogger(_library).addFilter(lambda _: threading.current_thread().name != _THREAD_NAME)


class BackgroundLoop:
    """An asyncio loop on a thread that never holds up exit. `fast` asks for uvloop."""

    def __init__(self, *, fast: bool) -> None:
        started: Future[asyncio.AbstractEventLoop] = Future()

        async def serve() -> None:
            sniffio.thread_local.name = "asyncio"  # a call brings along its caller's context
            asyncio.get_running_loop().set_default_executor(_DaemonExecutor())
            started.set_result(asyncio.get_running_loop())
            await anyio.sleep_forever()

        def run() -> None:
            try:
                anyio.run(serve, backend_options={"use_uvloop": fast and bool(find_spec("uvloop"))})
            except BaseException as error:
                started.set_exception(error)

        self._thread = threading.Thread(target=run, name=_THREAD_NAME, daemon=True)
        self._thread.start()
        self._loop = started.result()

    async def call(self, function: Callable[..., Awaitable[T]], *args: Any) -> T:
        """From any event loop. Cancelling the caller cancels the call."""
        if threading.current_thread() is self._thread:
            return await function(*args)
        wait, wake = _signal()
        with _Call(self._loop, function, args, wake) as call:
            await wait
            return call.result()

    def block(self, function: Callable[[], Awaitable[T]], timeout: float | None = None) -> T:
        """From any other thread. Ctrl-C cancels the call."""
        if threading.current_thread() is self._thread:
            raise RuntimeError("A provider cannot make a blocking call to fansearch.")
        ended = threading.Event()
        with _Call(self._loop, function, (), ended.set) as call:
            if not ended.wait(timeout):
                raise TimeoutError
            return call.result()


class _Call(Generic[T]):
    """A task on the loop, for another thread, which cancels it by leaving the block early.

    anyio's portal does the same with more CPU, and more objects for the garbage collector to walk.
    """

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        function: Callable[..., Awaitable[T]],
        args: tuple[Any, ...],
        on_end: Callable[[], object],
    ) -> None:
        self._loop, self._on_end, self._ended = loop, on_end, False
        loop.call_soon_threadsafe(self._start, function, args)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if not self._ended:  # there may be no task yet, but the loop runs `_start` first
            self._loop.call_soon_threadsafe(lambda: self._task.cancel())

    def result(self) -> T:
        if self._task.cancelled():  # asyncio's own error would cancel the caller too
            raise futures.CancelledError
        return self._task.result()

    def _start(self, function: Callable[..., Awaitable[T]], args: tuple[Any, ...]) -> None:
        self._task = self._loop.create_task(_awaited(function, args))
        self._task.add_done_callback(self._end)

    def _end(self, task: asyncio.Task[T]) -> None:
        self._ended = True
        if not task.cancelled():
            task.exception()  # or asyncio would log an error whose caller has left
        with suppress(RuntimeError):  # the caller's loop has closed
            self._on_end()


async def _awaited(function: Callable[..., Awaitable[T]], args: tuple[Any, ...]) -> T:
    return await function(*args)


def _signal() -> tuple[Awaitable[object], Callable[[], object]]:
    """Something to await on the caller's event loop, and how another thread ends that wait."""
    if sniffio.current_async_library() == "trio":
        import trio

        token, trio_event = trio.lowlevel.current_trio_token(), trio.Event()
        return trio_event.wait(), partial(token.run_sync_soon, trio_event.set)
    event = asyncio.Event()
    return event.wait(), partial(asyncio.get_running_loop().call_soon_threadsafe, event.set)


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
