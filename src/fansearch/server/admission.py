"""Every request passes here first: access, a bound on its body, and a bound on how many at once."""

import asyncio
from contextlib import suppress

import anyio
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fansearch.server.access import Access, tokens_in
from fansearch.server.compatible import searxng, tavily
from fansearch.server.errors import refusal
from fansearch.server.routing import parse_json

BODY_BYTES = 256 * 1024
BODY_SECONDS = 10.0

_HOW_TO_SIGN = "Authorization: send this server's FANSEARCH_API_TOKEN as a bearer token."


class AdmissionMiddleware:
    """Refuses what may not come in, and cancels the work of a client that hangs up."""

    def __init__(self, app: ASGIApp, access: Access, concurrency: int) -> None:
        self._app = app
        self._access = access
        self._concurrency = concurrency
        self._in_flight = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        try:
            self._access.check_host(request.headers)
            if _is_public(request):
                return await self._app(scope, receive, send)
            self._access.check_origin(request.headers)
            body = await self._body_of_admitted(request)
            if self._in_flight >= self._concurrency and scope["path"] != "/metrics":
                message = f"The server is busy with {self._concurrency} requests. Try again."
                raise HTTPException(429, message, {"Retry-After": "1"})
        except HTTPException as error:
            reply = refusal(error.status_code, error.detail, error.headers)
            return await reply(scope, receive, send)
        except ClientDisconnect:
            return None
        self._in_flight += 1
        try:
            return await _while_connected(self._app, scope, body, receive, send)
        finally:
            self._in_flight -= 1

    async def _body_of_admitted(self, request: Request) -> bytes:
        if self._access.admits(*tokens_in(request.headers)):
            return await _read(request)
        if request.scope["path"] in tavily.PATHS:
            body = await _read(request)
            with suppress(HTTPException, LookupError, TypeError):
                if self._access.admits(parse_json(body)["api_key"]):
                    return body
        # Never a Basic challenge: a browser would keep the login, and send it for other sites.
        raise HTTPException(401, _HOW_TO_SIGN, {"WWW-Authenticate": "Bearer"})


def _is_public(request: Request) -> bool:
    """What costs nothing and tells nothing: the page's files, the API's description and health."""
    path = request.scope["path"]
    if request.method not in ("GET", "HEAD"):
        return False
    if path == "/":
        return not searxng.is_asked(request)
    return path in ("/healthz", "/openapi.json") or path.startswith("/static/")


async def _read(request: Request) -> bytes:
    body = bytearray()
    stated = int(request.headers.get("content-length", 0))
    try:
        async with asyncio.timeout(BODY_SECONDS):
            _check_size(stated)
            async for chunk in request.stream():
                body += chunk
                _check_size(len(body))
    except TimeoutError:
        message = f"body: it did not arrive within {BODY_SECONDS:g} s."
        raise HTTPException(408, message, {"Connection": "close"}) from None
    return bytes(body)


def _check_size(size: int) -> None:
    if size > BODY_BYTES:
        raise HTTPException(413, f"body: over the limit of {BODY_BYTES // 1024} KiB.")


async def _while_connected(
    app: ASGIApp, scope: Scope, body: bytes, receive: Receive, send: Send
) -> None:
    """Runs a request whose body has been read, so that its next message is the disconnect."""
    unread: list[Message] = [{"type": "http.request", "body": body}]
    disconnect = asyncio.ensure_future(receive())
    work = anyio.CancelScope()

    def cancel(_: object) -> None:
        work.cancel()

    async def replay() -> Message:
        return unread.pop() if unread else await asyncio.shield(disconnect)

    async def send_reply(message: Message) -> None:
        if message["type"] == "http.response.body" and not message.get("more_body"):
            disconnect.remove_done_callback(cancel)  # the end of a reply counts as one too
        await send(message)

    disconnect.add_done_callback(cancel)
    try:
        with work:
            await app(scope, replay, send_reply)
    finally:
        disconnect.cancel()
