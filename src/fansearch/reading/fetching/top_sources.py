"""Reading a search's top sources at once, with the next ones in place of any that fail."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, TypeVar

from fansearch.reading.document import Unreadable

T = TypeVar("T")
Row = dict[str, Any]

_HEDGE_SECONDS = 3.0  # then the next row is read too, though the slow one may still finish first


def sources_wanted(max_tokens: int) -> int:
    """Enough to compare, and few enough that each has room to say something."""
    return min(max(3, min(5, max_tokens // 300), max_tokens // 1500), 10)


async def read_top(
    rows: Sequence[Row], read: Callable[[Row], Coroutine[Any, Any, T]], wanted: int, seconds: float
) -> list[tuple[Row, T | Unreadable]]:
    """What became of each row that was tried, in the rows' order."""
    loop = asyncio.get_running_loop()
    end = loop.time() + seconds
    hedge = min(_HEDGE_SECONDS, seconds / 3)
    started: dict[asyncio.Task[T], float] = {}
    try:
        while (now := loop.time()) < end:
            good = sum(task.done() and not task.exception() for task in started)
            running = [task for task in started if not task.done()]
            due = [started[task] + hedge for task in running if started[task] + hedge > now]
            if good + len(due) < wanted and len(started) < len(rows):
                started[asyncio.create_task(read(rows[len(started)]))] = now
            elif running and good < wanted:
                timeout = min([*due, end]) - now
                await asyncio.wait(running, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
            else:
                break
        outcomes = [_outcome(task) for task in started]
    finally:
        for task in started:
            task.cancel()
    return list(zip(rows, outcomes or [_too_slow()] * min(wanted, len(rows)), strict=False))


def _outcome(task: asyncio.Task[T]) -> T | Unreadable:
    try:
        return task.result() if task.done() else _too_slow()
    except Unreadable as failure:
        return failure


def _too_slow() -> Unreadable:
    return Unreadable("timeout", "The source was not read in the time there was.")
