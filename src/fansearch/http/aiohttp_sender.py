"""The fast sender (extra `fast`)."""

from typing import Any
from urllib.parse import unquote

import aiohttp
from yarl import URL

from fansearch.http.body import read_body
from fansearch.http.messages import Request, Response
from fansearch.http.routing import tls_context, usable_proxy
from fansearch.http.sender import KEEP_ALIVE_SECONDS, MAX_REPLY_BYTES, Unreachable, origin_of


class AiohttpSender:
    """One session with no cap on connections, no cookies and no retries of its own."""

    def __init__(self, proxy: str | None, verify: bool | str) -> None:
        self._proxy = proxy
        self._verify = verify
        self._routes: dict[str, dict[str, Any]] = {}
        self._session: aiohttp.ClientSession | None = None
        self._under_way = 0

    async def send(self, request: Request) -> Response:
        route = self._route(origin_of(request.url))
        self._session = self._session or _new_session()
        self._under_way += 1
        try:
            async with self._session.request(
                request.method,
                URL(request.url, encoded=True),
                headers=request.headers,
                data=request.body,
                allow_redirects=False,
                **route,
            ) as reply:
                encoding = reply.headers.get("content-encoding", "")
                body = await read_body(reply.content.iter_any(), encoding, MAX_REPLY_BYTES)
                return Response(reply.status, body, reply.headers)
        except aiohttp.ClientResponseError as error:  # its text holds the URL
            raise Unreachable(Exception(error.message)) from None
        except TimeoutError:
            raise TimeoutError from None
        except (aiohttp.ClientError, OSError) as error:
            raise Unreachable(error) from None
        finally:
            self._under_way -= 1

    def _route(self, origin: str) -> dict[str, Any]:
        if origin not in self._routes:
            tls = tls_context(self._verify) if origin.startswith("https:") else True
            proxy = usable_proxy(origin, self._proxy, "http", "https")
            if proxy and max(unquote(proxy)) > "\xff":  # aiohttp's own error would show it
                raise OSError("The aiohttp sender takes a proxy's URL and login only in Latin-1.")
            self._routes[origin] = {"proxy": proxy, "ssl": tls}
        return self._routes[origin]

    async def close(self) -> None:
        if self._session and not self._under_way:
            session, self._session = self._session, None
            await session.close()


def _new_session() -> aiohttp.ClientSession:
    session = aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=KEEP_ALIVE_SECONDS),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),
        headers={"Accept-Encoding": "gzip"},
        auto_decompress=False,
    )
    session._retry_connection = False  # a resend that we do not see would escape the daily limit
    return session
