"""You.com, with a key and without."""

from collections.abc import Sequence
from typing import ClassVar

from fansearch.testing.formats import fields
from fansearch.testing.formats.base import Errors, Format
from fansearch.testing.messages import Received, Reply, Row, Search

_KEYED = "/v1/search"
_KEYLESS = "/v1/agents/search"


class YouCom(Format):
    name = "youcom"
    prefix = "youdotcom"
    key_header = "x-api-key"
    errors: ClassVar[Errors] = {
        "bad_key": (401, "Invalid or expired API key"),
        "quota": (402, "The allowance is used up"),
    }

    def needs_key(self, request: Received) -> bool:
        return request.path.endswith(_KEYED)

    def read(self, request: Received) -> Search | None:
        if not request.path.endswith((_KEYED, _KEYLESS)):
            return None
        asked = request.json if request.method == "POST" else request.params
        query, count = asked["query"], int(asked.get("count", 10))
        newsy = "news" in str(query).lower().split()  # there is no other way to ask for news
        return Search(query, "news" if newsy else "web", int(asked.get("offset", 0)) * count, count)

    def reply(self, request: Received, search: Search, rows: Sequence[Row], total: int) -> Reply:
        found = [
            fields.present(
                title=row.get("title"),
                url=row.get("url"),
                description=row.get("snippet"),
                snippets=[row["snippet"]] if row.get("snippet") else [],
                page_age=fields.dated(row, fields.ISO),
                authors=row.get("authors"),
            )
            for row in rows
        ]
        return Reply.json(
            {"results": {"web": [], search.shelf: found}, "metadata": {"query": search.text}}
        )

    def error(self, status: int, message: str) -> Reply:
        return Reply.json({"detail": message}, status)
