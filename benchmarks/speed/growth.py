"""What ten times the input costs the library, in CPU and in memory that Python allocates."""

from collections.abc import Iterator
from functools import partial

from benchmarks.speed.interfaces import library
from benchmarks.speed.jobs import SIZES, jobs
from benchmarks.speed.table import Row, at_most_times
from benchmarks.speed.variants import Run

# No process's size hides a fast growth here, nor does a start-up time, as both do in the features.
_MEASURES = (("CPU", "cpu", "ms", 1000), ("peak memory", "allocated", "kB", 1 / 1000))


def growth(run: Run) -> Iterator[Row]:
    with jobs(run.stand_ins) as do, library("async", run.settings({})) as call:
        kinds = {
            "rows": do.search,
            "queries": do.batch,
            "page size": partial(do.convert, "html"),
            "PDF pages": partial(do.convert, "pdf"),
        }
        for kind, job in kinds.items():
            job(call, SIZES[-1])
            for label, key, unit, scale in _MEASURES:
                way = partial(call, trace=key == "allocated")
                rounds = [
                    [job(way, size)[key] * scale for size in SIZES] for _ in range(run.rounds)
                ]
                usual, tenfold = zip(*rounds, strict=True)
                name = f"Ten times the {kind}: {label}"
                yield Row(name, unit, usual, tenfold, at_most_times(12), "(ours, usual size)")
