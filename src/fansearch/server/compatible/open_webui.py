"""Open WebUI's external search engine and external page loader."""

from fastapi import Response
from pydantic import Field

from fansearch.notices import with_note
from fansearch.query.parse import MAX_RESULTS
from fansearch.server.compatible.common import OUTAGE, READ_SECONDS, Foreign, Urls, answered
from fansearch.server.routing import Search, json_reply, json_router
from fansearch.tools.arguments import Whole
from fansearch.tools.searching import summary

router = json_router("Open WebUI", "/open-webui")


class OpenWebUiSearch(Foreign):
    """What Open WebUI sends to a search engine."""

    query: str
    count: Whole = Field(default=10, ge=1, le=MAX_RESULTS)


class OpenWebUiLoad(Foreign):
    """What Open WebUI sends to a page loader."""

    urls: Urls


@router.post("/search", responses=OUTAGE)
async def open_webui_search(asked: OpenWebUiSearch, client: Search) -> Response:
    """The rows, as links with titles and snippets."""
    rows = await answered(client, {}, query=asked.query, max_results=asked.count)
    return json_reply(
        [{"link": row["url"], "title": row["title"], "snippet": summary(row)} for row in rows]
    )


@router.post("/load")
async def open_webui_load(asked: OpenWebUiLoad, client: Search) -> Response:
    """A page that cannot be read is left out, as an error status would lose the others too."""
    pages = await client.extract_many(asked.urls, deadline=READ_SECONDS)
    return json_reply(
        [
            {"page_content": with_note(page), "metadata": {"source": url, "title": page["title"]}}
            for url, page in zip(asked.urls, pages, strict=True)
            if page["success"]
        ]
    )
