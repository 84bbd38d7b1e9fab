"""Exa."""

from collections.abc import Sequence
from typing import Any, ClassVar

from fansearch.testing.formats import fields
from fansearch.testing.formats.base import Errors, Format
from fansearch.testing.messages import Collection, Item, Received, Reply, Search

_COLLECTIONS: dict[str, Collection] = {"news": "news", "publication": "papers"}
_OTHER_CATEGORIES = (None, "company", "personal site", "financial report", "people")


class Exa(Format):
    """Reads Exa's requests, and writes its replies."""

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
        return Search(query, _COLLECTIONS.get(asked.get("category"), "web"), count=count)

    def reply(self, request: Received, search: Search, rows: Sequence[Item], total: int) -> Reply:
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
        body: dict[str, Any] = {"resolvedSearchType": "neural", "results": results}
        if request.json.get("category") not in (*_COLLECTIONS, *_OTHER_CATEGORIES):
            warning = {"code": "IGNORED_FIELD", "path": "/category", "message": "Unknown category."}
            body["warnings"] = [warning]
        return Reply.json(body)

    def error(self, status: int, message: str) -> Reply:
        return Reply.json({"error": message}, status)
