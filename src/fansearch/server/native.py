"""The library's calls over HTTP: their arguments in, their results out."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any

from fastapi import Response
from fastapi.responses import StreamingResponse

from fansearch import json_codec
from fansearch.engine.status import ProviderStatus
from fansearch.notices import lead
from fansearch.results import Results
from fansearch.server import shapes
from fansearch.server.routing import Search, json_reply, json_router
from fansearch.tools.arguments import (
    CheckQuoteArguments,
    ExportArguments,
    ReadArguments,
    ResearchArguments,
)

router = json_router("native", "/v1")

_LINES = "application/x-ndjson"


@router.post("/search", response_model=shapes.SearchReply)
async def search(arguments: ExportArguments, client: Search) -> Response:
    """Asks all providers at once. An outage is a 200 too, with `answered` false."""
    results = await client.search(**_of_search(arguments))
    return json_reply(results.to_dict() | _exported(results, arguments))


@router.post("/search/stream", response_class=Response, responses={200: {"content": {_LINES: {}}}})
async def stream(arguments: ExportArguments, client: Search) -> Response:
    """A line of JSON with the results so far, each time a provider ends.

    The last line has `done` true, with the `notice` and the `markdown` that a model would read.
    """
    snapshots = client.stream(**_of_search(arguments))
    first = await anext(snapshots)  # a bad argument raises here, while we can still say 400

    async def lines() -> AsyncIterator[bytes]:
        results = first
        async with aclosing(snapshots):
            yield _line(results.to_dict() | {"done": False})
            async for results in snapshots:
                yield _line(results.to_dict() | {"done": False})
        for_model = {"notice": lead(results), "markdown": results.to_markdown()}
        yield _line(results.to_dict() | {"done": True} | for_model | _exported(results, arguments))

    return StreamingResponse(lines(), media_type=_LINES, headers={"X-Accel-Buffering": "no"})


@router.post("/read", response_model=shapes.ReadReply)
async def read(arguments: ReadArguments, client: Search) -> Response:
    """A page or PDF as Markdown. One that cannot be read is a 200 with `success` false."""
    return json_reply(await client.extract_content(**arguments.keywords()))


@router.post("/research", response_model=shapes.ResearchReply)
async def research(arguments: ResearchArguments, client: Search) -> Response:
    """The best passages of a search's top sources, or of `urls`, within `max_tokens`."""
    return json_reply(await client.research(**arguments.keywords()))


@router.post("/check_quote", response_model=shapes.QuoteReply)
async def check_quote(arguments: CheckQuoteArguments, client: Search) -> Response:
    """Whether the source holds the quote, with the closest passage."""
    return json_reply(await client.check_quote(**arguments.keywords()))


@router.get("/providers", response_model=list[ProviderStatus])
async def providers(client: Search) -> Response:
    """Who is on and why, which hosts get queries, breakers and spend. It asks no provider."""
    return json_reply(await client.providers())


def _of_search(arguments: ExportArguments) -> dict[str, Any]:
    return {name: value for name, value in arguments.keywords().items() if name != "bibtex"}


def _exported(results: Results, arguments: ExportArguments) -> dict[str, str]:
    return {"bibtex": results.to_bibtex()} if arguments.bibtex else {}


def _line(content: object) -> bytes:
    return json_codec.dumps(content) + b"\n"
