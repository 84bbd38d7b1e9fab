"""HTTP for one read: every request passes the guard and goes to the address that it checked."""

import ssl
import string
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import quote, unquote

import anyio
import httpx
from ada_url import URL, join_url

from fansearch.http.body import BadEncoding, TooLarge
from fansearch.http.routing import proxy_for
from fansearch.reading import limits
from fansearch.reading.document import Unreadable
from fansearch.reading.fetching.connections import Connections, Route, Transport
from fansearch.reading.fetching.guard import Guard, is_public, web_url, without_login
from fansearch.settings import Settings
from fansearch.untrusted import one_line

_NEXT_ADDRESS_SECONDS = 4.0  # how long one of several addresses may take to answer
_ADDRESSES_TRIED = 4
_REDIRECT_BYTES = 4096
_REDIRECT_SECONDS = 0.05


@dataclass(frozen=True)
class Request:
    """What to send, before the guard has chosen the address."""

    url: URL
    headers: Mapping[str, str] = field(default_factory=dict)  # with lower-case names
    method: str = "GET"
    body: bytes | None = None


class Session:
    """Cookies last for one read, and so does a connection that carried a cookie or a login."""

    def __init__(
        self, settings: Settings, guard: Guard, connections: Connections, proxy: str | None = None
    ) -> None:
        self.guard = guard
        self.reached_private = False
        self._settings = settings
        self._connections = connections
        self._proxy = proxy or settings.fansearch_proxy
        self._transports: dict[Route, Transport] = {}
        self._personal: set[Route] = set()
        self._cookies = httpx.Cookies()

    async def close(self, *, reuse: bool = False) -> None:
        """`reuse` passes on to later reads the connections that were anonymous."""
        with anyio.CancelScope(shield=True):
            while self._transports:
                route, transport = self._transports.popitem()
                if reuse and route not in self._personal:
                    await self._connections.give_back(route, transport)
                else:
                    await transport.aclose()

    @asynccontextmanager
    async def open(self, request: Request) -> AsyncIterator[tuple[URL, httpx.Response]]:
        """Follows redirects, and gives the last URL and its reply, whose body is still unread.

        What goes wrong while the body is read becomes an `Unreadable` too.
        """
        for _ in range(limits.REDIRECTS + 1):
            try:
                response = await self._send(request)
                try:
                    if not response.has_redirect_location:
                        yield request.url, response
                        return
                    await _drain(response)
                finally:
                    with anyio.CancelScope(shield=True):
                        await response.aclose()
            except (httpx.TransportError, OSError) as error:
                raise _network_failure(request.url, error) from None
            except TooLarge as error:
                raise too_large(error.limit) from None
            except BadEncoding as error:
                raise Unreadable("bad_encoding", str(error)) from None
            except (httpx.InvalidURL, UnicodeError):  # httpx is stricter than browsers are
                raise Unreadable("bad_url", "No request can be made of this URL.") from None
            request = _redirected(request, response)
        raise Unreadable("too_many_redirects", f"Gave up after {limits.REDIRECTS} redirects.")

    async def _send(self, request: Request) -> httpx.Response:
        url = request.url
        proxy = proxy_for(url.origin, self._proxy)
        addresses = await self.guard.addresses(url, proxied=bool(proxy))
        self.reached_private |= not addresses or not all(map(is_public, addresses))
        named = self._build(request)
        route = url.origin, proxy
        if request.method != "GET" or named.headers.keys() & {"cookie", "authorization"}:
            self._personal.add(route)
        transport, is_used = await self._transport(route)
        hosts = [named.url.host] if proxy else [str(one) for one in addresses[:_ADDRESSES_TRIED]]
        while True:
            extensions: dict[str, Any] = {
                "sni_hostname": None if proxy else url.hostname.strip("[]").rstrip("."),
                "timeout": {"connect": _NEXT_ADDRESS_SECONDS if hosts[1:] else None},
            }
            pinned = httpx.Request(
                request.method,
                named.url.copy_with(host=hosts[0]),
                headers=named.headers,
                content=request.body,
                extensions=extensions,
            )
            try:
                response = await transport.handle_async_request(pinned)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                hosts.pop(0)
                if not hosts:
                    raise
            except (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError):
                if not is_used or request.method != "GET":
                    raise
                is_used = False  # the server closed the idle connection just as we took it
            else:
                response.request = named
                self._cookies.extract_cookies(response)
                return response

    def _build(self, request: Request) -> httpx.Request:
        url = request.url
        headers = {"user-agent": self._settings.user_agent, "accept": "*/*", **request.headers}
        headers |= {"host": url.host, "accept-encoding": "gzip, deflate"}
        built = httpx.Request(
            request.method,
            httpx.URL(url.origin + url.pathname + url.search),
            headers=httpx.Headers(headers, encoding="utf-8"),
            content=request.body,
        )
        built.headers.encoding = "utf-8"  # a cookie need not be ASCII
        self._cookies.set_cookie_header(built)
        if url.username:
            login = httpx.BasicAuth(unquote(url.username), unquote(url.password))
            return next(login.auth_flow(built))
        return built

    async def _transport(self, route: Route) -> tuple[Transport, bool]:
        """This read's transport for the route, and whether it has served a request before."""
        if route in self._transports:
            return self._transports[route], True
        idle = None if route in self._personal else self._connections.take(route)
        transport = idle or await self._connections.open(route)
        return self._transports.setdefault(route, transport), idle is not None


async def _drain(redirect: httpx.Response) -> None:
    """A connection can be used again only if its reply was read to the end."""
    length = redirect.headers.get("content-length", "")
    if length.isdecimal() and len(length) < 9 and int(length) <= _REDIRECT_BYTES:
        with anyio.move_on_after(_REDIRECT_SECONDS), suppress(httpx.HTTPError):
            await redirect.aread()


def too_large(limit: int) -> Unreadable:
    """The failure of a reply that is over `limit` bytes."""
    return Unreadable("too_large", f"The reply is over {limit // limits.MEGABYTE} MB.")


def _redirected(request: Request, response: httpx.Response) -> Request:
    location = next(value for name, value in response.headers.raw if name.lower() == b"location")
    try:
        target = join_url(request.url.href, quote(location, safe=string.punctuation))
    except ValueError:
        raise Unreadable("bad_url", "The page redirects to an invalid URL.") from None
    url = web_url(target if "#" in target else target + request.url.hash)
    dropped = {"cookie", "authorization"} if url.origin != request.url.origin else set()
    if response.status_code not in (307, 308):
        request = replace(request, method="GET", body=None)
        dropped |= {"content-type", "content-length"}
    headers = {name: value for name, value in request.headers.items() if name not in dropped}
    return replace(request, url=url, headers=headers)


def _network_failure(url: URL, error: Exception) -> Unreadable:
    cause = one_line(without_login(str(error)))[:200] or type(error).__name__
    if isinstance(error, ssl.SSLError) or "[SSL" in cause:
        return Unreadable("tls", f"No secure connection to {url.host}: {cause}")
    return Unreadable("network", f"The connection to {url.host} failed: {cause}")
