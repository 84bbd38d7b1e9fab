"""A network backend for httpcore, with less between it and asyncio than its own has.

That one puts a cancel scope and several events around each read and write. They cost CPU, and under
load they lengthen each garbage collection, during which no deadline can be kept.
"""

import asyncio
import socket
import ssl
from typing import Any, Self, cast

import anyio
import httpcore
from aiohappyeyeballs import start_connection
from anyio.abc import ByteStream
from anyio.streams.tls import TLSStream

_NEXT_ADDRESS_SECONDS = 0.25  # as RFC 8305 advises
# asyncio turns Nagle's delay off only for a socket that names its protocol.
_TCP = {"type": socket.SOCK_STREAM, "proto": socket.IPPROTO_TCP}


class Backend(httpcore.AsyncNetworkBackend):
    """It has no timeouts, since the caller cancels."""

    async def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> "_Stream":
        loop = asyncio.get_running_loop()
        try:  # an address needs no look-up, and so no thread
            found = socket.getaddrinfo(host, port, **_TCP, flags=socket.AI_NUMERICHOST)
        except socket.gaierror:
            found = await loop.getaddrinfo(host, port, **_TCP)
        try:
            sock = await start_connection(found, happy_eyeballs_delay=_NEXT_ADDRESS_SECONDS)
        except TimeoutError as error:  # nothing was sent, so it may be retried
            raise httpcore.ConnectError(error) from None
        return _Stream((await loop.create_connection(_Socket, sock=sock))[1])


class _Socket(asyncio.Protocol, ByteStream):
    """A TCP connection: asyncio hands it what arrives, and it keeps that until it is asked for."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)
        self._arrival: asyncio.Future[None] | None = None
        self._error = ""
        self.unread = b""
        self.ended = False

    def data_received(self, data: bytes) -> None:
        if self.unread:  # nobody may ever ask for it
            self._transport.pause_reading()
        self.unread += data
        self._wake()

    def connection_lost(self, exc: Exception | None) -> None:
        self.ended, self._error = True, str(exc or "")
        self._wake()

    def _wake(self) -> None:
        if self._arrival and not self._arrival.done():
            self._arrival.set_result(None)

    async def receive(self, max_bytes: int = 65536) -> bytes:
        if not (self.unread or self.ended):
            self._arrival = asyncio.Future()
            await self._arrival
        if not self.unread:
            raise httpcore.ReadError(self._error) if self._error else anyio.EndOfStream
        data, self.unread = self.unread[:max_bytes], self.unread[max_bytes:]
        if not self.unread:
            self._transport.resume_reading()  # also while idle, to see the server close
        return data

    async def send(self, item: bytes) -> None:
        if not self._transport.is_closing():  # the read that follows says why
            self._transport.write(item)

    async def send_eof(self) -> None:
        self._transport.write_eof()

    async def aclose(self) -> None:
        self._transport.abort()


class _Stream(httpcore.AsyncNetworkStream):
    """A socket as httpcore wants it. The TLS is anyio's, as asyncio's holds 256 kB a connection."""

    def __init__(self, connected: _Socket) -> None:
        self._socket = connected
        self._bytes: ByteStream = connected

    async def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: Any = None
    ) -> Self:
        try:
            self._bytes = await TLSStream.wrap(
                self._socket,
                hostname=server_hostname,
                ssl_context=ssl_context,
                standard_compatible=False,  # HTTP marks the end of a reply itself
            )
        except BaseException as error:
            await self.aclose()
            if isinstance(error, anyio.EndOfStream):
                raise httpcore.ConnectError("It was closed during the TLS handshake.") from None
            raise
        return self

    async def read(self, max_bytes: int, timeout: Any = None) -> bytes:
        try:
            return await self._bytes.receive(max_bytes)
        except anyio.EndOfStream:
            return b""

    async def write(self, buffer: bytes, timeout: Any = None) -> None:
        if buffer:
            await self._bytes.send(buffer)

    async def aclose(self) -> None:
        await self._socket.aclose()

    def get_extra_info(self, info: str) -> Any:
        """httpcore drops an idle connection that is readable, since the server is closing it."""
        return (self._socket.ended or bool(self._socket.unread)) if info == "is_readable" else None
