"""Requests sent to a provider today, by the UTC day, whatever key they used."""

from dataclasses import dataclass

_DAY = 86_400


@dataclass(slots=True)
class Spend:
    day: int = 0
    requests: int = 0

    def today(self, now: float) -> int:
        # ">=": a machine whose clock is behind at midnight must not start the count again.
        return self.requests if self.day >= now // _DAY else 0

    def add(self, requests: int, now: float) -> None:
        self.requests = max(0, self.today(now) + requests)
        self.day = max(self.day, int(now // _DAY))
