"""Keep to a provider's rate: a sliding window of requests, and a cap on those under way."""

from dataclasses import dataclass, field

from fansearch.providers.base import Rate

_MARGIN = 1.05  # requests do not all take equally long to arrive


@dataclass(slots=True)
class Pace:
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
