"""Times fansearch beside jarviscore-framework 3.0.0, against stand-ins in another process."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.processes import StandInProcess, isolated
from benchmarks.speed import features, growth, latency_model, searching, serving, start_up
from benchmarks.speed.table import HEADINGS
from benchmarks.speed.variants import Run
from benchmarks.tables import print_table

ROWS = {
    "hang": searching.hang,
    "latency": latency_model.latency_model,
    "burst": searching.burst,
    "cpu": searching.cpu,
    "cached": searching.cached,
    "start-up": start_up.start_up,
    "serve": serving.serving,
    "growth": growth.growth,
    "extras": searching.extras,
}
PARTS = [*ROWS, "features"]
PEER, PEER_VERSION = "jarviscore-framework", "3.0.0"


def has_peer(python: str) -> bool:
    code = f"from importlib.metadata import version; print(version({PEER!r}))"
    found = subprocess.run([python, "-c", code], capture_output=True, text=True)
    return found.stdout.strip() == PEER_VERSION


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--peer-python", metavar="PATH", help=f"a Python that has {PEER}")
    parser.add_argument("--only", action="append", choices=PARTS, help="may be repeated")
    parser.add_argument("--rounds", type=int, choices=range(1, 101), metavar="N", help="default: 5")
    parser.add_argument("--quick", action="store_true", help="only check that everything runs")
    options = parser.parse_args()
    if options.peer_python:
        found = shutil.which(options.peer_python)
        if not found or not has_peer(found):
            parser.error(f"{options.peer_python} is not a Python with {PEER} {PEER_VERSION}.")
        options.peer_python = str(Path(found).absolute())  # resolving would leave its venv
    elif has_peer(sys.executable):
        options.peer_python = sys.executable
    return options


def main() -> None:
    options = parse_options()
    rounds, chosen = options.rounds or (1 if options.quick else 5), options.only or PARTS
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"Python {platform.python_version()}, {machine}. Rounds: {rounds}.")
    if not options.peer_python:
        print(f"The peer is skipped: {PEER} {PEER_VERSION} is not installed; see --peer-python.")
    if options.quick:
        print("A quick run: its figures are too few to judge.")
    with isolated(), StandInProcess() as stand_ins:
        run = Run(stand_ins, options.peer_python, rounds, options.quick)
        if measures := [measure for name, measure in ROWS.items() if name in chosen]:
            rows = (row for measure in measures for row in measure(run))
            print_table(HEADINGS, (row.cells(judge=not run.quick) for row in rows))
        if "features" in chosen:
            print_table(features.HEADINGS, features.features(run))


if __name__ == "__main__":
    main()
