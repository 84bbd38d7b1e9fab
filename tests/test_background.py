"""Calls from other threads and loops into the background loop."""

import asyncio
import gc
import threading
from concurrent.futures import CancelledError

import anyio
import pytest

from fansearch.engine import runtime


@pytest.fixture
def loop():
    return runtime.current().loop


def test_an_error_is_not_logged_once_its_caller_and_its_loop_have_gone(loop, caplog):
    began, left = threading.Event(), threading.Event()

    async def fail_when_cancelled():
        try:
            began.set()
            await asyncio.sleep(60)
        finally:
            left.wait(10)
            raise ZeroDivisionError

    async def leave():
        call = asyncio.create_task(loop.call(fail_when_cancelled))
        await asyncio.to_thread(began.wait, 10)
        call.cancel()

    asyncio.run(leave())
    left.set()
    loop.block(lambda: asyncio.sleep(0.01))
    gc.collect()

    assert (began.is_set(), caplog.records) == (True, [])


def test_a_blocking_call_that_times_out_is_cancelled(loop):
    cancelled = threading.Event()

    async def hang():
        try:
            await asyncio.sleep(60)
        finally:
            cancelled.set()

    with pytest.raises(TimeoutError):
        loop.block(hang, 0.01)

    assert cancelled.wait(10)


def test_a_blocking_call_from_the_loop_itself_is_refused(loop):
    async def call_back():
        loop.block(anyio.lowlevel.checkpoint)

    with pytest.raises(RuntimeError, match="blocking call"):
        loop.block(call_back)


@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_work_that_another_cancels_does_not_cancel_its_caller(loop, backend):
    async def cancelled_from_within():
        asyncio.current_task().cancel()
        await asyncio.sleep(60)

    with pytest.raises(CancelledError):
        anyio.run(loop.call, cancelled_from_within, backend=backend)
