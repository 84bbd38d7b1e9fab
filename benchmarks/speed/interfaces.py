"""Each way in, as a block that gives a function: a library method and its arguments to a reply."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any

import httpx

from benchmarks.processes import COMMAND, Child, environment, server

Arguments = dict[str, Any]
Call = Callable[[str, Arguments], dict[str, Any]]  # gives at least `data` and `seconds`

_NAMES = {"extract_content": "read", "search_many": "batch"}  # where they are not the method's
_MCP_TOKENS = 20_000  # the most that a tool gives


def _timed(ask: Callable[[str, Arguments], Any]) -> Call:
    def call(method: str, arguments: Arguments) -> dict[str, Any]:
        start = time.perf_counter()
        data = ask(_NAMES.get(method, method), arguments)
        return {"data": data, "seconds": time.perf_counter() - start}

    return call


@contextmanager
def library(kind: str, settings: Arguments) -> Iterator[Callable[..., dict[str, Any]]]:
    with Child([sys.executable, "-m", "benchmarks.speed.library", kind], settings) as child:
        yield lambda method, arguments, trace=False: child.ask(
            method=method, arguments=arguments, trace=trace
        )


@contextmanager
def command(settings: Arguments) -> Iterator[Call]:
    def ask(name: str, arguments: Arguments) -> Any:
        (_, subject), *options = arguments.items()
        flags = [f"--{option.replace('_', '-')}={value}" for option, value in options]
        words, lines = (["-"], "\n".join(subject)) if name == "batch" else ([subject, "--json"], "")
        done = subprocess.run(
            [COMMAND, name, *words, *flags],
            input=lines,
            capture_output=True,
            encoding="utf-8",
            env=environment(settings),
        )
        if done.returncode:
            raise RuntimeError(f"fansearch {name} exited with {done.returncode}: {done.stderr}")
        if name == "batch":
            return list(map(json.loads, done.stdout.splitlines()))
        return json.loads(done.stdout)

    yield _timed(ask)


@contextmanager
def mcp(settings: Arguments) -> Iterator[Call]:
    """Plain JSON-RPC, so that no client library's time is counted."""
    ids = count()

    def request(method: str, **params: Any) -> Any:
        reply = child.ask(jsonrpc="2.0", id=next(ids), method=method, params=params)
        if "result" not in reply or reply["result"].get("isError"):
            raise RuntimeError(f"fansearch mcp refused {method}: {reply}")
        return reply["result"]

    def ask(name: str, arguments: Arguments) -> Any:
        arguments = {"max_tokens": _MCP_TOKENS} | arguments
        return request("tools/call", name=name, arguments=arguments)["structuredContent"]

    with Child([COMMAND, "mcp"], settings) as child:
        client = {"name": "benchmark", "version": "1"}
        request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        child.send(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}))
        yield _timed(ask)


@contextmanager
def http(settings: Arguments) -> Iterator[Call]:
    def ask(name: str, arguments: Arguments) -> Any:
        return client.post(f"/v1/{name}", json=arguments).raise_for_status().json()

    with (
        server([COMMAND, "serve", "--port"], settings) as port,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60) as client,
    ):
        yield _timed(ask)


INTERFACES = {
    "Async": partial(library, "async"),
    "Sync": partial(library, "sync"),
    "Command": command,
    "MCP": mcp,
    "HTTP": http,
}
