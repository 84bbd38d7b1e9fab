"""The default sender."""

import time
from collections import deque
from collections.abc import AsyncIterable
from importlib.util import find_spec
from string import punctuation
from typing import cast
from urllib.parse import quote, unquote_to_bytes, urlsplit

import httpcore
from ada_url import URL

from fansearch.http.body import read_body
from fansearch.http.messages import Request, Response
from fansearch.http.routing import tls_context, usable_proxy
from fansearch.http.sender import KEEP_ALIVE_SECONDS, MAX_REPLY_BYTES, Unreachable, origin_of
from fansearch.http.sockets import Backend

# Behind a proxy it is a pool of one, since `respx` would otherwise see only the tunnel.
Connection = httpcore.AsyncHTTPConnection | httpcore.AsyncConnectionPool

_BACKEND = Backend()
_PROXY_SCHEMES = ("http", "https", "socks5", "socks5h")
# By name, since a mock raises httpx's errors, which are named as httpcore's are.
_TIMEOUTS = {"TimeoutError", "TimeoutException"}
_BREAKS = {"OSError", "BrokenResourceError", "NetworkError", "ProtocolError", "ProxyError"}


class _Origin:
    """A server and a stack of its idle connections: a pool's cost grows with its load squared."""

    def __init__(self, name: str, proxy: str | None, verify: bool | str) -> None:
        url, proxy_url = URL(name), usable_proxy(name, proxy, *_PROXY_SCHEMES)
        self._name = name
        self._origin = httpcore.URL(url.origin).origin
        self._host = url.host
        self._tls = tls_context(verify) if url.protocol == "https:" else None
        self._proxy = _parsed(proxy_url) if proxy_url else None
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
        origin, target = self._origin, quote(f"/{rest}", safe=punctuation)
        url = httpcore.URL(scheme=origin.scheme, host=origin.host, port=origin.port, target=target)
        headers = _headers(request, self._host)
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
        except BaseException as error:
            await connection.aclose()
            kinds = {kind.__name__ for kind in type(error).__mro__}
            if kinds & _TIMEOUTS:
                raise TimeoutError from None
            if kinds & _BREAKS:
                raise Unreachable(error) from None
            raise
        origin.idle.append((time.monotonic(), connection))
        return response

    async def close(self) -> None:
        for origin in list(self._origins.values()):
            await origin.close_idle_since(time.monotonic())


def _headers(request: Request, host: str) -> list[tuple[str, str]]:
    """Its own, and each usual one that it lacks in any letter case."""
    usual = {"Host": host, "Accept": "*/*", "Accept-Encoding": "gzip"}
    if request.body or request.method in ("POST", "PUT", "PATCH"):
        usual["Content-Length"] = str(len(request.body or b""))
    for name in request.headers:
        usual.pop(name.title(), None)
    return [*usual.items(), *request.headers.items()]


def _is_usable(connection: Connection) -> bool:
    if isinstance(connection, httpcore.AsyncConnectionPool):
        return True  # it connects again by itself
    return not (connection.is_closed() or connection.has_expired())


def _parsed(proxy: str) -> httpcore.Proxy:
    url = urlsplit(proxy)
    if url.scheme.startswith("socks") and not find_spec("socksio"):
        raise ImportError("A SOCKS proxy needs socksio: pip install socksio")
    user, password = (unquote_to_bytes(part or "") for part in (url.username, url.password))
    return httpcore.Proxy(proxy, (user, password) if user or password else None)


async def _read(reply: httpcore.Response) -> Response:
    headers = {
        name.lower().decode("latin-1"): value.decode("latin-1") for name, value in reply.headers
    }
    chunks = cast("AsyncIterable[bytes]", reply.stream)
    body = await read_body(chunks, headers.get("content-encoding", ""), MAX_REPLY_BYTES)
    await reply.aclose()
    return Response(reply.status, body, headers)
