"""What the process holds while it is under load, what it logs, and when the machine stalls it."""

import asyncio
import gc
import logging
import time
from collections import Counter
from dataclasses import dataclass
from operator import sub
from pathlib import Path

import psutil

from fansearch.engine import runtime

_TICK_SECONDS = 0.02


@dataclass
class Usage:
    megabytes: float
    sockets: int
    tasks: int
    threads: int


async def usage() -> Usage:
    """`sockets` counts every open descriptor, and `tasks` those on the library's own loop."""

    async def count_tasks() -> int:
        return len(asyncio.all_tasks())

    process = psutil.Process()
    handles = process.num_handles() if psutil.WINDOWS else process.num_fds()
    tasks = await runtime.current().loop.call(count_tasks)
    return Usage(process.memory_info().rss / 1e6, handles, tasks, process.num_threads())


class Stalls:
    """Time in which the machine kept this process from running, which no library can make up for.

    That is a tick's lateness beyond the CPU used, or on Linux a thread's wait for a core. A long
    computation or garbage collection uses CPU, and a blocked engine neither delays the ticks nor
    waits for a core, so none of those passes for a stall.
    """

    def __init__(self) -> None:
        self._stalls: list[tuple[float, float, float]] = []  # from, until, seconds lost

    async def watch(self) -> None:
        files = list(Path("/proc/self/task").glob("*/schedstat"))

        def clocks() -> tuple[float, float, float]:
            queued = sum(int(file.read_bytes().split()[1]) for file in files if file.exists())
            return time.monotonic(), time.process_time(), queued / 1e9

        before = clocks()
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            now = clocks()
            wall, cpu, queued = map(sub, now, before)
            if (lost := max(wall - _TICK_SECONDS - cpu, queued)) > _TICK_SECONDS / 4:
                self._stalls.append((before[0], now[0], lost))
            before = now

    def between(self, start: float, end: float) -> float:
        return sum(
            max(0, min(lost, min(until, end) - max(since, start)))
            for since, until, lost in self._stalls
        )


class Collections:
    """A garbage collection stops every thread, so its length bounds how well deadlines are kept."""

    def __init__(self) -> None:
        self.longest = self._started_at = 0.0
        gc.callbacks.append(self._note)

    def _note(self, phase: str, _: object) -> None:
        if phase == "start":
            self._started_at = time.thread_time()
        else:
            self.longest = max(self.longest, time.thread_time() - self._started_at)


class Log(logging.Handler):
    """An exception in a task or callback that nobody awaits shows only here."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.breakers: Counter[str] = Counter()
        self.problems: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if "circuit breaker" in message:
            self.breakers[message.split()[-1].rstrip(".")] += 1
        else:
            self.problems.append(self.format(record))
