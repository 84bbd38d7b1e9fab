"""How long a provider usually takes, and so how long it is worth waiting for."""

from dataclasses import dataclass, field

_REMEMBERED = 20
_ENOUGH_TO_JUDGE = 8
_LEAST_PATIENCE = 1.0
_UNHEARD_UNTIL_FULL_WAIT = 3


@dataclass(slots=True)
class Latency:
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
