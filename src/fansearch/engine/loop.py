"""The background event loop that async, trio, sync and threaded callers all share."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from importlib.util import find_spec
from typing import Any, TypeVar

import anyio
from anyio.from_thread import BlockingPortal

T = TypeVar("T")


class BackgroundLoop:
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
