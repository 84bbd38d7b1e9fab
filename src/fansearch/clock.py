"""The clock that searches and stores read. Tests replace `now` and `monotonic`."""

import asyncio
import time
from math import inf


def now() -> float:
    """Seconds since the epoch, for what processes share. It can jump either way."""
    return time.time()


def monotonic() -> float:
    """Seconds that only go forward, for waiting."""
    return time.monotonic()


async def wait(event: asyncio.Event, seconds: float) -> None:
    """Until the event is set. A timer sets it after finite `seconds`, an hour at most."""
    if seconds == inf:
        await event.wait()
        return
    # uvloop's timers count whole milliseconds.
    timer = asyncio.get_running_loop().call_later(min(max(seconds, 0.001), 3600), event.set)
    try:
        await event.wait()
    finally:
        timer.cancel()
