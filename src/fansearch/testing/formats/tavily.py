"""Tavily."""

from collections.abc import Sequence
from typing import ClassVar

from fansearch.testing.formats import fields
from fansearch.testing.formats.base import Errors, Format
from fansearch.testing.messages import Received, Reply, Row, Search


class Tavily(Format):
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
        return Search(query, "news" if asked.get("topic") == "news" else "web", count=count)

    def reply(self, request: Received, search: Search, rows: Sequence[Row], total: int) -> Reply:
        results = [
            fields.present(
                title=row.get("title"),
                url=row.get("url"),
                content=row.get("snippet"),
                score=1 / position,
                published_date=fields.dated(row, fields.RFC_1123),
            )
            for position, row in enumerate(rows, 1)
        ]
        return Reply.json({"query": search.text, "answer": None, "images": [], "results": results})

    def error(self, status: int, message: str) -> Reply:
        return Reply.json({"detail": {"error": message}}, status)
