"""What can keep a call from its answer, and what each case means for the provider."""

import random
import time
from email.utils import mktime_tz, parsedate_tz
from math import ceil

from fansearch.engine.state import KEY_PAUSE_SECONDS
from fansearch.providers.base import Failure
from fansearch.results import Outcome, Status

_STATUS: dict[str, Status] = {"timeout": "timeout", "rate_limit": "rate_limited"}
_BACKOFF_SECONDS = {"unreachable": 0.05, "server_error": 0.2, "rate_limit": 0.7}


class NotSent(Exception):
    """We chose not to send the request. That says nothing of the provider's health."""

    def __init__(self, status: Status, reason: str, detail: str) -> None:
        self.outcome = Outcome(status, reason, detail)


def status_of(reason: str) -> Status:
    return _STATUS.get(reason, "error")


def counts_against_provider(failure: Failure) -> bool:
    return failure.reason not in ("bad_query", "no_search")


def rest_after(failure: Failure) -> float:
    """Seconds for which nobody who shares the store should ask again."""
    pause = KEY_PAUSE_SECONDS if failure.reason in ("bad_key", "quota") else 0
    return max(pause, failure.retry_after or 0)


def retry_delay(failure: Failure) -> float | None:
    """Seconds before the one retry; None where the failure is not transient."""
    if failure.reason not in _BACKOFF_SECONDS:
        return None
    return failure.retry_after or _BACKOFF_SECONDS[failure.reason] * random.uniform(0.5, 1.5)


def parse_retry_after(header: str | None) -> float | None:
    if not header:
        return None
    if header.strip().replace(".", "", 1).isdecimal():
        return float(header.strip()[:12])
    moment = parsedate_tz(header)
    return max(0.0, mktime_tz(moment) - time.time()) if moment and moment[0] < 9999 else None


def describe(failure: Failure) -> str:
    sentences = (text.strip() for text in (failure.message, failure.advice))
    return " ".join(text if text[-1] in ".!?" else f"{text}." for text in sentences if text)


def outcome_of(failure: Failure) -> Outcome:
    detail = describe(failure)
    if rest := rest_after(failure):
        detail += f" {come_back_in(rest)}"
    return Outcome(status_of(failure.reason), failure.reason, detail)


def come_back_in(seconds: float) -> str:
    span = f"{ceil(seconds)} s" if seconds <= 180 else f"{ceil(seconds / 60)} min"
    return f"It can be asked again in {span}."
