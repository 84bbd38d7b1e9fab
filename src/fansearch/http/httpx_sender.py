"""The default sender."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import AsyncIterable
from string import punctuation
from threading import current_thread
from typing import cast
from urllib.parse import quote, unquote_to_bytes, urlsplit

import httpcore
from ada_url import URL

from fansearch.background import THREAD_NAME
from fansearch.http.body import BadEncoding, TooLarge, read_body
from fansearch.http.messages import Request, Response
from fansearch.http.routing import proxy_for, tls_context
from fansearch.http.sender import KEEP_ALIVE_SECONDS, MAX_REPLY_BYTES, Unreachable, origin_of
from fansearch.http.sockets import Backend

# Behind a proxy it is a pool of one, since `respx` would otherwise see only the tunnel.
Connection = httpcore.AsyncHTTPConnection | httpcore.AsyncConnectionPool

_BACKEND = Backend()
_PROXY_SCHEMES = ("http", "https", "socks5", "socks5h")

# At DEBUG httpcore logs a reply's headers, where a provider may echo the key. Others' stay logged.
logging.getLogger("httpcore.http11").addFilter(lambda _: current_thread().name != THREAD_NAME)


class _Origin:
    """A server and a stack of its idle connections: a pool's cost grows with its load squared."""

    def __init__(self, name: str, proxy: str | None, verify: bool | str) -> None:
        url = URL(name)
        self._name = name
        self._origin = httpcore.URL(url.origin).origin
        self._headers = {"Host": url.host, "Accept": "*/*", "Accept-Encoding": "gzip"}
        self._tls = tls_context(verify) if url.protocol == "https:" else None
        self._proxy = _parsed(proxy) if (proxy := proxy_for(name, proxy)) else None
        self.idle: deque[tuple[float, Connection]] = deque()

    async def take(self) -> Connection:
        await self.close_idle_since(time.monotonic() - KEEP_ALIVE_SECONDS)
        while self.idle:
            if _is_usable(connection := self.idle.pop()[1]):
                return connection
            await connection.aclose()
        if self._proxy:
            return httpcore.AsyncConnectionPool(self._tls, self._proxy, max_connections=1)
        return httpcore.AsyncHTTPConnection(self._origin, self._tls, network_backend=_BACKEND)

    async def close_idle_since(self, moment: float) -> None:
        while self.idle and self.idle[0][0] <= moment:
            await self.idle.popleft()[1].aclose()

    def prepared(self, request: Request) -> httpcore.Request:
        rest = request.url.removeprefix(self._name).removeprefix("/").partition("#")[0]
        at, target = self._origin, quote(f"/{rest}", safe=punctuation)
        url = httpcore.URL(scheme=at.scheme, host=at.host, port=at.port, target=target)
        usual = self._headers
        if request.body or request.method in ("POST", "PUT", "PATCH"):
            usual = usual | {"Content-Length": str(len(request.body or b""))}
        given = set(map(str.title, request.headers))
        headers = [*(it for it in usual.items() if it[0] not in given), *request.headers.items()]
        return httpcore.Request(request.method, url, headers=headers, content=request.body)


class HttpxSender:
    """Calls httpcore, the layer below httpx, whose client logs URLs and so the keys in them."""

    def __init__(self, proxy: str | None, verify: bool | str) -> None:
        self._proxy = proxy
        self._verify = verify
        self._origins: dict[str, _Origin] = {}

    async def send(self, request: Request) -> Response:
        name = origin_of(request.url)
        if (origin := self._origins.get(name)) is None:
            origin = self._origins[name] = _Origin(name, self._proxy, self._verify)
        prepared, connection = origin.prepared(request), await origin.take()
        try:
            response = await _read(await connection.handle_async_request(prepared))
        except (asyncio.CancelledError, TooLarge, BadEncoding, ImportError, MemoryError):
            await connection.aclose()
            raise
        except Exception as error:  # the system's, httpcore's or anyio's, or httpx's from a mock
            await connection.aclose()
            timed_out = "Timeout" in type(error).__name__
            raise (TimeoutError if timed_out else Unreachable(error)) from None
        origin.idle.append((time.monotonic(), connection))
        return response

    async def close(self) -> None:
        for origin in list(self._origins.values()):
            await origin.close_idle_since(time.monotonic())


def _is_usable(connection: Connection) -> bool:
    if isinstance(connection, httpcore.AsyncConnectionPool):
        return True  # it connects again by itself
    return not (connection.is_closed() or connection.has_expired())


def _parsed(proxy: str) -> httpcore.Proxy:
    url = urlsplit(proxy)
    if url.scheme not in _PROXY_SCHEMES:
        raise OSError(f"The proxy's scheme must be one of {', '.join(_PROXY_SCHEMES)}.")
    user, password = (unquote_to_bytes(part or "") for part in (url.username, url.password))
    address = f"{url.scheme}://{url.netloc.rpartition('@')[2]}"
    return httpcore.Proxy(address, (user, password) if user or password else None)


async def _read(reply: httpcore.Response) -> Response:
    headers = {
        name.lower().decode("latin-1"): value.decode("latin-1") for name, value in reply.headers
    }
    chunks = cast("AsyncIterable[bytes]", reply.stream)
    body = await read_body(chunks, headers.get("content-encoding", ""), MAX_REPLY_BYTES)
    await reply.aclose()
    return Response(reply.status, body, headers)
