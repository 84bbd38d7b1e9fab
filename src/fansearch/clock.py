"""The clock that searches and stores read. Tests replace its two functions."""

import time


def now() -> float:
    """Seconds since the epoch, for what processes share. It can jump either way."""
    return time.time()


def monotonic() -> float:
    """Seconds that only go forward, for waiting."""
    return time.monotonic()
