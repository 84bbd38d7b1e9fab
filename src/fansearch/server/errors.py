"""Every refusal has one shape, `{"detail": {"error": "..."}}`, which Tavily's clients also read."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from fansearch.errors import SearchUnavailable
from fansearch.server.routing import json_reply

_MOST_PROBLEMS = 5


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    """An error reply whose message names the cause."""
    return json_reply({"detail": {"error": message}}, status, headers)


def explain_errors(app: FastAPI) -> None:
    """Turns the exceptions of routes into refusals."""

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        return refusal(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        return refusal(400, "; ".join(map(_problem, error.errors()[:_MOST_PROBLEMS])))

    @app.exception_handler(ValueError)  # which the library raises for a bad argument alone
    async def bad_argument(_: Request, error: ValueError) -> Response:
        return refusal(400, str(error))

    @app.exception_handler(SearchUnavailable)
    async def unanswered(_: Request, error: SearchUnavailable) -> Response:
        return refusal(503 if error.searched else 400, str(error))


def _problem(problem: dict[str, Any]) -> str:
    place, *path = problem["loc"]
    field, message = str(path[0] if path else place)[:80], problem["msg"]
    if problem["type"] != "value_error":
        return f"{field}: {message}"
    message = message.removeprefix("Value error, ")
    return message if not path or message.startswith(field) else f"{field}: {message}"
