"""How long a provider usually takes, and so how long it is worth waiting for."""

from dataclasses import dataclass, field

_REMEMBERED = 20
_ENOUGH_TO_JUDGE = 8
_LEAST_PATIENCE = 1.0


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
        """Doubles while unheard: a short-lived process sees no late answer to learn from."""
        usual = self.overdue_after
        return None if usual is None else usual * 2.0 ** min(self.unheard, 10)
