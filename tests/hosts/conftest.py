"""Each test needs its host's package: .ci/hosts builds the environments and runs them."""

import os
import re
import socket
import tempfile
from pathlib import Path

import pytest

from tests.tools.conftest import client, make_pdf, outage, site, stand_ins  # noqa: F401

DOCS = Path(__file__).parents[2] / "docs"

# Hosts read these when they are imported, and keep files in the home folder.
_home = tempfile.TemporaryDirectory()
os.environ |= {
    "HOME": _home.name,
    "DO_NOT_TRACK": "1",
    "LANGSMITH_TRACING": "false",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "OPENJARVIS_NO_UPDATE_CHECK": "1",
    "TELEMETRY_ENABLED": "false",
}


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """No name resolves, so that a host's own traffic cannot leave the machine either."""
    resolve = socket.getaddrinfo

    def local(host, *args, **kwargs):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            raise socket.gaierror(socket.EAI_NONAME, "not in a test")
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", local)


@pytest.fixture
def example(stand_ins):  # noqa: F811
    """The code under a heading of the manual. Given names, it runs it and returns its own."""

    def find(heading, page="hosts.md", **names):
        section = (DOCS / page).read_text("utf-8").split(f"\n## {heading}\n")[1]
        code = re.search(r"```\w+\n(.*?)```", section, re.DOTALL)[1]
        assert len(code.splitlines()) <= 10
        if not names:
            return code
        exec(code, names)
        return names

    return find


@pytest.fixture
def sloppy():
    """Arguments as a careless model sends them. They ask for three rows."""
    return {"query": "honey bees", "max_results": "3", "recency": "null", "language": ""}
