"""The product's own waiting and learning, on a simulated clock with assumed latencies."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import inf, log
from statistics import fmean, median, quantiles

from benchmarks.speed.table import Row, at_least, at_most
from benchmarks.speed.variants import Run
from fansearch.engine.cache import StoredPage
from fansearch.engine.configured import ConfiguredProvider
from fansearch.engine.fetch import Progress, ProviderResult
from fansearch.engine.request import Mode, SearchRequest
from fansearch.engine.state import LatencyTracker, Timing
from fansearch.engine.waiting import WaitPolicy
from fansearch.hit import Hit
from fansearch.providers.registry import BUILT_IN
from fansearch.query.parse import parse_query
from fansearch.settings import Settings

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

_SETTINGS = Settings.only()
PROVIDERS = {name: ConfiguredProvider(it(_SETTINGS), _SETTINGS) for name, it in BUILT_IN.items()}


def replay(
    request: SearchRequest,
    hits: Mapping[str, Sequence[Hit]],
    seconds: Mapping[str, float],
    timings: Mapping[str, Timing] | None = None,
) -> tuple[float, set[str]]:
    """When a search returns whose providers take so long, and whom it has heard by then."""
    policy, now = WaitPolicy(request), 0.0
    pending = {name: Progress(ProviderResult(PROVIDERS[name]), sent_at=0) for name in seconds}
    for name, timing in (timings or {}).items():
        pending[name].timing = timing
    for name in sorted(seconds, key=seconds.get):
        while (until := max(policy.limits(pending.values(), now))) < seconds[name]:
            if until <= now:
                return now, {it for it in seconds.keys() - pending.keys() if seconds[it] < TIMEOUT}
            now = until
        now, result = seconds[name], pending.pop(name).result
        pages = {"": StoredPage(10, list(hits[name]))} if now < TIMEOUT else {}
        policy.hear(replace(result, pages=pages), now)
    return now, {name for name in seconds if seconds[name] < TIMEOUT}


def simulate(mode: Mode, link: str, searches: int, seed: int) -> tuple[float, float, float]:
    """The median and the p95 in seconds, and the percentage of the weight heard."""
    chance, waits, shares = random.Random(seed), [], []
    request = SearchRequest(parse_query("honey bees"), 0.0, mode=mode)
    hits = dict.fromkeys(LOG_NORMAL, tuple(Hit(f"{link}{n}", "Honey bees") for n in range(10)))
    learnt = {name: LatencyTracker() for name in LOG_NORMAL}
    weight = sum(PROVIDERS[name].weight for name in LOG_NORMAL)
    for _ in range(searches):
        seconds = {
            name: min(TIMEOUT, inf if chance.random() < HANGS else chance.lognormvariate(log(m), s))
            for name, (m, s) in LOG_NORMAL.items()
        }
        wait, heard = replay(request, hits, seconds, {n: it.timing() for n, it in learnt.items()})
        waits.append(wait)
        shares.append(sum(PROVIDERS[name].weight for name in heard) / weight)
        for name in (name for name in seconds if seconds[name] < TIMEOUT):
            learnt[name].observe(seconds[name], 0)  # a late answer teaches too
    return median(waits), quantiles(waits, n=20)[-1], 100 * fmean(shares)


def latency_model(run: Run) -> Iterator[Row]:
    def rounds(mode: Mode, link: str) -> Iterator[tuple[float, ...]]:
        runs = (simulate(mode, link, run.size(4000, 200), seed) for seed in range(run.rounds))
        return zip(*runs, strict=True)

    all_median, all_p95, all_heard = rounds("thorough", "https://example.org/")
    everyday, everyday_p95, _ = rounds("balanced", "https://example.org/")
    _, p95, heard = rounds("balanced", "https://doi.org/10.5555/")
    name, against = "Simulated latencies, no Gemini", "(waiting for all)"
    yield Row(f"{name}, everyday: median", "s", all_median, everyday, at_most(1.9, "s"), against)
    yield Row(f"{name}, everyday: p95", "s", all_p95, everyday_p95, at_most(5, "s"), against)
    yield Row(f"{name}, scientific: p95", "s", all_p95, p95, at_most(5, "s"), against)
    yield Row(
        f"{name}, scientific: weight heard", "%", all_heard, heard, at_least(92, "%"), against
    )
