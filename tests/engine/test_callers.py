"""One instance under any caller: event loops, threads, forks, and a process that exits."""

import asyncio
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest
import trio

from fansearch import InternetSearch


@pytest.fixture
def search(stand_ins):
    return InternetSearch(**stand_ins.settings, fansearch_providers="serper")


def test_loops_and_threads_share_one_instance_and_its_cache(search, make, stand_ins):
    async def blocking_inside_a_loop():
        return make(fansearch_cache_seconds=900).search("bees", providers="serper")

    batch = [asyncio.run(search.search("bees")) for _ in range(2)]
    asyncio.run(search.close())
    batch += [trio.run(search.search, "bees"), asyncio.run(blocking_inside_a_loop())]
    with ThreadPoolExecutor(8) as threads:
        batch += threads.map(lambda _: asyncio.run(search.search("bees")), range(8))

    assert all(results and results == batch[0] for results in batch)
    assert len(stand_ins["serper"].requests) == 1


@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_every_call_works_under_anyio(search, backend):
    async def use():
        async with search:
            snapshots = [results async for results in search.stream("ants")]
            return [*snapshots, *await search.search_many(["bees"]), await search.search("wasps")]

    assert [len(results) for results in anyio.run(use, backend=backend)] == [10] * 3


@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_cancellation_reaches_a_queued_request(stand_ins, backend, eventually):
    search = InternetSearch(**stand_ins.settings, fansearch_providers="arxiv")

    async def use():
        await search.search("ants")
        with anyio.move_on_after(0.1) as scope:
            await search.search("bees")
        return scope.cancelled_caught

    assert anyio.run(use, backend=backend)
    eventually(lambda: not search._engine.runtime.calls)
    assert len(stand_ins["arxiv"].requests) == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_it_works_on_both_sides_of_a_fork(make, tmp_path):
    search = make(fansearch_store=f"sqlite:///{tmp_path}/store.db")
    search.search("ants")
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(len(search.search("bees")))
    )

    child.start()
    child.join(20)

    assert child.exitcode == 10
    assert len(search.search("wasps")) == 10


@pytest.mark.parametrize("sender", ["httpx", "aiohttp"])
def test_exit_is_quiet_and_waits_for_no_hung_request(stand_ins, sender):
    stand_ins["serper"].fault = "hang"
    program = (
        "import asyncio, fansearch\n"
        "search = fansearch.InternetSearch(research_search_timeout_seconds=600)\n"
        "asyncio.run(search.search('ants', providers='searxng'))\n"
        "asyncio.run(search.search('bees', deadline=0.3))\n"
    )
    env = os.environ | stand_ins.env | {"FANSEARCH_SENDER": sender}

    done = subprocess.run(
        [sys.executable, "-W", "error::ResourceWarning", "-c", program],
        env=env,
        capture_output=True,
        text=True,
        timeout=60,
    )

    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
