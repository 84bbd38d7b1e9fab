"""No test sees the machine's settings, and no provider URL points anywhere but loopback."""

import os
import re
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from fansearch.http.routing import is_loopback
from fansearch.settings import Settings
from fansearch.settings.sources import warn_once
from fansearch.store import default_file_url
from fansearch.testing import StandIns, reset

hypothesis_settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
hypothesis_settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"
CACHE_VARIABLES = ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")  # macOS obeys the first


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def dead_url():
    """A loopback port that we hold and that refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def only_loopback(host, *args, real=socket.getaddrinfo, **kwargs):
    name = host.decode() if isinstance(host, bytes) else host
    if name and not is_loopback(name):
        raise socket.gaierror(socket.EAI_NONAME, f"Tests do not look up {name}")
    return real(host, *args, **kwargs)


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path, dead_url):
    for name in list(os.environ):
        lowered = name.lower()
        if lowered in Settings.model_fields or re.search("^fansearch_|_proxy$|google", lowered):
            monkeypatch.delenv(name)
    for name in Settings.model_fields:
        if name.endswith(("_api_url", "_instance_url")):
            monkeypatch.setenv(name.upper(), dead_url)
    for name in CACHE_VARIABLES:
        monkeypatch.setenv(name, str(tmp_path / "cache"))
    assert str(tmp_path) in default_file_url(), "this test would use your own store"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    yield
    reset()
    warn_once.cache_clear()


@pytest.fixture
def stand_ins():
    with StandIns() as running:
        yield running


@pytest.fixture(scope="session")
def shared(needs):
    """The folder of third-party test data, which is not part of the project."""
    needs(SHARED.is_dir(), "the folder of third-party test data beside the checkout")
    return SHARED


@pytest.fixture(scope="session")
def needs():
    """Skips a test whose program or data is missing, except in CI, where that is a failure."""

    def check(found, what):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing")
        return found

    return check


@pytest.fixture
def redis_server(needs, tmp_path):
    """A Redis or Valkey process of this test's own, with its `url`."""
    program = needs(shutil.which("redis-server") or shutil.which("valkey-server"), "redis-server")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    log = tmp_path / "redis.log"
    log.touch()
    options = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--logfile", log]
    with subprocess.Popen([program, *options]) as server:
        while "Ready to accept" not in log.read_text():
            assert server.poll() is None, log.read_text()
            time.sleep(0.01)
        server.url = f"redis://127.0.0.1:{port}"
        yield server
        server.kill()


@pytest.fixture
def redis_url(redis_server):
    return redis_server.url
