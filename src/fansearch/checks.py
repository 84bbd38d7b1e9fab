"""Checks of the numbers that calls take, so that every call treats them alike."""

from contextlib import suppress
from math import inf

_LONGEST_SECONDS = 86_400.0


def whole_number(name: str, value: object, least: int = 1, most: float = inf) -> int:
    """Also from "5" or 5.0. Raises a `ValueError` that names the argument."""
    text = str(value).strip().removesuffix(".0")
    if text.isdecimal() and least <= int(text) <= most:
        return int(text)
    allowed = f"from {least} to {most}" if most < inf else f"of {least} or more"
    raise ValueError(f"{name} must be a whole number {allowed}, not {value!r:.80}.")


def deadline_seconds(value: object, *, may_be_past: bool = False) -> float:
    """Infinite where there is no deadline. Raises a `ValueError` that names the argument.

    A read is often given what is left of a longer task's time, so its deadline `may_be_past`.
    """
    if value is None:
        return inf
    with suppress(ValueError):
        if (seconds := float(str(value))) > (-inf if may_be_past else 0):
            return min(max(seconds, 0), _LONGEST_SECONDS)
    raise ValueError(f"deadline must be a number of seconds above 0, not {value!r:.80}.")
