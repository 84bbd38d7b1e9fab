import gc
import os
import subprocess
import sys
import time

import anyio
import pytest

from fansearch.reading.document import Unreadable
from fansearch.reading.workers.pool import Workers

pytestmark = pytest.mark.anyio


@pytest.fixture
async def workers():
    yield (pool := Workers())
    await pool.close()


async def test_a_process_is_reused_and_knows_no_keys(workers, monkeypatch, capfd):
    monkeypatch.setenv("SERPER_API_KEY", "SECRET")
    first = await workers.isolate(os.getpid)
    assert await workers.isolate(os.getenv, "SERPER_API_KEY") is None
    assert await workers.isolate(os.write, 1, b"noise") == 5
    assert await workers.isolate(os.getpid) == first != os.getpid()
    assert capfd.readouterr() == ("", "")


async def test_a_crash_or_an_error_fails_only_that_call(workers):
    with pytest.raises(Unreadable, match="died"):
        await workers.isolate(os._exit, 9)
    with pytest.raises(Unreadable, match="ValueError"):
        await workers.isolate(int, "x")
    assert await workers.isolate(int, "7") == 7


@pytest.mark.skipif(sys.platform == "win32", reason="signal 0 is not a probe there")
async def test_a_stuck_process_is_killed(workers):
    stuck = await workers.isolate(os.getpid)
    with anyio.move_on_after(0.05):
        await workers.isolate(time.sleep, 60)
    with anyio.fail_after(10), pytest.raises(ProcessLookupError):
        while True:
            os.kill(stuck, 0)
            await anyio.sleep(0.01)


@pytest.mark.skipif(sys.platform == "win32", reason="signal 0 is not a probe there")
async def test_a_pool_that_is_dropped_leaves_no_process():
    left = await Workers().isolate(os.getpid)
    gc.collect()
    with pytest.raises(ProcessLookupError):
        os.kill(left, 0)


@pytest.mark.parametrize("ending", ["", "os._exit(0)"], ids=["exit", "killed"])
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_an_unguarded_script_runs_once_and_leaves_no_process(tmp_path, ending):
    (tmp_path / "host.py").write_text(f"""
import asyncio, os, threading, time
from fansearch.reading.workers.pool import Workers
loop, workers = asyncio.new_event_loop(), Workers()
threading.Thread(target=loop.run_forever, daemon=True).start()
print(asyncio.run_coroutine_threadsafe(workers.isolate(os.getpid), loop).result(), flush=True)
busy = asyncio.run_coroutine_threadsafe(workers.isolate(time.sleep, 60), loop)
time.sleep(0.05)
{ending}
""")
    host = subprocess.run([sys.executable, "host.py"], capture_output=True, timeout=30, check=True)
    assert host.stderr == b""
    status, give_up = tmp_path / f"/proc/{int(host.stdout)}/stat", time.monotonic() + 10
    with pytest.raises(OSError):
        while time.monotonic() < give_up:
            if ") Z " in status.read_text():
                raise ProcessLookupError
            time.sleep(0.01)
