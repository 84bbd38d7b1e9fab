"""When a search stops waiting. Pure: all times are seconds since the search began."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Literal, Protocol

Mode = Literal["fast", "balanced", "thorough"]
Phase = Literal["working", "queued", "rows", "no_rows"]


@dataclass(frozen=True, slots=True)
class Policy:
    grace: float  # how much longer to wait once enough has arrived
    cap: float
    grounded_cap: float  # a grounded model is far slower than the rest, so it is waited for apart
    learns: bool = False


POLICIES: dict[Mode, Policy] = {
    "fast": Policy(grace=0.5, cap=3, grounded_cap=15),
    "balanced": Policy(grace=3, cap=6, grounded_cap=15, learns=True),
    "thorough": Policy(grace=inf, cap=inf, grounded_cap=inf),
}


class Standing(Protocol):
    """Where one provider stands in a search."""

    weight: float
    web: bool
    grounded: bool
    phase: Phase
    overdue_at: float  # when it will be well past its usual time


class WaitPolicy:
    def __init__(self, mode: Mode, deadline: float = inf) -> None:
        self._policy = POLICIES[mode]
        self.deadline = deadline
        self.enough_at = inf

    def horizon(self, grounded: bool) -> float:
        """The longest that this search could wait for a provider."""
        return min(self.deadline, self._policy.grounded_cap if grounded else self._policy.cap)

    def until(self, standings: Sequence[Standing], now: float) -> float:
        """When to return, unless a standing changes first."""
        if self.enough_at == inf and self._policy.grace < inf and _is_enough(standings):
            self.enough_at = now
        pending = (it for it in standings if it.phase in ("working", "queued"))
        return max(map(self._worth_waiting_until, pending), default=now)

    def _worth_waiting_until(self, standing: Standing) -> float:
        limit = self.horizon(standing.grounded)
        if self.enough_at == inf:
            return limit
        if standing.phase == "queued":
            return 0.0
        if not standing.grounded:
            limit = min(limit, self.enough_at + self._policy.grace)
        return min(limit, standing.overdue_at) if self._policy.learns else limit


def _is_enough(standings: Sequence[Standing]) -> bool:
    """Half the weight in play has given rows, and papers alone do not stand in for the web."""
    heard = working = 0.0
    any_rows = web_rows = web_pending = False
    for standing in standings:
        if standing.phase == "rows":
            any_rows = True
            web_rows |= standing.web
            heard += 0 if standing.grounded else standing.weight
        elif standing.phase != "no_rows":
            web_pending |= standing.web
            if standing.phase == "working" and not standing.grounded:
                working += standing.weight
    return any_rows and heard >= working and (web_rows or not web_pending)
