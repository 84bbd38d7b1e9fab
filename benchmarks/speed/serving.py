"""`fansearch serve` under 200 clients, beside the library with as many searches at once."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice

import aiohttp

from benchmarks.processes import COMMAND, server, store
from benchmarks.queries import queries
from benchmarks.speed.searchers import ROWS, SIX
from benchmarks.speed.table import Row, at_least_times
from benchmarks.speed.variants import Run
from fansearch import json_codec

_STORES = {"sqlite": "its default SQLite store", "memory": "memory store"}


def serving(run: Run) -> Iterator[Row]:
    clients, searches, asked = run.size(200, 10), run.size(600, 20), queries()

    def served(port: int, count: int = searches) -> float:
        return asyncio.run(_load(port, islice(asked, count), clients))

    with run.workers("aiohttp") as workers, ExitStack() as stack:
        rivals = {
            "library": lambda: workers["aiohttp"].ask(searches=searches, at_once=clients)["seconds"]
        }
        for kind in _STORES:
            settings = run.settings({"fansearch_store": stack.enter_context(store(kind))})
            port = stack.enter_context(server([COMMAND, "serve", "--port"], settings))
            served(port, 1)
            rivals[kind] = partial(served, port)
        rates = run.in_turn(rivals, lambda seconds: searches / seconds())
    for kind, label in _STORES.items():
        name = f"`serve`, one worker, {clients} clients, no errors, {label}"
        yield Row(name, "a second", rates["library"], rates[kind], at_least_times(0.5), "(library)")


async def _load(port: int, waiting: Iterator[str], clients: int) -> float:
    async def client() -> None:
        for query in waiting:
            async with session.post("/v1/search", json={"query": query}) as reply:
                body = await reply.read()
            if reply.status != 200:
                raise RuntimeError(f"serve answered {reply.status}: {body!r:.300}")
            found = json_codec.loads(body)
            heard = {name for name, outcome in found["providers"].items() if outcome["count"]}
            if len(found["results"]) != ROWS or heard != set(SIX):
                raise RuntimeError(f"serve gave a part of a search: {found['providers']}")

    connector = aiohttp.TCPConnector(limit=0)
    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}", connector=connector) as session:
        start = time.perf_counter()
        await asyncio.gather(*(client() for _ in range(clients)))
        return time.perf_counter() - start
