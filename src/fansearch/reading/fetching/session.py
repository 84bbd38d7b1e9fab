"""HTTP for one read: every request passes the guard and goes to the address that it checked."""

import ssl
import string
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import quote, unquote

import anyio
import httpx
from ada_url import URL, join_url

from fansearch.http.body import BadEncoding, TooLarge, read_body
from fansearch.http.routing import proxy_for, tls_context
from fansearch.reading import limits
from fansearch.reading.document import Unreadable
from fansearch.reading.fetching.guard import Guard, is_public, web_url, without_login
from fansearch.settings import Settings

_NEXT_ADDRESS_SECONDS = 4.0  # how long one of several addresses may take to answer
_ADDRESSES_TRIED = 4

Transports = Callable[..., httpx.AsyncBaseTransport]


@dataclass(frozen=True)
class Call:
    url: URL
    headers: Mapping[str, str] = field(default_factory=dict)  # with lower-case names
    method: str = "GET"
    body: bytes | None = None


class Session:
    """Connections and cookies last for one read, so no site sees what another read left."""

    def __init__(
        self,
        settings: Settings,
        guard: Guard,
        proxy: str | None = None,
        transports: Transports = httpx.AsyncHTTPTransport,
    ) -> None:
        self.guard = guard
        self.reached_private = False
        self._settings = settings
        self._proxy = proxy or settings.fansearch_proxy
        self._new_transport = transports
        # One per origin: a pool knows only addresses, and would lend a connection that was
        # verified for one name to another name at the same address.
        self._transports: dict[str, httpx.AsyncBaseTransport] = {}
        self._cookies = httpx.Cookies()

    async def close(self) -> None:
        with anyio.CancelScope(shield=True):
            while self._transports:
                await self._transports.popitem()[1].aclose()

    @asynccontextmanager
    async def open(self, call: Call) -> AsyncIterator[tuple[URL, httpx.Response]]:
        """Follows redirects, and gives the last URL and its reply, whose body is still unread."""
        for _ in range(limits.REDIRECTS + 1):
            try:
                response = await self._send(call)
                try:
                    if not response.has_redirect_location:
                        yield call.url, response
                        return
                finally:
                    with anyio.CancelScope(shield=True):
                        await response.aclose()
            except (httpx.TransportError, OSError) as error:
                raise _network_failure(call.url, error) from None
            except (httpx.InvalidURL, UnicodeError):  # httpx is stricter than browsers are
                raise Unreadable("bad_url", "No request can be made of this URL.") from None
            call = _redirected(call, response)
        raise Unreadable("too_many_redirects", f"Gave up after {limits.REDIRECTS} redirects.")

    async def _send(self, call: Call) -> httpx.Response:
        url = call.url
        proxy = proxy_for(url.origin, self._proxy)
        addresses = await self.guard.addresses(url, proxied=bool(proxy))
        self.reached_private |= not addresses or not all(map(is_public, addresses))
        named = self._request(call)
        transport = await self._transport(url.origin, proxy)
        hosts = [named.url.host] if proxy else [str(one) for one in addresses[:_ADDRESSES_TRIED]]
        while True:
            extensions: dict[str, Any] = {
                "sni_hostname": None if proxy else url.hostname.strip("[]").rstrip("."),
                "timeout": {"connect": _NEXT_ADDRESS_SECONDS if hosts[1:] else None},
            }
            pinned = httpx.Request(
                call.method,
                named.url.copy_with(host=hosts.pop(0)),
                headers=named.headers,
                content=call.body,
                extensions=extensions,
            )
            try:
                response = await transport.handle_async_request(pinned)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                if not hosts:
                    raise
            else:
                response.request = named
                self._cookies.extract_cookies(response)
                return response

    def _request(self, call: Call) -> httpx.Request:
        url = call.url
        headers = {"user-agent": self._settings.user_agent, "accept": "*/*", **call.headers}
        headers |= {"host": url.host, "accept-encoding": "gzip, deflate"}
        request = httpx.Request(
            call.method,
            httpx.URL(url.origin + url.pathname + url.search),
            headers=httpx.Headers(headers, encoding="utf-8"),
            content=call.body,
        )
        request.headers.encoding = "utf-8"  # a cookie need not be ASCII
        self._cookies.set_cookie_header(request)
        if url.username:
            login = httpx.BasicAuth(unquote(url.username), unquote(url.password))
            return next(login.auth_flow(request))
        return request

    async def _transport(self, origin: str, proxy: str | None) -> httpx.AsyncBaseTransport:
        if origin not in self._transports:
            try:
                # The first one loads certificates and imports, which would stall the loop.
                made = await anyio.to_thread.run_sync(
                    lambda: self._new_transport(
                        verify=tls_context(self._settings.fansearch_verify), proxy=proxy
                    )
                )
                self._transports.setdefault(origin, made)
            except (ImportError, ValueError, httpx.InvalidURL):  # their text may show a password
                raise Unreadable(
                    "network", "The proxy must be an http(s) URL; SOCKS needs httpx[socks]."
                ) from None
        return self._transports[origin]


async def bounded_body(response: httpx.Response, chunks: AsyncIterator[bytes], limit: int) -> bytes:
    too_large = Unreadable("too_large", f"The reply is over {limit // limits.MEGABYTE} MB.")
    length = response.headers.get("content-length", "")
    if length.isdecimal() and int(length) > limit:
        raise too_large
    try:
        return await read_body(chunks, response.headers.get("content-encoding", ""), limit)
    except TooLarge:
        raise too_large from None
    except BadEncoding:
        raise Unreadable("bad_encoding", "The reply's compression is broken or unknown.") from None


def _redirected(call: Call, response: httpx.Response) -> Call:
    location = next(value for name, value in response.headers.raw if name.lower() == b"location")
    try:
        target = join_url(call.url.href, quote(location, safe=string.punctuation))
    except ValueError:
        raise Unreadable("bad_url", "The page redirects to an invalid URL.") from None
    url = web_url(target if "#" in target else target + call.url.hash)
    dropped = {"cookie", "authorization"} if url.origin != call.url.origin else set()
    if response.status_code not in (307, 308):
        call = replace(call, method="GET", body=None)
        dropped |= {"content-type", "content-length"}
    headers = {name: value for name, value in call.headers.items() if name not in dropped}
    return replace(call, url=url, headers=headers)


def _network_failure(url: URL, error: Exception) -> Unreadable:
    cause = without_login(str(error))[:200] or type(error).__name__
    if isinstance(error, ssl.SSLError) or "[SSL" in cause:
        return Unreadable("tls", f"No secure connection to {url.host}: {cause}")
    return Unreadable("network", f"The connection to {url.host} failed: {cause}")
