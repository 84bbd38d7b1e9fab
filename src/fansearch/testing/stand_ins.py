"""All the stand-ins together, each on a loopback port, served by one thread."""

import asyncio
import random
import socket
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Self

from fansearch.testing import generated
from fansearch.testing.connection import Connection, Handler
from fansearch.testing.demo import index, web
from fansearch.testing.formats import FORMATS
from fansearch.testing.messages import Received
from fansearch.testing.pages import Pages
from fansearch.testing.stand_in import Delay, Source, StandIn

_HOST = "127.0.0.1"
_BACKLOG = 4096


class StandIns:
    """Use it in a `with` block, from sync or async code.

    `demo` serves Python's documentation and samples in place of generated rows, after short delays.
    `readable` serves the pages of web and news rows on loopback, and in a demo those of all rows.
    `keep` bounds each request log to its newest entries.
    """

    def __init__(
        self,
        delay: Delay | None = None,
        *,
        demo: bool = False,
        readable: bool = False,
        keep: int | None = None,
    ) -> None:
        self._delay = (_demo_delay if demo else 0.0) if delay is None else delay
        self._demo = demo
        self._readable = readable
        self._keep = keep
        self._by_name: dict[str, StandIn] = {}
        self._settings: dict[str, str] = {}

    @property
    def settings(self) -> dict[str, str]:
        """Overrides that point every provider here."""
        self._require_started()
        return dict(self._settings)

    @property
    def env(self) -> dict[str, str]:
        """The same as environment variables, for another process."""
        return {name.upper(): value for name, value in self.settings.items()}

    def __getitem__(self, name: str) -> StandIn:
        self._require_started()
        if name not in self._by_name:
            raise KeyError(f"{name!r} has no stand-in. Choose from: {', '.join(self._by_name)}.")
        return self._by_name[name]

    def __iter__(self) -> Iterator[StandIn]:
        self._require_started()
        return iter(self._by_name.values())

    def __enter__(self) -> Self:
        handlers: dict[socket.socket, Handler] = {}
        source: Source = index.rows if self._demo else generated.rows
        if self._demo:  # the one paper index that need not link to its own site
            self._settings["fansearch_extra_providers"] = "openalex"
        if self._demo and self._readable:
            listener, self._settings["fansearch_mirror_url"] = _listen()
            handlers[listener] = web.handle
        elif self._readable:
            listener, url = _listen()
            pages = Pages(url, source)
            handlers[listener], source = pages.handle, pages.rows
            self._settings["fansearch_allow_hosts"] = url.removeprefix("http://")
        for kind in FORMATS:
            listener, url = _listen()
            wire = kind(url)
            one = self._by_name[wire.name] = StandIn(wire, source, self._delay, self._keep)
            handlers[listener] = one.handle
            self._settings |= wire.settings()

        # The ports already listen, so there is no need to wait for the thread.
        self._loop = asyncio.new_event_loop()
        self._stop = asyncio.Event()
        self._errors: list[BaseException] = []
        self._thread = threading.Thread(
            target=self._run, args=(handlers,), name="fansearch-stand-ins", daemon=True
        )
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()
        if self._errors:
            raise RuntimeError("A stand-in could not answer a request.") from self._errors[0]

    def _require_started(self) -> None:
        if not self._by_name:
            raise RuntimeError("Start the stand-ins first: `with StandIns() as stand_ins:`.")

    def _run(self, handlers: dict[socket.socket, Handler]) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(handlers))

    async def _serve(self, handlers: dict[socket.socket, Handler]) -> None:
        live: set[Connection] = set()
        servers = [
            await self._loop.create_server(
                partial(Connection, handle, live, self._errors), sock=listener, backlog=_BACKLOG
            )
            for listener, handle in handlers.items()
        ]
        await self._stop.wait()
        # A connection accepted in the turn before its server closes would leak, so stop accepting.
        with suppress(NotImplementedError):  # Windows' loop has neither readers nor that race
            for listener in handlers:
                self._loop.remove_reader(listener)
        await asyncio.sleep(0)
        for server in servers:
            server.close()
        while live or len(asyncio.all_tasks()) > 1:
            for connection in list(live):
                connection.transport.abort()
            await asyncio.sleep(0)


def _listen() -> tuple[socket.socket, str]:
    # asyncio turns off Nagle's delay only on sockets that name their protocol.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.bind((_HOST, 0))
    listener.listen(_BACKLOG)
    return listener, f"http://{_HOST}:{listener.getsockname()[1]}"


def _demo_delay(request: Received) -> float:
    """OpenAlex's route is the quickest, or a web search would only sometimes show its papers."""
    return 0.1 if request.path.endswith("/works") else random.uniform(0.2, 0.6)
