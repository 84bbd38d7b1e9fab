"""One variant of ours in this process, to run under a profiler. The stand-ins run in another."""

import argparse
import asyncio
import os
from pathlib import Path

from benchmarks.processes import StandInProcess, environment, isolated
from benchmarks.speed.searchers import Ours
from benchmarks.speed.variants import LIKE_THE_PEER, VARIANTS
from benchmarks.speed.worker import Load


async def profile(variant: str, searches: int, at_once: int, output: Path | None) -> None:
    load, again = Load(Ours()), variant == "cached"
    searches = min(searches, 300) if again else searches  # more would not fit in the cache
    await load.run(searches if again else max(20, at_once), at_once)
    if output:
        import yappi  # follows every thread: the engine has its own, which cProfile would miss

        yappi.start(builtins=True)
    print(await load.run(searches, at_once, again=again))
    if output:
        yappi.stop()
        yappi.get_func_stats().save(str(output), type="pstat")
    await load.close()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed.profile", description=__doc__)
    parser.add_argument("variant", choices=[name for name in VARIANTS if "peer" not in name])
    parser.add_argument("--searches", type=int, default=500)
    parser.add_argument("--at-once", type=int, default=1)
    parser.add_argument(
        "--pstats", type=lambda name: Path(name).absolute(), help="write a CPU profile there"
    )
    options = parser.parse_args()
    with isolated(), StandInProcess() as stand_ins:
        os.environ |= environment(stand_ins.settings | LIKE_THE_PEER | VARIANTS[options.variant])
        asyncio.run(profile(options.variant, options.searches, options.at_once, options.pstats))


if __name__ == "__main__":
    main()
