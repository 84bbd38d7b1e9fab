"""Connections that one read has done with, kept a while for the next read of the same site."""

import asyncio
from collections.abc import Callable
from functools import partial

import anyio
import httpx

from fansearch.http.routing import tls_context
from fansearch.reading import limits
from fansearch.reading.document import Unreadable
from fansearch.settings import Settings

Transport = httpx.AsyncBaseTransport
Transports = Callable[..., Transport]

# A transport knows only addresses, and would lend a connection that was verified for one name to
# another name at the same address. So each serves one origin, through one proxy or none.
Route = tuple[str, str | None]

NETWORK: Transports = partial(
    httpx.AsyncHTTPTransport,
    limits=httpx.Limits(max_connections=100, keepalive_expiry=limits.IDLE_SECONDS),
)


class Connections:
    """Lends each transport to one read at a time. Transports hold no cookies."""

    def __init__(self, settings: Settings, transports: Transports = NETWORK) -> None:
        self._verify = settings.fansearch_verify
        self._new_transport = transports
        self._threads = anyio.CapacityLimiter(1)  # each thread takes 70 MB of address space
        self._idle: dict[Transport, tuple[Route, asyncio.Task[None]]] = {}

    def take(self, route: Route) -> Transport | None:
        """The transport that served this route last, if one is idle."""
        found = next((it for it in reversed(self._idle) if self._idle[it][0] == route), None)
        if found:
            self._idle.pop(found)[1].cancel()
        return found

    async def open(self, route: Route) -> Transport:
        """A new transport. The first loads certificates and imports, which would stall the loop."""
        try:
            return await anyio.to_thread.run_sync(
                lambda: self._new_transport(verify=tls_context(self._verify), proxy=route[1]),
                limiter=self._threads,
            )
        except (ImportError, ValueError, httpx.InvalidURL):  # their text may show a password
            raise Unreadable(
                "network", "The proxy must be an http(s) URL; SOCKS needs httpx[socks]."
            ) from None

    async def give_back(self, route: Route, transport: Transport) -> None:
        """Keeps it until it is taken, has been idle too long or is the oldest of too many."""
        self._idle[transport] = route, asyncio.create_task(self._expire(transport))
        if len(self._idle) > limits.IDLE_CONNECTIONS:
            await self._close(next(iter(self._idle)))

    async def close(self) -> None:
        """Closes the idle connections."""
        while self._idle:
            await self._close(next(iter(self._idle)))

    async def _close(self, transport: Transport) -> None:
        self._idle.pop(transport)[1].cancel()
        await transport.aclose()

    async def _expire(self, transport: Transport) -> None:
        await asyncio.sleep(limits.IDLE_SECONDS)
        del self._idle[transport]
        await transport.aclose()
