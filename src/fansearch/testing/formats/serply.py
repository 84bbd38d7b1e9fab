"""Serply: web, news (as a feed, or in the web shape) and scholar."""

from collections.abc import Sequence
from html import escape
from typing import Any, ClassVar

from fansearch.testing.formats import fields, google
from fansearch.testing.formats.base import Errors, Format
from fansearch.testing.messages import Collection, Item, Received, Reply, Search

_COLLECTIONS: dict[str, Collection] = {"search": "web", "news": "news", "scholar": "papers"}
_FEED_LENGTH = 50


class Serply(Format):
    """Reads Serply's requests, and writes its replies."""

    name = "serply"
    key_header = "x-api-key"
    errors: ClassVar[Errors] = {
        "server_error": (502, "Bad gateway"),
        "bad_key": (401, "Invalid API key"),
        "quota": (402, "No credits left"),
    }

    def read(self, request: Received) -> Search | None:
        route, params = _route(request), request.params
        if request.method != "GET" or route not in _COLLECTIONS:
            return None
        if route == "news":
            return Search(params["q"], "news", count=_FEED_LENGTH)
        collection = "news" if params.get("tbm") == "nws" else _COLLECTIONS[route]
        count = min(int(params.get("num", 10)), 10)
        dates = google.dates(params.get("tbs", ""))
        return Search(params["q"], collection, int(params.get("start", 0)), count, dates)

    def reply(self, request: Received, search: Search, rows: Sequence[Item], total: int) -> Reply:
        if _route(request) == "news":
            feed = {"title": f"{search.text} - Google News"}
            return Reply.json({"feed": feed, "entries": [_entry(row) for row in rows]})
        if search.collection == "papers":
            return Reply.json({"articles": [_article(row) for row in rows], "results": []})
        return Reply.json(
            {
                "results": [_result(row, at) for at, row in enumerate(rows, search.start + 1)],
                "answers": [],
                "knowledge_graph": "",
                "related_questions": [],
                "total": total,
                "device_region": request.headers.get("x-proxy-location", "US"),
                "device_type": request.headers.get("x-user-agent"),
            }
        )

    def error(self, status: int, message: str) -> Reply:
        if status == 429:
            return Reply.json({"error": {"code": "too_many_requests", "message": message}}, status)
        return Reply.json({"detail": message}, status)


def _route(request: Received) -> str:
    return request.path.rpartition("/v1/")[2].rstrip("/")


def _result(row: Item, position: int) -> dict[str, Any]:
    return fields.present(
        title=row.get("title"),
        link=row.get("url"),
        description=row.get("snippet"),
        position=position,
        realPosition=position,
        result_type="organic",
        metadata=fields.present(
            display_url=fields.host(row), published_time=fields.dated(row, fields.GOOGLE)
        ),
    )


def _entry(row: Item) -> dict[str, Any]:
    publisher = row.get("venue") or fields.host(row)
    title, link = row.get("title") or "", row.get("url") or ""
    return fields.present(
        title=f"{title} - {publisher}",
        link=link,
        published=fields.dated(row, fields.RFC_1123),
        summary=f'<a href="{escape(link)}">{escape(title)}</a>',
        source={"title": publisher, "href": f"https://{fields.host(row)}"},
    )


def _article(row: Item) -> dict[str, Any]:
    byline = fields.byline(row)
    return fields.present(
        title=row.get("title"),
        link=row.get("url"),
        description=byline,
        author={"names": byline, "authors": [{"name": name} for name in row.get("authors") or ()]},
        doc={"link": row["pdf_url"]} if row.get("pdf_url") else None,
        extras={"citations": fields.present(count=row.get("citations"))},
    )
