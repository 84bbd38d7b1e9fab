"""Searches while providers fail and callers cancel. Exits with 1 if an invariant breaks."""

import argparse
import asyncio
import gc
import logging
import sys
import time
from statistics import fmean

import psutil

from benchmarks.faults import invariants
from benchmarks.faults.invariants import Check
from benchmarks.faults.load import TIMEOUT_SECONDS, Load
from benchmarks.faults.watch import Collections, Log, Stalls, Usage, usage
from benchmarks.processes import REDIS, StandInProcess, isolated, store
from benchmarks.tables import print_table
from fansearch import InternetSearch
from fansearch.engine.fetch import Fetch
from fansearch.engine.request import SearchRequest

SETTINGS = {
    "research_search_timeout_seconds": TIMEOUT_SECONDS,
    "research_grounded_timeout_seconds": TIMEOUT_SECONDS,
    "fansearch_breaker_threshold": 3,  # an outage of 3 s seldom holds eight failures in turn
    "fansearch_breaker_recovery_seconds": 0.5,  # or the faults would stop with the first outage
    # Raised, but for the last three still below the load, so that their queues are in use.
    "fansearch_rates": "serper=1000/s,wikipedia=10/s,arxiv=10/s,crossref=10/s",
}
FEWEST_SEARCHES = 1500
_CPU_SHARE = 0.5  # of one core, for the library and for the stand-ins each
_CALIBRATION_SEARCHES, _CALIBRATION_RATE = 150, 50
_SAMPLE_SECONDS = 0.25
_CLEAR_EVERY = 3000  # searches


async def calibrate(client: InternetSearch, stand_ins: StandInProcess, first_query: int) -> float:
    """The searches a second that this machine carries."""
    processes = psutil.Process(), psutil.Process(stand_ins.process.pid)
    before = [sum(process.cpu_times()[:2]) for process in processes]
    load = Load(client, seed=0, first_query=first_query)
    await load.run(_CALIBRATION_SEARCHES, _CALIBRATION_SEARCHES, _CALIBRATION_RATE)
    used = [sum(it.cpu_times()[:2]) - start for it, start in zip(processes, before, strict=True)]
    return _CPU_SHARE * _CALIBRATION_SEARCHES / max(used)


async def trial(stand_ins: StandInProcess, url: str, options: argparse.Namespace) -> list[Check]:
    log, stalls, samples, under_way = Log(), Stalls(), list[tuple[int, Usage]](), list[int]()
    logging.getLogger().addHandler(log)
    logging.captureWarnings(True)
    settings = stand_ins.settings | {"fansearch_sender": options.sender, "fansearch_store": url}
    client = InternetSearch(**settings, **SETTINGS, fansearch_pacing=options.pacing)
    async with client:  # pays for imports
        await client.search("warm up", deadline=1)
    before = await usage()
    rate = options.rate or await calibrate(client, stand_ins, first_query=options.searches)
    load = Load(client, options.seed)

    async def sample() -> None:
        while True:
            samples.append((load.started, await usage()))
            under_way.append(load.under_way)
            if load.started // _CLEAR_EVERY > samples[max(0, len(samples) - 2)][0] // _CLEAR_EVERY:
                await client.clear_cache()  # row ids last a day, so they would grow all the while
            await asyncio.sleep(_SAMPLE_SECONDS)

    watchers = [asyncio.create_task(sample()), asyncio.create_task(stalls.watch())]
    collections, cpu, wall = Collections(), time.process_time(), time.monotonic()
    await load.run(options.searches, options.at_once, rate)
    cpu, wall = time.process_time() - cpu, time.monotonic() - wall
    longest_collection = collections.longest
    await asyncio.sleep(TIMEOUT_SECONDS + 1)  # requests that outlived their searches end by then
    for watcher in watchers:
        if not watcher.cancel():
            watcher.result()
    idle = await usage()
    gc.collect()
    kept = sum(type(thing) in (SearchRequest, Fetch) for thing in gc.get_objects())
    await client.close()
    await asyncio.sleep(_SAMPLE_SECONDS)
    closed = await usage()

    print(
        f"Seed {options.seed}, {options.sender}, {options.store} store: {wall:.0f} s at up to"
        f" {rate:.0f} searches a second and {cpu / wall:.0%} of a core;"
        f" {fmean(filter(None, under_way)):.0f} at a time on average, {max(under_way)} at most.\n"
        f"Longest garbage collection: {1000 * longest_collection:.0f} ms of CPU.\n"
        f"Outcomes: {', '.join(f'{name} {n:,}' for name, n in load.statuses.most_common())}."
    )
    return [
        invariants.no_exception(load, log),
        invariants.deadlines_kept(load, stalls, longest_collection),
        invariants.rows_kept(load, stalls),
        *invariants.levels(samples, options.searches, invariants.was_starved(load, stalls)),
        invariants.at_rest(before, idle, closed, kept),
        invariants.exercised(stand_ins.tell("counts"), load, log),
    ]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--searches", type=int, default=20_000)
    parser.add_argument("--at-once", type=int, default=200)
    parser.add_argument("--rate", type=float, help="searches a second, in place of calibrating")
    parser.add_argument("--sender", choices=["httpx", "aiohttp"], default="httpx")
    parser.add_argument("--store", choices=["memory", "sqlite", "redis"], default="memory")
    parser.add_argument("--pacing", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.searches < FEWEST_SEARCHES:
        parser.error(f"--searches must be at least {FEWEST_SEARCHES}, for the load to level off.")
    if options.at_once < 1 or not (options.rate is None or options.rate > 0):
        parser.error("--at-once and --rate must be above 0.")
    if options.store == "redis" and not REDIS:
        parser.error("--store redis needs redis-server on the PATH.")
    return options


def main() -> None:
    options = parse_options()
    with (
        isolated(),
        store(options.store) as url,
        StandInProcess(str(options.seed), module="benchmarks.faults.providers") as stand_ins,
    ):
        checks = asyncio.run(trial(stand_ins, url, options))
    print_table(("Invariant", "Measured", "Holds"), (check.cells() for check in checks))
    for check in checks:
        for breach in (check.breaches or [])[:5]:
            print(f"{check.name}: {breach}", file=sys.stderr)
    sys.exit(any(check.breaches for check in checks))


if __name__ == "__main__":
    main()
