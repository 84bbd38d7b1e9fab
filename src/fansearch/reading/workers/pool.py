"""Keeps parsing off the event loop: in processes that can be killed, where the input is risky."""

import atexit
import os
import subprocess
import sys
import weakref
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypeVar, cast

import anyio
import anyio.to_thread

from fansearch.reading.document import Unreadable
from fansearch.reading.workers.child import attempt, receive, send
from fansearch.reading.workers.environment import child_environment

T = TypeVar("T")

_PROCESSES = 4
_WARM_PROCESSES = 2
_THREADS = 2  # more would only share the GIL
_SMALL = 64 * 1024  # so little takes a thread a few milliseconds, less than the loop would miss
_started: "weakref.WeakSet[_Process]" = weakref.WeakSet()


class Workers:
    """A few worker processes, started on first use and then reused."""

    def __init__(self) -> None:
        self._slots = anyio.Semaphore(_PROCESSES)
        self._long_slots = anyio.Semaphore(_PROCESSES - 1)  # slow PDFs leave one for pages
        self._threads = anyio.CapacityLimiter(_THREADS)
        self._idle: list[_Process] = []
        self._busy: set[_Process] = set()
        weakref.finalize(self, _reap, self._idle)  # for an owner that never calls close()

    async def run(self, size: int, function: Callable[..., T], *arguments: Any) -> T:
        """In a thread for a small input, else in a process: parsers hold the GIL."""
        if size > _SMALL:
            return await self._in_process(function, *arguments)
        reply = await anyio.to_thread.run_sync(
            attempt, function, arguments, abandon_on_cancel=True, limiter=self._threads
        )
        return cast(T, _value(reply))

    async def isolate(self, function: Callable[..., T], *arguments: Any) -> T:
        """In a process whatever the size, for input that may crash its parser or never end."""
        async with self._long_slots:
            return await self._in_process(function, *arguments)

    async def warm_up(self, function: Callable[..., Any], *arguments: Any) -> None:
        """Starts the first processes ahead of need, with a call that makes them import."""
        async with anyio.create_task_group() as group:
            for _ in range(0 if self._idle or self._busy else _WARM_PROCESSES):
                group.start_soon(self._in_process, function, *arguments)

    async def _in_process(self, function: Callable[..., T], *arguments: Any) -> T:
        """The process is killed if the caller stops waiting."""
        async with self._slots:
            process = self._idle.pop() if self._idle else _Process()
            self._busy.add(process)
            try:
                reply = await anyio.to_thread.run_sync(
                    process.call, function, arguments, abandon_on_cancel=True
                )
            except BaseException:
                process.kill()
                raise
            finally:
                self._busy.discard(process)
            self._idle.append(process)
        return cast(T, _value(reply))

    async def close(self) -> None:
        """Ends the processes. New ones start when they are needed."""
        idle = self._idle.copy()
        self._idle.clear()
        for process in (*idle, *self._busy):
            process.kill()
        await anyio.to_thread.run_sync(_reap, idle)


def _value(reply: Any) -> Any:
    if isinstance(reply, Unreadable):
        raise reply
    return reply


class _Process:
    """Plain pipes and a thread, since not every event loop can start a process on Windows."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._killed = False
        _started.add(self)

    def call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        try:
            if self._child is None or self._child.poll() is not None:
                self.reap()
                self._child = _start()
            if self._killed:  # while it was starting
                raise EOFError
            send(cast(IO[bytes], self._child.stdin), (function, arguments))
            return receive(cast(IO[bytes], self._child.stdout))
        except (EOFError, OSError, ValueError):
            self.reap()
            return Unreadable("parser_crashed", "The parser's process died, or could not start.")

    def kill(self) -> None:
        self._killed = True
        if child := self._child:
            child.kill()

    def reap(self) -> None:
        if child := self._child:
            child.kill()
            child.wait()
            self.let_go()

    def let_go(self) -> None:
        child, self._child = self._child, None
        for pipe in (child.stdin, child.stdout) if child else ():
            with suppress(OSError):
                cast(IO[bytes], pipe).close()


def _start() -> subprocess.Popen[bytes]:
    """Not by `multiprocessing`, which would run the host's main module again."""
    home = str(Path(__file__).parents[3])
    path = [entry for entry in sys.path if isinstance(entry, str) and entry]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "fansearch.reading.workers.child"],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=child_environment() | {"PYTHONPATH": os.pathsep.join([*path, home])},
        start_new_session=True,  # Ctrl-C is for the host to handle
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _reap(processes: Iterable[_Process]) -> None:
    for process in list(processes):
        process.reap()


def _leave_to_parent() -> None:
    for process in list(_started):
        process.let_go()


atexit.register(_reap, _started)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_leave_to_parent)
