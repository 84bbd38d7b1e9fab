"""From the command's start to its printed results, beside the peer's import alone."""

import subprocess
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.processes import COMMAND, environment, store
from benchmarks.queries import queries
from benchmarks.speed.searchers import ROWS, SIX
from benchmarks.speed.table import Row, times_better
from benchmarks.speed.variants import Run

_PEER_IMPORT = """
import time
start = time.perf_counter()
import jarviscore.core, jarviscore.search
print(time.perf_counter() - start)
"""


def start_up(run: Run) -> Iterator[Row]:
    with store("sqlite") as url:  # the command's default kind
        settings, asked = run.settings({"fansearch_store": url}), queries()
        rivals = {
            "for a person": lambda: _ours(run, settings, next(asked)),
            "--json": lambda: _ours(run, settings, next(asked), "--json"),
        }
        forms = list(rivals)
        if run.peer_python:
            rivals["peer"] = partial(_peer, run.peer_python)
        for measure in rivals.values():
            measure()  # writes the bytecode, and the store
        seconds = run.in_turn(rivals, lambda measure: measure())
    for form in forms:
        name = f"Process start to printed results, {form}"
        yield Row(name, "s", seconds.get("peer"), seconds[form], times_better(5), "(import)")


def _peer(python: str) -> float:
    return float(subprocess.check_output([python, "-c", _PEER_IMPORT]))


def _ours(run: Run, settings: dict[str, Any], *arguments: str) -> float:
    run.stand_ins.tell("clear")
    start = time.perf_counter()
    with subprocess.Popen(
        [COMMAND, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=environment(settings),
    ) as command:
        printed = b""
        while chunk := command.stdout.read1():
            printed, seconds = printed + chunk, time.perf_counter() - start
    counts = run.stand_ins.tell("counts")
    each_asked_once = all(counts[name]["requests"] == 1 for name in SIX)
    if command.returncode or printed.count(b"http") < ROWS or not each_asked_once:
        raise RuntimeError(f"The command did not search ({counts}):\n{printed.decode()}")
    return seconds
