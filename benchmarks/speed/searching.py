"""The library beside the peer: CPU, a burst, and a hung provider."""

from collections.abc import Iterator

from benchmarks.processes import Child
from benchmarks.speed.searchers import SIX
from benchmarks.speed.table import NO_TARGET, Row, at_most, at_most_times, times_better
from benchmarks.speed.variants import Run, Samples


def _cpu(run: Run, workers: dict[str, Child], searches: int, at_once: int = 1) -> Samples:
    for worker in workers.values():
        worker.ask(searches=max(at_once, searches // 5), at_once=at_once)
    return run.in_turn(workers, lambda it: it.ask(searches=searches, at_once=at_once)["cpu_ms"])


def cpu(run: Run) -> Iterator[Row]:
    with run.workers("peer", "httpx", "aiohttp") as workers:
        alone = _cpu(run, workers, run.size(100, 5))
        many = _cpu(run, workers, run.size(200, 50), at_once=50)
    name = "CPU per six-provider search"
    for how, ms in ("alone", alone), ("50 at once", many):
        yield Row(f"{name}, {how}, aiohttp", "ms", ms.get("peer"), ms["aiohttp"], times_better(2))
    yield Row(f"{name}, alone, httpx", "ms", alone.get("peer"), alone["httpx"], at_most_times(1.3))
    yield Row(
        f"{name}, 50 at once, httpx",
        "ms",
        alone["httpx"],
        many["httpx"],
        at_most_times(1.5),
        against="(ours, alone)",
    )


def cached(run: Run) -> Iterator[Row]:
    searches = run.size(100, 5)
    with run.workers("peer-no-gemini", "cached") as workers:

        def measure(worker: Child) -> float:
            uncached = worker.ask(searches=searches)
            is_ours = worker is workers["cached"]
            return (worker.ask(searches=searches, again=True) if is_ours else uncached)["cpu_ms"]

        ms = run.in_turn(workers, measure)
    name, peer = "CPU per cached search, no Gemini", ms.get("peer-no-gemini")
    yield Row(name, "ms", peer, ms["cached"], NO_TARGET, against="(uncached)")


def extras(run: Run) -> Iterator[Row]:
    """What the peer lacks, and the other rows therefore turn off."""
    names = {
        "with-cache": "the cache on (a miss)",
        "with-pacing": "pacing on (no wait)",
        "with-links": "Gemini's ten links resolved",
    }
    with run.workers("aiohttp", *names) as workers:
        ms = _cpu(run, workers, run.size(60, 5))
    for variant, what in names.items():
        name = f"CPU per search with {what}, aiohttp"
        yield Row(name, "ms", ms["aiohttp"], ms[variant], NO_TARGET, against="(ours, off)")


def burst(run: Run) -> Iterator[Row]:
    """Each burst has to open its connections."""
    with run.ordered("delay 0.5", "delay 0"), run.workers("peer", "httpx", "aiohttp") as workers:
        seconds = run.in_turn(
            workers, lambda it: it.ask(searches=50, at_once=50, reconnect=True)["seconds"]
        )
    for sender, factor in ("httpx", 3), ("aiohttp", 6):
        name = f"50 searches at once, providers at 0.5 s, {sender}"
        yield Row(name, "s", seconds.get("peer"), seconds[sender], times_better(factor))


def hang(run: Run) -> Iterator[Row]:
    """Ours with each provider hung in turn. The peer with arXiv hung: it waits longer for most."""

    def measure(worker: Child, provider: str) -> float:
        worker.ask(searches=20, at_once=5)
        with run.ordered(f"fault {provider}=hang", "fault none"):
            return worker.ask(searches=1, hung=provider)["seconds"]

    with run.ordered("delay 0.3", "delay 0"), run.workers("peer", "httpx") as workers:
        peer = [measure(workers["peer"], "arxiv")] if "peer" in workers else None
        ours = [measure(workers["httpx"], name) for name in SIX[: run.size(6, 1)]]
    name = "One provider hangs, the rest take 0.3 s (worst of each in turn)"
    yield Row(name, "s", peer, ours, at_most(1.5, "s"), summary=max)
