"""What all routes share: JSON in and out, and the library's client."""

import codecs
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.routing import APIRoute

from fansearch import json_codec
from fansearch.client import InternetSearch


def json_reply(
    content: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    """Returning a `Response` also spares FastAPI from checking what the library has built."""
    return Response(json_codec.dumps(content), status, headers, "application/json")


def parse_json(body: bytes) -> Any:
    """Stricter than `json`: no NaN, half characters or endless nesting get further."""
    try:
        return json_codec.loads(body.removeprefix(codecs.BOM_UTF8))
    except ValueError as error:
        raise HTTPException(400, f"body: not valid JSON in UTF-8: {error}") from None


def holds_json(request: Request) -> bool:
    """Whether the request says that its body is JSON."""
    return request.headers.get("content-type", "").lower().startswith("application/json")


def require_json(request: Request) -> None:
    """Refuses any other body, which a form on another site could have sent."""
    if not holds_json(request):
        raise HTTPException(415, "Content-Type: send the body as application/json.")


class JsonRequest(Request):
    """A request whose body `parse_json()` reads."""

    async def json(self) -> Any:
        return parse_json(await self.body())


class JsonRoute(APIRoute):
    """A route that takes a JSON body and no other."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle: Callable[[Request], Awaitable[Response]] = super().get_route_handler()

        async def handle_json(request: Request) -> Response:
            if request.method != "GET":
                require_json(request)
            return await handle(JsonRequest(request.scope, request.receive))

        return handle_json


def json_router(tag: str, prefix: str = "") -> APIRouter:
    """A router of `JsonRoute`s."""
    return APIRouter(prefix=prefix, tags=[tag], route_class=JsonRoute)


async def _client(request: Request) -> InternetSearch:
    search: InternetSearch = request.app.state.search
    return search


Search = Annotated[InternetSearch, Depends(_client)]
