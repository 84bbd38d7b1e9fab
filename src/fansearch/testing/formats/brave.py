"""Brave: web and news."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import ClassVar

from fansearch.testing.formats import fields
from fansearch.testing.formats.base import Errors, Format
from fansearch.testing.messages import Collection, Item, Received, Reply, Search

_COLLECTIONS: dict[str, Collection] = {"web/search": "web", "news/search": "news"}
_QUOTA = "Request quota limit exceeded for plan"
_LIMITS = {"X-RateLimit-Limit": "50, 0", "X-RateLimit-Policy": "50;w=1, 0;w=2592000"}
_CODES = {422: "SUBSCRIPTION_TOKEN_INVALID", 429: "RATE_LIMITED", 400: "VALIDATION"}


class Brave(Format):
    """Reads Brave's requests, and writes its replies."""

    name = "brave"
    key_header = "x-subscription-token"
    errors: ClassVar[Errors] = {
        "bad_key": (422, "The provided API key is invalid."),
        "quota": (429, _QUOTA),
    }

    def read(self, request: Received) -> Search | None:
        collection = _COLLECTIONS.get(request.path.rpartition("/res/v1/")[2])
        if not collection:
            return None
        if len(request.params["q"]) > 400 or len(request.params["q"].split()) > 50:
            raise ValueError("q takes at most 400 characters and 50 words")
        count = min(int(request.params.get("count", 20)), 50 if collection == "news" else 20)
        start = int(request.params.get("offset", 0)) * count
        return Search(request.params["q"], collection, start, count)

    def reply(self, request: Received, search: Search, rows: Sequence[Item], total: int) -> Reply:
        marked = "" if request.params.get("text_decorations") in ("false", "0") else search.text
        results = [
            fields.present(
                title=escape(row.get("title") or "", quote=False),
                url=row.get("url"),
                description=fields.highlighted(row, marked, "<strong>{}</strong>".format),
                page_age=fields.dated(row, fields.ISO),
                meta_url={"hostname": fields.host(row)},
            )
            for row in rows
        ]
        more = search.start + len(rows) < total
        query = {"original": search.text, "more_results_available": more}
        if search.collection == "news":
            reply = Reply.json({"type": "news", "query": query, "results": results})
        else:
            web = {"type": "search", "results": results} if results else None
            reply = Reply.json(fields.present(type="search", query=query, web=web))
        return replace(reply, headers={**reply.headers, **_LIMITS})

    def error(self, status: int, message: str) -> Reply:
        code = "QUOTA_LIMITED" if message == _QUOTA else _CODES.get(status, "INTERNAL")
        error = {"status": status, "code": code, "detail": message}
        return Reply.json({"type": "ErrorResponse", "error": error}, status)
