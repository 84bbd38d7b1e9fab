"""The default sender."""

import logging
import ssl
import time
from collections import deque
from collections.abc import AsyncIterable
from contextvars import ContextVar
from typing import cast

import httpcore  # noqa: F401  httpx would import it within the first request's slot in the rate
import httpx

from fansearch.http.body import read_body
from fansearch.http.messages import Request, Response
from fansearch.http.routing import proxy_for, tls_context
from fansearch.http.sender import KEEP_ALIVE_SECONDS, MAX_REPLY_BYTES, Unreachable, origin_of

_ONE_CONNECTION = httpx.Limits(max_connections=1, keepalive_expiry=KEEP_ALIVE_SECONDS)

# At DEBUG httpcore logs a reply's headers, where a provider may echo the key. Others' stay logged.
_sending = ContextVar("sending", default=False)
logging.getLogger("httpcore.http11").addFilter(lambda _: not _sending.get())


class _Origin:
    """A stack of one-connection transports: one pool's cost grows with the square of its load."""

    def __init__(self, origin: str, proxy: str | None, verify: bool | str) -> None:
        self.proxy = proxy_for(origin, proxy)
        secure = origin.startswith("https:")
        self.tls = tls_context(verify) if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self.idle: deque[tuple[float, httpx.AsyncHTTPTransport]] = deque()

    def take(self) -> httpx.AsyncHTTPTransport:
        if self.idle:
            return self.idle.pop()[1]
        return httpx.AsyncHTTPTransport(verify=self.tls, proxy=self.proxy, limits=_ONE_CONNECTION)

    async def close_idle_since(self, moment: float) -> None:
        while self.idle and self.idle[0][0] <= moment:
            await self.idle.popleft()[1].aclose()


class HttpxSender:
    """Calls httpx's transport, not its client, which logs URLs and so the keys in them."""

    def __init__(self, proxy: str | None, verify: bool | str) -> None:
        self._proxy = proxy
        self._verify = verify
        self._origins: dict[str, _Origin] = {}

    async def send(self, request: Request) -> Response:
        name = origin_of(request.url)
        if (origin := self._origins.get(name)) is None:
            origin = self._origins[name] = _Origin(name, self._proxy, self._verify)
        transport = origin.take()
        _sending.set(True)
        try:
            response = await _exchange(transport, request)
        except BaseException as error:
            await transport.aclose()
            if isinstance(error, httpx.TimeoutException | TimeoutError):
                raise TimeoutError from None
            if isinstance(error, httpx.TransportError | OSError):
                raise Unreachable(error) from None
            raise
        now = time.monotonic()
        origin.idle.append((now, transport))
        await origin.close_idle_since(now - KEEP_ALIVE_SECONDS)
        return response

    async def close(self) -> None:
        for origin in list(self._origins.values()):
            await origin.close_idle_since(time.monotonic())


async def _exchange(transport: httpx.AsyncHTTPTransport, request: Request) -> Response:
    headers = {"Accept": "*/*", "Accept-Encoding": "gzip", **request.headers}
    reply = await transport.handle_async_request(
        httpx.Request(request.method, request.url, headers=headers, content=request.body)
    )
    received = {
        name.lower().decode("latin-1"): value.decode("latin-1") for name, value in reply.headers.raw
    }
    chunks = cast("AsyncIterable[bytes]", reply.stream)
    body = await read_body(chunks, received.get("content-encoding", ""), MAX_REPLY_BYTES)
    await reply.aclose()
    return Response(reply.status_code, body, received)
