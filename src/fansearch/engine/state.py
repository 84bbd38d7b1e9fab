"""What the store knows of each provider. Pure: the time is always an argument.

The fields' names are part of the store's format. `rewind()` mends what a later clock wrote.
"""

from dataclasses import dataclass, field
from math import inf
from typing import Literal, NamedTuple

from fansearch.providers.base import Rate

BreakerState = Literal["closed", "open", "half_open"]

KEY_PAUSE_SECONDS = 600
RECHECK_SECONDS = 55
_DAY = 86_400
_CLOCK_SKEW = 300  # seconds by which machines that share a store may disagree
_WINDOW_MARGIN = 1.05  # requests do not all take equally long to arrive

_LATENCIES_KEPT = 20
_LATENCIES_TO_JUDGE = 8
_LATENCIES_STALE_AFTER = 300
_LEAST_TIMEOUT = 1.0
_UNHEARD_UNTIL_FULL_WAIT = 3


@dataclass(slots=True)
class CircuitBreaker:
    """Stops requests to a provider that keeps failing, and lets one probe see if it is back."""

    failures: int = 0  # in a row
    last_failure: str = ""
    closed: bool = True
    retry_at: float = 0.0
    probe: str = ""  # the lease of the one request let through
    changed_at: float = 0.0

    @property
    def state(self) -> BreakerState:
        return "closed" if self.closed else "half_open" if self.probe else "open"

    def allows(self, now: float) -> bool:
        return self.closed or now >= self.retry_at

    def start_probe(self, lease: str, now: float, until: float) -> None:
        """Keeps others out until then, so a probe whose process was killed blocks nobody."""
        self.probe, self.changed_at, self.retry_at = lease, now, until

    def succeed(self) -> None:
        self.failures, self.last_failure, self.closed, self.probe = 0, "", True, ""

    def counts(self, lease: str, sent_at: float) -> bool:
        """Requests that were in flight together fail as one."""
        return self.probe == lease or (self.closed and sent_at >= self.changed_at)

    def fail(self, why: str, now: float, threshold: int, recovery: float, times: int = 1) -> None:
        self.failures, self.last_failure, self.changed_at = self.failures + times, why, now
        if not self.closed or self.failures >= threshold:
            self.closed, self.probe, self.retry_at = False, "", now + recovery

    def release(self, lease: str, now: float) -> None:
        """The request proved nothing either way, so the next one may probe."""
        if self.probe == lease:
            self.probe, self.retry_at = "", now

    def rewind(self, now: float) -> None:
        if self.changed_at > now:
            self.retry_at, self.changed_at = self.retry_at - (self.changed_at - now), now


@dataclass(slots=True)
class Cooldown:
    """A time to stay away: the provider asked for it, or refused the key."""

    until: float = 0.0
    reason: str = ""
    detail: str = ""
    since: float = 0.0

    def extend(self, now: float, seconds: float, reason: str, detail: str) -> None:
        if (until := now + min(seconds, _DAY)) > self.until:
            self.since, self.until, self.reason, self.detail = now, until, reason, detail

    def rewind(self, now: float) -> None:
        if self.since > now:
            self.until, self.since = self.until - (self.since - now), now


@dataclass(slots=True)
class RateLimiter:
    """A sliding window of requests, and a cap on those under way."""

    sent: list[float] = field(default_factory=list)  # when the latest requests left
    under_way: dict[str, float] = field(default_factory=dict)  # each lease, and when it lapses

    def delay(self, rate: Rate, now: float) -> float:
        """Seconds until the window has room for another request."""
        if len(self.sent) < rate.requests:
            return 0.0
        window = rate.seconds * (1 if rate.concurrency == 1 else _WINDOW_MARGIN)
        return max(0.0, self.sent[-rate.requests] + window - now)

    def is_full(self, rate: Rate, now: float) -> bool:
        live = sum(lapses > now for lapses in self.under_way.values())
        return rate.concurrency is not None and live >= rate.concurrency

    def start(self, rate: Rate, lease: str, now: float, until: float) -> None:
        self.sent.append(now)
        del self.sent[: -rate.requests]
        if rate.concurrency is not None:
            live = {held: lapses for held, lapses in self.under_way.items() if lapses > now}
            self.under_way = live | {lease: until}

    def finish(self, rate: Rate, lease: str, now: float) -> None:
        if self.under_way.pop(lease, None) and rate.concurrency == 1:
            # Only the reply proves that the request has arrived, so the gap counts from it.
            self.sent[-1:] = [now]

    def rewind(self, now: float) -> None:
        if self.sent and (ahead := self.sent[-1] - now) > 0:
            self.sent = [min(moment, now) for moment in self.sent]
            self.under_way = {held: lapses - ahead for held, lapses in self.under_way.items()}


@dataclass(slots=True)
class DailyUsage:
    """Requests sent to a provider in a UTC day, whatever key they used."""

    day: int = 0
    requests: int = 0
    other_day: tuple[int, int] = (0, 0)  # the count before, should the clock come back to it

    def today(self, now: float) -> int:
        if self._is_today(now):
            return self.requests
        return self.other_day[1] if self.other_day[0] == now // _DAY else 0

    def add(self, requests: int, now: float) -> None:
        total = max(0, self.today(now) + requests)
        if not self._is_today(now):
            self.other_day, self.day = (self.day, self.requests), int(now // _DAY)
        self.requests = total

    def _is_today(self, now: float) -> bool:
        """A machine whose clock is behind at midnight must not start the count again."""
        return self.day in (now // _DAY, (now + _CLOCK_SKEW) // _DAY)


class Timing(NamedTuple):
    """What a provider's past says of its next request, in seconds from sending it."""

    usual: float = 0.0  # it is worth waiting at least this long
    overdue: float = inf  # the adaptive timeout
    in_doubt: bool = False  # only waiting for the request's end can tell slow from hung


@dataclass(slots=True)
class LatencyTracker:
    """How long a provider takes to answer."""

    recent: list[float] = field(default_factory=list)  # late answers included
    missed: bool = False  # since its last answer, a search has stopped waiting for it
    unheard: int = 0  # and so many of those requests were dropped, as when a command exits
    observed_at: float = 0.0
    best: tuple[float, float] = (0.0, 0.0)  # the quickest of the last minute, and when it came

    def observe(self, seconds: float, now: float) -> None:
        self.recent.append(round(seconds, 3))
        del self.recent[:-_LATENCIES_KEPT]
        self.missed, self.unheard, self.observed_at = False, 0, now
        if seconds <= self.best[0] or not 0 <= now - self.best[1] < 60:
            self.best = (seconds, now)

    def timing(self) -> Timing:
        """Three times its slowest is allowed after a miss, so a slowdown is learnt at once."""
        ordered = sorted(self.recent) or [0.0]
        slowest = ordered[-1] if len(ordered) >= _LATENCIES_TO_JUDGE else inf
        return Timing(
            inf if self.unheard else 1.2 * ordered[len(ordered) // 2],
            max(_LEAST_TIMEOUT, slowest * (3 if self.missed else 1.5)),
            self.unheard >= _UNHEARD_UNTIL_FULL_WAIT,
        )

    def quickest(self, now: float) -> float:
        """Of its latest answers. Stale ones say nothing, so that it is measured again."""
        if len(self.recent) < 2 or not 0 <= now - self.observed_at < _LATENCIES_STALE_AFTER:
            return 0.0
        return min(self.best[0], *self.recent[-_LATENCIES_TO_JUDGE:])  # a hiccup slows them all

    def confirm_hang(self) -> int:
        """A timeout shows that the unheard requests hung too. Gives their number."""
        unheard, self.unheard = min(self.unheard, _UNHEARD_UNTIL_FULL_WAIT), 0
        return unheard


@dataclass(slots=True)
class HealthCheck:
    """Whether the program at a default address is the provider that we expect there."""

    present: bool = False
    ever_seen: bool = False
    checked_at: float = 0.0

    def is_stale(self, now: float) -> bool:
        stopped = self.ever_seen and not self.present  # it is probably restarting
        return stopped or not 0 <= now - self.checked_at < RECHECK_SECONDS

    def note(self, present: bool, now: float) -> None:
        self.present, self.ever_seen, self.checked_at = present, self.ever_seen or present, now


@dataclass(slots=True)
class ProviderState:
    """One record for each provider, base URL and credential."""

    breaker: CircuitBreaker = field(default_factory=CircuitBreaker)
    rest: Cooldown = field(default_factory=Cooldown)
    pace: RateLimiter = field(default_factory=RateLimiter)
    latency: LatencyTracker = field(default_factory=LatencyTracker)
    presence: HealthCheck = field(default_factory=HealthCheck)

    def rewind(self, now: float) -> None:
        self.breaker.rewind(now)
        self.rest.rewind(now)
        self.pace.rewind(now)
