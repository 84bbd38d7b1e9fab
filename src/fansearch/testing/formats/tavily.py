"""Tavily."""

from collections.abc import Sequence
from typing import ClassVar

from fansearch.testing.formats import fields
from fansearch.testing.formats.base import Errors, Format
from fansearch.testing.messages import Item, Received, Reply, Search


class Tavily(Format):
    """Reads Tavily's requests, and writes its replies."""

    name = "tavily"
    key_header = "authorization"
    errors: ClassVar[Errors] = {
        "bad_key": (401, "Unauthorized: missing or invalid API key."),
        "quota": (432, "This request exceeds your plan's usage limit."),
    }

    def read(self, request: Received) -> Search | None:
        if request.method != "POST" or not request.path.endswith("/search"):
            return None
        asked = request.json
        query, count = asked["query"], min(int(asked.get("max_results", 5)), 20)
        if len(query) > 400:
            raise ValueError("query takes at most 400 characters")
        return Search(query, "news" if asked.get("topic") == "news" else "web", count=count)

    def admitted(self, request: Received, rows: Sequence[Item]) -> Sequence[Item]:
        if not request.json.get("filter_by_published_date"):
            return rows
        return [row for row in rows if row.get("published")]

    def reply(self, request: Received, search: Search, rows: Sequence[Item], total: int) -> Reply:
        has_dates = search.collection == "news" or request.json.get("include_published_date")
        results = [
            fields.present(
                title=row.get("title"),
                url=row.get("url"),
                content=row.get("snippet"),
                score=1 / position,
                published_date=fields.dated(row, fields.RFC_1123) if has_dates else None,
            )
            for position, row in enumerate(rows, 1)
        ]
        return Reply.json({"query": search.text, "answer": None, "images": [], "results": results})

    def error(self, status: int, message: str) -> Reply:
        return Reply.json({"detail": {"error": message}}, status)
