"""Stop asking a provider that keeps failing, and let one probe find out when it is back."""

from dataclasses import dataclass
from typing import Literal

State = Literal["closed", "open", "half_open"]


@dataclass(slots=True)
class Breaker:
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
