import asyncio

import pytest

from fansearch.single_flight import Closed, SingleFlight

pytestmark = pytest.mark.anyio


class Work:
    """Each run gives its own number, once the test lets it."""

    def __init__(self):
        self.flights, self.go = SingleFlight(), asyncio.Event()
        self.runs = self.ended = 0

    async def __call__(self):
        number = self.runs = self.runs + 1
        try:
            await self.go.wait()
            return number
        finally:
            self.ended += 1

    async def ask(self, key="a", **options):
        caller = asyncio.create_task(self.flights.run(key, self, **options))
        await settle()
        return caller


async def settle():
    for _ in range(5):
        await asyncio.sleep(0)


async def test_callers_share_a_run_unless_their_key_differs_or_they_want_a_fresh_one():
    work = Work()
    callers = [await work.ask(), await work.ask(), await work.ask("b")]
    callers += [await work.ask(fresh=True), await work.ask()]
    work.go.set()
    assert await asyncio.gather(*callers) == [1, 1, 2, 3, 3]
    assert await work.flights.run("a", work) == 4


async def test_work_ends_when_its_last_caller_leaves():
    work = Work()
    for caller, ended in zip([await work.ask(), await work.ask()], (0, 1), strict=True):
        caller.cancel()
        await settle()
        assert work.ended == ended


async def test_closing_fails_those_who_wait():
    work = Work()
    callers = [await work.ask(), await work.ask(fresh=True)]
    await work.flights.close()
    for caller in callers:
        with pytest.raises(Closed):
            await caller
