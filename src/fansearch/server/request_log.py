"""Counts and logs each request by its route, never by its URL, which may hold a query."""

import logging
from collections.abc import Collection
from time import monotonic

from opentelemetry.metrics import Meter
from starlette.types import ASGIApp, Message, Receive, Scope, Send

ACCESS_LOG = "fansearch.access"
_log = logging.getLogger(ACCESS_LOG)


class RequestLogMiddleware:
    """Adds each request to the metrics and the access log, once it has ended."""

    def __init__(self, app: ASGIApp, meter: Meter, routes: Collection[str]) -> None:
        self._app = app
        self._routes = routes
        self._requests = meter.create_counter(
            "fansearch.http.requests", description="Requests, by route and status"
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        route = scope["path"] if scope["path"] in self._routes else "other"
        started, status = monotonic(), 499  # by custom, for a client that left

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self._app(scope, receive, noting_status)
        except Exception:
            status = 500
            raise
        finally:
            self._requests.add(1, {"route": route, "status": status})
            client, seconds = (scope.get("client") or "-")[0], monotonic() - started
            _log.info("%s %s %s %d %.3fs", client, scope["method"], route, status, seconds)
