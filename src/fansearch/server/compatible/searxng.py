"""SearXNG's JSON API."""

from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import Field, ValidationError
from starlette.routing import Match
from starlette.types import Scope

from fansearch.client import InternetSearch
from fansearch.engine.configured import provider_class
from fansearch.query.parse import MAX_RESULTS
from fansearch.results import Results
from fansearch.server.compatible.common import OUTAGE, Foreign, answered
from fansearch.server.routing import Search, holds_json, json_reply, require_json
from fansearch.setting_types import Folded
from fansearch.tools.arguments import Whole
from fansearch.tools.searching import summary

_PAGE = 10
_THEIRS = {"query": "q", "recency": "time_range"}
_VERTICALS = {
    **dict.fromkeys(("general", "web", "it", "social media", "q&a", "repos"), "web"),
    **dict.fromkeys(("science", "scientific publications"), "scholar"),
    "news": "news",
}
# SearXNG's best-known engines, by the kind of provider that does their job here.
_KINDS = {
    **dict.fromkeys(("google", "bing", "duckduckgo", "ddg", "brave", "startpage"), "web"),
    **dict.fromkeys(("qwant", "mojeek", "yahoo", "yandex"), "web"),
    **dict.fromkeys(("google scholar", "semantic scholar", "pubmed"), "papers"),
    "wiki": "reference",
}

router = APIRouter(tags=["SearXNG"], responses=OUTAGE)


class SearxngQuery(Foreign):
    """The parameters of SearXNG's search."""

    q: str
    format: Folded[Literal["json"]] = "json"
    pageno: Whole = Field(default=1, ge=1)
    categories: str = ""
    engines: str = ""
    language: str = "all"
    time_range: str | None = None


class _FormRoute(APIRoute):
    """JSON posted to the same path is Tavily's."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return (Match.NONE, {}) if holds_json(Request(scope)) else super().matches(scope)


def is_asked(request: Request) -> bool:
    """Whether a request for `/` wants SearXNG's reply instead of the page."""
    return "format" in request.query_params


@router.get("/search")
async def searxng_search(asked: Annotated[SearxngQuery, Query()], client: Search) -> Response:
    """Also at `/`, and as a form sent by POST."""
    vertical = _vertical(asked)
    search = partial(
        answered,
        client,
        _THEIRS,
        query=asked.q,
        vertical=vertical,
        providers=await _providers(asked.engines, client),
        recency=asked.time_range,
        language=None if asked.language.lower() in ("all", "auto") else asked.language,
    )
    # A deeper search ranks its first rows anew, so a slice of it would repeat some and skip others.
    start = min((asked.pageno - 1) * _PAGE, MAX_RESULTS)
    earlier = await search(max_results=start) if start else Results()
    results = await search(max_results=start + _PAGE) if start < MAX_RESULTS else earlier
    seen = {row["id"] for row in earlier}
    category = {"web": "general", "scholar": "science"}.get(vertical, vertical)
    failed = [[name, str(it)] for name, it in results.providers.items() if it.failed]
    return json_reply(
        {
            "query": results.query,
            "results": [_row(row, category) for row in results if row["id"] not in seen],
            # An answer would make LangChain drop every row.
            **{key: [] for key in ("answers", "corrections", "infoboxes", "suggestions")},
            "unresponsive_engines": failed,
        }
    )


async def from_url_or_form(request: Request, client: Search) -> Response:
    """A search whose parameters are in the URL or in a form."""
    if (await request.body()).startswith(b"{"):  # curl -d calls everything a form
        require_json(request)
    async with request.form(max_files=0) as form:
        try:
            asked = SearxngQuery.model_validate({**request.query_params, **form})
        except ValidationError as error:
            problems = [{**it, "loc": ("query", *it["loc"])} for it in error.errors()]
            raise RequestValidationError(problems) from None
    return await searxng_search(asked, client)


for path in ("/", "/search"):
    router.add_api_route(
        path,
        from_url_or_form,
        methods=["POST"],
        include_in_schema=False,
        route_class_override=_FormRoute,
    )


def _row(row: dict[str, Any], category: str) -> dict[str, Any]:
    return {
        "url": row["url"],
        "title": row["title"],
        "content": summary(row),
        "engine": row["source"],
        "engines": row["sources"],
        "category": category,
        "score": row["score"],
        "publishedDate": row.get("published"),
    } | {key: row[key] for key in ("doi", "pdf_url", "authors") if key in row}


def _listed(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.lower().replace("_", " ").split(","))))


def _vertical(asked: SearxngQuery) -> str:
    names = _listed(asked.categories)
    verticals = {_VERTICALS[name] for name in names if name in _VERTICALS}
    if names and not verticals:
        raise ValueError(f"categories: there are only {', '.join(_VERTICALS)}.")
    if not names and (engines := _listed(asked.engines)):
        verticals = {"news" if name.endswith(" news") else "web" for name in engines}
    return verticals.pop() if len(verticals) == 1 else "web"


async def _providers(engines: str, client: InternetSearch) -> set[str] | None:
    """An unknown name is refused, lest a query meant for one engine go to all."""
    if not (names := _listed(engines)):
        return None
    on = [status.name for status in await client.providers() if status.on or status.stand_in]
    chosen = set()
    for name in (name.removesuffix(" news") for name in names):
        found = [it for it in on if it.replace("_", " ") == name]
        found = found or [it for it in on if provider_class(it).kind == _KINDS.get(name)]
        if not found:
            raise ValueError(f"engines: {name[:40]!r} is not among these: {', '.join(on)}.")
        chosen.update(found)
    return chosen
