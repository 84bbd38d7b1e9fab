"""Figures and their targets, as Markdown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Target:
    text: str
    bound: float
    at_least: bool = False
    ratio: Callable[[float, float], float] | None = None  # of the peer's figure and ours

    def is_met(self, value: float) -> bool:
        return value >= self.bound if self.at_least else value <= self.bound


def times_better(factor: float) -> Target:
    return Target(f"{factor:g}x better", factor, True, lambda peer, ours: peer / ours)


def at_most_times(factor: float) -> Target:
    return Target(f"at most {factor:g}x", factor, False, lambda peer, ours: ours / peer)


def at_least_times(factor: float) -> Target:
    return Target(f"at least {factor:g}x", factor, True, lambda peer, ours: ours / peer)


def at_most(bound: float, unit: str) -> Target:
    return Target(f"at most {bound:g} {unit}", bound)


def at_least(bound: float, unit: str) -> Target:
    return Target(f"at least {bound:g} {unit}", bound, True)


NO_TARGET = Target("", 0, ratio=lambda peer, ours: ours / peer)
HEADINGS = ("Measure", "Peer", "Ours", "Ratio", "Spread", "Target", "Met")


@dataclass
class Row:
    """One figure a round on each side. `peer` is None where the peer is not installed."""

    name: str
    unit: str
    peer: Sequence[float] | None
    ours: Sequence[float]
    target: Target
    against: str = ""  # what stands in the peer's column, if not JarvisCore
    summary: Callable[[Sequence[float]], float] = median

    def cells(self, *, judge: bool) -> list[str]:
        ours, peer, ratio, spread, verdict = self.summary(self.ours), "skipped", "", "", "skipped"
        if self.peer:
            peer = f"{number(median(self.peer))} {self.unit} {self.against}".strip()
        if not self.target.ratio:
            ratio = f"{number(median(self.peer) / ours)}x" if self.peer else ""
            spread, verdict = _span(self.ours, f" {self.unit}"), self._verdict(ours)
        elif self.peer:
            ratios = [self.target.ratio(*pair) for pair in zip(self.peer, self.ours, strict=True)]
            ratio, spread = f"{number(median(ratios))}x", _span(ratios, "x")
            verdict = self._verdict(median(ratios))
        verdict = verdict if judge and self.target.text else ""
        figure = f"{number(ours)} {self.unit}"
        return [self.name, peer, figure, ratio, spread, self.target.text, verdict]

    def _verdict(self, value: float) -> str:
        return "met" if self.target.is_met(value) else "**not met**"


def _span(values: Sequence[float], unit: str) -> str:
    return f"{number(min(values))} to {number(max(values))}{unit}"


def number(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"
