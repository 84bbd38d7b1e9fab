"""One instance under any caller: event loops, threads, forks, and a process that exits."""

import asyncio
import multiprocessing
import os
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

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
    eventually(lambda: not search._engine.runtime.fetches.running)
    assert len(stand_ins["arxiv"].requests) == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_both_sides_of_a_fork_search_and_count_together(make, status_of):
    search = make(fansearch_store="sqlite:///store.db", fansearch_providers="serper")
    search.search("ants")
    forking = multiprocessing.get_context("fork")
    together = forking.Barrier(2, timeout=20)

    def go_on():
        search.search("bees")
        together.wait()
        together.wait()
        sys.exit(len(search.search("wasps")))

    child = forking.Process(target=go_on)
    child.start()
    together.wait()
    search.close()  # it must not take itself for the file's last user
    together.wait()
    child.join(20)

    assert child.exitcode == 10
    assert len(search.search("hornets")) == 10
    assert status_of(search, "serper").requests_today == 4


def test_a_blocking_batch_runs_the_callers_code_on_the_callers_thread(make):
    search, threads = make(fansearch_providers="serper"), set()

    def queries():
        threads.add(threading.current_thread())
        yield from ("ants", "bees")

    def follow_up(_, results):
        threads.add(threading.current_thread())
        assert search.search(results[0]["title"])

    assert len(search.search_many(queries(), on_result=follow_up)) == 2
    assert threads == {threading.current_thread()}


@pytest.mark.parametrize("blocking", [True, False])
def test_urls_from_a_database_cursor_are_read_on_the_callers_thread(search, make, blocking):
    with closing(sqlite3.connect(":memory:")) as database:
        urls = (url for (url,) in database.execute("VALUES ('one'), ('two')"))
        pages = make().extract_many(urls) if blocking else asyncio.run(search.extract_many(urls))

    assert [page["error_type"] for page in pages] == ["unknown_source"] * 2


@pytest.mark.anyio
async def test_a_batch_ends_with_its_callbacks_own_error(search, stand_ins):
    stand_ins["serper"].delay = 0.05

    with pytest.raises(ZeroDivisionError):
        await search.search_many(map(str, range(99)), concurrency=1, on_result=lambda *_: 1 / 0)

    await anyio.sleep(0.2)
    assert len(stand_ins["serper"].requests) <= 3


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
