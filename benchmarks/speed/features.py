"""Every feature through every interface, at the usual size and at ten times that."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from statistics import median

import psutil

from benchmarks.processes import REDIS, StandInProcess, store
from benchmarks.speed.interfaces import INTERFACES, Call
from benchmarks.speed.jobs import SIZES, Jobs, Reply, jobs
from benchmarks.speed.table import number
from benchmarks.speed.variants import CACHE, Run

HEADINGS = ("Usual size / ten times that (growth)", "Unit", *INTERFACES)
_STORES = {"memory": "memory", "sqlite": "SQLite", "redis": "Redis"}


@dataclass
class Feature:
    name: str
    job: Callable[[Call, int], Reply]
    store: str = "memory"
    lacking: tuple[str, ...] = ()  # interfaces that do not have it
    stand_ins: StandInProcess | None = None


def _features(do: Jobs, readable: StandInProcess) -> Iterator[Feature]:
    for kind, label in _STORES.items():
        forgetful = ("Command",) if kind == "memory" else ()
        yield Feature(f"Search, {label} store, 10 / 100 rows", do.search, kind)
        yield Feature(f"Cached search, {label} store", do.cached_search, kind, forgetful)
    yield Feature("Batch, 20 / 200 queries", do.batch, lacking=("MCP", "HTTP"))
    yield Feature("Read a page, 100 kB / 1 MB", partial(do.read, "html"))
    yield Feature("Read a PDF, 10 / 100 pages", partial(do.read, "pdf"))
    yield Feature("Research, 2,000 / 20,000 tokens", do.research, stand_ins=readable)


def features(run: Run) -> Iterator[list[str]]:
    with jobs(run.stand_ins) as do, StandInProcess("--readable") as readable:
        for feature in _features(do, readable):
            if feature.store == "redis" and not REDIS:
                yield [feature.name, "", *["skipped: no redis-server"] * len(INTERFACES)]
                continue
            times, sizes = zip(*(_cells(run, feature, name) for name in INTERFACES), strict=True)
            yield [feature.name, "ms", *times]
            yield ["", "MB", *sizes]


def _cells(run: Run, feature: Feature, interface: str) -> tuple[str, str]:
    if interface in feature.lacking:
        return "n/a", "n/a"
    ms, megabytes = [], []
    with store(feature.store) as url:
        changes = CACHE | {"fansearch_store": url, "fansearch_allow_hosts": "127.0.0.1"}
        settings = replace(run, stand_ins=feature.stand_ins or run.stand_ins).settings(changes)
        others = set(psutil.Process().children(recursive=True))
        with INTERFACES[interface](settings) as call:
            for size in SIZES[: run.size(2, 1)]:
                job = partial(feature.job, call, size)
                megabytes.append(_peak_megabytes(job, others))  # this call also warms it up
                ms.append(median(1000 * job()["seconds"] for _ in range(run.rounds)))
    return _cell(*ms), _cell(*megabytes)


def _cell(usual: float, tenfold: float | None = None) -> str:
    return number(usual) + (f" / {number(tenfold)} ({tenfold / usual:.1f}x)" if tenfold else "")


def _peak_megabytes(job: Callable[[], Reply], others: set[psutil.Process]) -> float:
    """Resident memory of the interface's processes together, its parsers' included."""
    with ThreadPoolExecutor(1) as pool:
        running, peak = pool.submit(job), 0
        done = False
        while not done:
            done = bool(wait([running], timeout=0.005).done)
            with suppress(psutil.NoSuchProcess):
                ours = set(psutil.Process().children(recursive=True)) - others
                peak = max(peak, sum(map(_resident, ours)))
        running.result()
    return peak / 1e6


def _resident(process: psutil.Process) -> int:
    """Between its fork and its exec, a child shows its parent's memory as its own."""
    is_forking = process.cmdline() == psutil.Process(process.ppid()).cmdline()
    return 0 if is_forking else process.memory_info().rss
