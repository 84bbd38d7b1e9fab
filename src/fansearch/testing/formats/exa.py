"""Exa."""

from collections.abc import Sequence
from typing import ClassVar

from fansearch.testing.formats import fields
from fansearch.testing.formats.base import Errors, Format
from fansearch.testing.messages import Received, Reply, Row, Search, Shelf

_SHELVES: dict[str, Shelf] = {"news": "news", "research paper": "papers"}


class Exa(Format):
    name = "exa"
    key_header = "x-api-key"
    errors: ClassVar[Errors] = {
        "bad_key": (401, "Invalid API key"),
        "quota": (402, "No credits left"),
    }

    def read(self, request: Received) -> Search | None:
        if request.method != "POST" or not request.path.endswith("/search"):
            return None
        asked = request.json
        query, count = asked["query"], int(asked.get("numResults", 10))
        return Search(query, _SHELVES.get(asked.get("category"), "web"), count=count)

    def reply(self, request: Received, search: Search, rows: Sequence[Row], total: int) -> Reply:
        contents = request.json.get("contents", {})
        results = [
            fields.present(
                id=row.get("url"),
                title=row.get("title"),
                url=row.get("url"),
                publishedDate=fields.dated(row, f"{fields.ISO}.000Z"),
                author=", ".join(row.get("authors") or ()) or None,
                text=fields.long_text(row) if "text" in contents else None,
                highlights=[row.get("snippet") or ""] if "highlights" in contents else None,
            )
            for row in rows
        ]
        return Reply.json({"resolvedSearchType": "neural", "results": results})

    def error(self, status: int, message: str) -> Reply:
        return Reply.json({"error": message}, status)
