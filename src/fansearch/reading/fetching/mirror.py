"""Reading from one server in place of the web, as the demo does."""

from typing import Any

import httpx

from fansearch.reading.fetching.guard import Guard

_NOWHERE = "192.0.2.1"  # reserved for examples, and never connected to


class Mirror(httpx.AsyncHTTPTransport):
    """Sends every request to `origin`. Its Host header still names the site that was asked for."""

    def __init__(self, origin: str, *, verify: Any = True, **_: Any) -> None:
        super().__init__(verify=verify)
        self._origin = httpx.URL(origin)

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        request.url = self._origin.copy_with(raw_path=request.url.raw_path)
        return await super().handle_async_request(request)

    @staticmethod
    def guard() -> Guard:
        """One that looks up no name, since no site is reached."""

        async def resolve(_: str) -> list[str]:
            return [_NOWHERE]

        return Guard([f"{_NOWHERE}/32"], resolve)
