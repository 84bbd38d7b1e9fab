"""The product's own waiting and learning, on a simulated clock with assumed latencies."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf, log
from statistics import fmean, quantiles

from benchmarks.speed.table import Row, at_least, at_most
from benchmarks.speed.variants import Run
from fansearch.engine.state import LatencyTracker
from fansearch.engine.waiting import Mode, Phase, WaitPolicy
from fansearch.providers.registry import BUILT_IN

LOG_NORMAL = {  # median seconds, and sigma
    "serply": (1.2, 0.4),
    "serper": (0.9, 0.4),
    "searxng": (1.3, 0.4),
    "wikipedia": (0.3, 0.4),
    "arxiv": (1.5, 1.0),
    "crossref": (1.5, 1.0),
}
HANGS = 0.02
TIMEOUT = 15.0


@dataclass
class _Leg:
    weight: float
    web: bool
    overdue_at: float
    ends_at: float
    grounded: bool = False
    phase: Phase = "working"


def _search(mode: Mode, legs: list[_Leg]) -> tuple[float, float]:
    """When it returns, and the share of the weight that it has heard by then."""
    wait, now = WaitPolicy(mode), 0.0
    for leg in sorted(legs, key=lambda it: it.ends_at):
        if (until := wait.until(legs, now)) < leg.ends_at:
            now = max(now, until)
            break
        now, leg.phase = leg.ends_at, "rows" if leg.ends_at < TIMEOUT else "no_rows"
    heard = sum(leg.weight for leg in legs if leg.phase == "rows")
    return now, heard / sum(leg.weight for leg in legs)


def simulate(mode: Mode, searches: int, seed: int) -> tuple[float, float]:
    """The p95 in seconds, and the percentage of the weight heard."""
    chance, outcomes = random.Random(seed), []
    learnt = {name: LatencyTracker() for name in LOG_NORMAL}
    for _ in range(searches):
        legs = []
        for name, (median, sigma) in LOG_NORMAL.items():
            seconds = inf if chance.random() < HANGS else chance.lognormvariate(log(median), sigma)
            provider, patience = BUILT_IN[name], learnt[name].patience or inf
            legs.append(
                _Leg(provider.weight, provider.kind == "web", patience, min(seconds, TIMEOUT))
            )
            if (
                seconds < TIMEOUT
            ):  # a request runs on after its search, so a late answer teaches too
                learnt[name].observe(seconds)
        outcomes.append(_search(mode, legs))
    waits, shares = zip(*outcomes, strict=True)
    return quantiles(waits, n=20)[-1], 100 * fmean(shares)


def latency_model(run: Run) -> Iterator[Row]:
    def rounds(mode: Mode) -> Iterator[tuple[float, ...]]:
        searches = run.size(8000, 200)
        return zip(*(simulate(mode, searches, seed) for seed in range(run.rounds)), strict=True)

    (all_p95, all_heard), (p95, heard) = rounds("thorough"), rounds("balanced")
    name, against = "Simulated latencies, no Gemini", "(waiting for all)"
    yield Row(f"{name}: p95", "s", all_p95, p95, at_most(5, "s"), against)
    yield Row(f"{name}: weight heard", "%", all_heard, heard, at_least(92, "%"), against)
