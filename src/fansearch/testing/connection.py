"""One HTTP/1.1 connection. h11 reads it; replies are written raw, so that they can be broken."""

import asyncio
import socket
import struct
import sys
import time
from collections.abc import Callable, Coroutine
from http.client import responses
from urllib.parse import parse_qsl

import h11

from fansearch.testing.messages import Received, Reply

# About as many as a real API sends, since a client spends time on each.
_USUAL_HEADERS = {
    "Server": "fansearch-stand-in",
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "Accept, Content-Type, Origin, X-Requested-With",
    "Access-Control-Expose-Headers": "Link, Retry-After",
    "Cache-Control": "private, must-revalidate, max-age=0",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Permissions-Policy": "interest-cohort=()",
    "Referrer-Policy": "no-referrer",
    "Strict-Transport-Security": "max-age=31536000; includeSubDomains",
    "Vary": "Origin, Accept-Encoding",
    "Via": "1.1 loopback",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "SAMEORIGIN",
}
_USUAL_LINES = "".join(f"{name}: {value}\r\n" for name, value in _USUAL_HEADERS.items())
_NO_LINGER = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)

Handler = Callable[[Received, "Connection"], Coroutine[None, None, None]]


class Connection(asyncio.Protocol):
    """Runs the handler for each request in turn, and cancels it when the client leaves."""

    transport: asyncio.Transport

    def __init__(
        self, handle: Handler, live: set["Connection"], errors: list[BaseException]
    ) -> None:
        self._handle = handle
        self._live = live
        self._errors = errors
        self._task: asyncio.Task[None] | None = None
        self._writable = asyncio.Event()
        self._writable.set()
        self._parser = h11.Connection(h11.SERVER)
        self._body = bytearray()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = transport  # type: ignore[assignment]
        self._live.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._live.discard(self)
        if self._task:
            self._task.cancel()

    def pause_writing(self) -> None:
        self._writable.clear()

    def resume_writing(self) -> None:
        self._writable.set()

    def data_received(self, data: bytes) -> None:
        self._parser.receive_data(data)
        try:
            while not self._task and (event := self._parser.next_event()) is not h11.NEED_DATA:
                if isinstance(event, h11.Request):
                    self._head = event
                elif isinstance(event, h11.Data):
                    self._body += event.data
                else:
                    self._task = asyncio.create_task(self._serve(self._received()))
        except h11.RemoteProtocolError as error:
            refusal = Reply.text(str(error), error.error_status_hint)
            self.transport.write(head_of(refusal, len(refusal.body)) + refusal.body)
            self.transport.close()

    def send(self, reply: Reply) -> None:
        """A whole reply at once."""
        body = b"" if self._head.method == b"HEAD" else reply.body
        self.transport.write(head_of(reply, len(reply.body)) + body)

    async def write(self, data: bytes) -> None:
        """Part of a reply, no faster than the client reads."""
        self.transport.write(data)
        await asyncio.sleep(0)  # lets a lost connection cancel the writer
        await self._writable.wait()

    def reset(self) -> None:
        """Ends the connection with a TCP reset."""
        ours = self.transport.get_extra_info("socket")
        ours.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _NO_LINGER)
        self.transport.abort()

    def _received(self) -> Received:
        path, _, query = self._head.target.decode().partition("?")
        return Received(
            time.time(),
            self._head.method.decode(),
            path,
            dict(parse_qsl(query, keep_blank_values=True)),
            {name.decode(): value.decode("latin-1") for name, value in self._head.headers},
            bytes(self._body),
        )

    async def _serve(self, request: Received) -> None:
        try:
            await self._handle(request, self)
        except Exception as error:  # a bug in the test, which must not pass for an outage
            self._errors[:] = self._errors or [error]
            self.transport.abort()
        if self._parser.their_state is h11.MUST_CLOSE:
            self.transport.close()
        unread, _ = self._parser.trailing_data
        self._task, self._parser, self._body = None, h11.Connection(h11.SERVER), bytearray()
        if unread and not self.transport.is_closing():
            self.data_received(unread)


def head_of(reply: Reply, length: int | None) -> bytes:
    """Without a length, the body runs until the connection closes."""
    own = "".join(f"{name}: {value}\r\n" for name, value in reply.headers.items())
    if "content-length" not in map(str.lower, reply.headers):
        own += "Connection: close\r\n" if length is None else f"Content-Length: {length}\r\n"
    status = f"HTTP/1.1 {reply.status} {responses.get(reply.status, 'Unknown')}\r\n"
    return f"{status}{_USUAL_LINES}{own}\r\n".encode()
