"""Where a six-provider search's CPU goes, with the fast sender: each row adds a stage."""

import asyncio
import os
import time
from collections.abc import Callable
from itertools import islice
from statistics import median
from xml.etree.ElementTree import fromstring

import uvloop

from benchmarks.processes import StandInProcess, environment, isolated
from benchmarks.queries import queries
from benchmarks.speed.searchers import SIX
from benchmarks.speed.variants import FAST, LIKE_THE_PEER
from benchmarks.tables import print_table
from fansearch import InternetSearch, json_codec
from fansearch.http.aiohttp_sender import AiohttpSender
from fansearch.providers.registry import BUILT_IN
from fansearch.query.parse import parse_query
from fansearch.ranking.listing import Listing
from fansearch.ranking.pipeline import rank_listings

ROUNDS, SEARCHES = 5, 200


def decoded(provider, reply, query):
    return (fromstring if provider.name == "arxiv" else json_codec.loads)(reply.body)


def parsed(provider, reply, query):
    return Listing(provider.name, provider.weight, provider.kind, provider.parse(reply, query).hits)


async def measure() -> dict[str, list[float]]:
    client, sender, texts = InternetSearch(), AiohttpSender(None, True), queries()
    providers = [BUILT_IN[name](client.settings) for name in SIX]

    def bare(read: Callable = lambda *_: None, then: Callable = lambda *_: None) -> Callable:
        async def ask(provider, query):
            return read(provider, await sender.send(provider.request(query)), query)

        async def search(text: str) -> None:
            query = parse_query(text)
            then(query, await asyncio.gather(*(ask(it, query) for it in providers)))

        return search

    stages = {
        "Six requests over aiohttp": bare(),
        "and decoding their JSON and XML": bare(decoded),
        "and making clean rows of them": bare(parsed),
        "and merging and ranking": bare(parsed, rank_listings),
        "and the engine: breakers, waiting, outcomes, its thread": client.search_answered,
    }
    costs: dict[str, list[float]] = {name: [] for name in stages}
    for _ in range(ROUNDS):
        for name, search in stages.items():
            start = time.process_time()
            for text in islice(texts, SEARCHES):
                await search(text)
            costs[name].append(1000 * (time.process_time() - start) / SEARCHES)
    await sender.close()
    return costs


def main() -> None:
    with isolated(), StandInProcess() as stand_ins:
        os.environ |= environment(stand_ins.settings | LIKE_THE_PEER | FAST)
        costs = uvloop.run(measure())
    print_table(("Stage", "CPU so far"), ([it, f"{median(ms):.2f} ms"] for it, ms in costs.items()))


if __name__ == "__main__":
    main()
