"""One variant's process. Each line on stdin holds the arguments of `Load.run`."""

import asyncio
import json
import sys
import time
from itertools import islice

from benchmarks.queries import queries
from benchmarks.speed.searchers import ROWS, Ours, Peer, providers_on


class Load:
    def __init__(self, searcher: Ours | Peer) -> None:
        self._searcher = searcher
        self._queries = queries()
        self._latest: list[str] = []

    async def run(
        self,
        searches: int,
        at_once: int = 1,
        *,
        again: bool = False,
        reconnect: bool = False,
        hung: str | None = None,
    ) -> dict[str, float]:
        """`again` repeats the last run's queries, which must then come from the cache."""
        if not again:
            self._latest = list(islice(self._queries, searches))
        waiting = iter(self._latest)
        expected = {name: "cache" if again else "wire" for name in providers_on() if name != hung}
        if reconnect:
            await self.close()
        await self._searcher.client.initialize()

        async def work() -> None:
            for query in waiting:
                rows, heard = await self._searcher.search(query)
                if len(rows) != ROWS or heard != expected:
                    why = getattr(rows, "failures", "")
                    raise RuntimeError(f"{len(rows)} rows from {heard}, not {expected}. {why}")

        cpu, wall = time.process_time(), time.perf_counter()  # the CPU of every thread
        await asyncio.gather(*(work() for _ in range(at_once)))
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        return {"cpu_ms": 1000 * cpu / len(self._latest), "seconds": wall}

    async def close(self) -> None:
        await self._searcher.client.close()


def main() -> None:
    load = Load(Peer() if sys.argv[1] == "peer" else Ours())
    with asyncio.Runner() as runner:
        try:
            for line in sys.stdin:
                print(json.dumps(runner.run(load.run(**json.loads(line)))), flush=True)
        finally:
            runner.run(load.close())


if __name__ == "__main__":
    main()
