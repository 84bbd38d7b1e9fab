"""What the store knows of each provider. Pure state: the time is always an argument."""

from dataclasses import dataclass, field
from typing import Literal

from fansearch.providers.base import Rate

State = Literal["closed", "open", "half_open"]


@dataclass(slots=True)
class CircuitBreaker:
    failures: int = 0  # in a row
    last_failure: str = ""
    closed: bool = True
    retry_at: float = 0.0
    probe: str = ""  # the ticket of the one call let through

    @property
    def state(self) -> State:
        return "closed" if self.closed else "half_open" if self.probe else "open"

    def allows(self, now: float) -> bool:
        return self.closed or now >= self.retry_at

    def start_probe(self, ticket: str, until: float) -> None:
        """Keeps others out until then, so a probe whose process was killed blocks nobody."""
        self.probe, self.retry_at = ticket, until

    def succeed(self) -> None:
        self.failures, self.last_failure, self.closed, self.probe = 0, "", True, ""

    def fail(self, ticket: str, why: str, now: float, threshold: int, recovery: float) -> None:
        self.failures += 1
        self.last_failure = why
        if self.probe == ticket or (self.closed and self.failures >= threshold):
            self.closed, self.probe, self.retry_at = False, "", now + recovery

    def release(self, ticket: str, now: float) -> None:
        """The call proved nothing either way, so the next one may probe."""
        if self.probe == ticket:
            self.probe, self.retry_at = "", now


KEY_PAUSE_SECONDS = 600
LONGEST_REST_SECONDS = 86_400


@dataclass(slots=True)
class Cooldown:
    until: float = 0.0
    reason: str = ""
    detail: str = ""

    @property
    def is_key_pause(self) -> bool:
        return self.reason in ("bad_key", "quota")

    def extend(self, now: float, seconds: float, reason: str, detail: str) -> None:
        until = now + min(seconds, LONGEST_REST_SECONDS)
        if until > self.until:
            self.until, self.reason, self.detail = until, reason, detail

    def end_key_pause(self) -> None:
        if self.is_key_pause:
            self.until, self.reason, self.detail = 0.0, "", ""


_MARGIN = 1.05  # requests do not all take equally long to arrive


@dataclass(slots=True)
class RateLimiter:
    sent: list[float] = field(default_factory=list)  # when the latest requests left
    under_way: dict[str, float] = field(default_factory=dict)  # ticket to when its slot lapses

    def delay(self, rate: Rate, now: float) -> float:
        """Seconds until the window has room for another request."""
        if len(self.sent) < rate.requests:
            return 0.0
        window = rate.seconds * (1 if rate.concurrency == 1 else _MARGIN)
        return max(0.0, min(window, self.sent[-rate.requests] + window - now))

    def is_full(self, rate: Rate, now: float) -> bool:
        live = sum(lapses > now for lapses in self.under_way.values())
        return rate.concurrency is not None and live >= rate.concurrency

    def start(self, rate: Rate, ticket: str, now: float, until: float) -> None:
        self.sent.append(now)
        del self.sent[: -rate.requests]
        if rate.concurrency is not None:
            live = {held: lapses for held, lapses in self.under_way.items() if lapses > now}
            self.under_way = live | {ticket: until}

    def finish(self, rate: Rate, ticket: str, now: float) -> None:
        if self.under_way.pop(ticket, None) and rate.concurrency == 1:
            # Only the reply proves that the request has arrived, so the gap counts from it.
            self.sent[-1:] = [now]


_DAY = 86_400


@dataclass(slots=True)
class DailyUsage:
    day: int = 0
    requests: int = 0

    def today(self, now: float) -> int:
        # ">=": a machine whose clock is behind at midnight must not start the count again.
        return self.requests if self.day >= now // _DAY else 0

    def add(self, requests: int, now: float) -> None:
        self.requests = max(0, self.today(now) + requests)
        self.day = max(self.day, int(now // _DAY))


_REMEMBERED = 20
_ENOUGH_TO_JUDGE = 8
_LEAST_PATIENCE = 1.0
_UNHEARD_UNTIL_FULL_WAIT = 3


@dataclass(slots=True)
class LatencyTracker:
    recent: list[float] = field(default_factory=list)  # of answers, late ones included
    unheard: int = 0  # requests dropped since, of which we never learnt how they ended

    def observe(self, seconds: float) -> None:
        self.recent.append(round(seconds, 3))
        del self.recent[:-_REMEMBERED]
        self.unheard = 0

    @property
    def overdue_after(self) -> float | None:
        """Seconds that are well past its usual time; None until that is known."""
        if len(self.recent) < _ENOUGH_TO_JUDGE:
            return None
        return max(_LEAST_PATIENCE, 1.5 * max(self.recent))

    @property
    def patience(self) -> float | None:
        """How long to wait for it; None for as long as the mode allows."""
        return None if self.unheard >= _UNHEARD_UNTIL_FULL_WAIT else self.overdue_after

    def grant_patience(self) -> float | None:
        """Now and then a full wait: a short-lived process sees no late answer to learn from."""
        if (patience := self.patience) is None:
            self.unheard = 0
        return patience


RECHECK_SECONDS = 55


@dataclass(slots=True)
class HealthCheck:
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
    """One record per provider, base URL and credential."""

    breaker: CircuitBreaker = field(default_factory=CircuitBreaker)
    rest: Cooldown = field(default_factory=Cooldown)
    pace: RateLimiter = field(default_factory=RateLimiter)
    latency: LatencyTracker = field(default_factory=LatencyTracker)
    presence: HealthCheck = field(default_factory=HealthCheck)
