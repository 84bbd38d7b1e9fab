"""Serper: web, news and scholar, ten rows a page."""

from collections.abc import Sequence
from typing import Any, ClassVar

from fansearch.testing.formats import fields, google
from fansearch.testing.formats.base import Errors, Format
from fansearch.testing.messages import Collection, Item, Received, Reply, Search

_COLLECTIONS: dict[str, Collection] = {"search": "web", "news": "news", "scholar": "papers"}


class Serper(Format):
    """Reads Serper's requests, and writes its replies."""

    name = "serper"
    key_header = "x-api-key"
    errors: ClassVar[Errors] = {
        "bad_key": (403, "Unauthorized."),
        "quota": (400, "Not enough credits"),
    }

    def read(self, request: Received) -> Search | None:
        collection = _COLLECTIONS.get(request.path.rpartition("/")[2])
        if request.method != "POST" or not collection:
            return None
        asked = request.json
        query, count = asked["q"], min(int(asked.get("num", 10)), 10)
        start = (int(asked.get("page", 1)) - 1) * count
        return Search(query, collection, start, count, google.dates(asked.get("tbs", "")))

    def reply(self, request: Received, search: Search, rows: Sequence[Item], total: int) -> Reply:
        items = [_item(row, at, search.collection) for at, row in enumerate(rows, 1)]
        echo = request.json | {"type": request.path.rpartition("/")[2], "engine": "google"}
        section = "news" if search.collection == "news" else "organic"
        return Reply.json({"searchParameters": echo, section: items, "credits": 1})

    def error(self, status: int, message: str) -> Reply:
        return Reply.json({"message": message, "statusCode": status}, status)


def _item(row: Item, position: int, collection: Collection) -> dict[str, Any]:
    item = fields.present(title=row.get("title"), link=row.get("url"), snippet=row.get("snippet"))
    if collection == "papers":
        return item | fields.present(
            publicationInfo=f"{fields.byline(row)} - {fields.host(row)}",
            year=fields.year(row),
            citedBy=row.get("citations"),
            pdfUrl=row.get("pdf_url"),
        )
    return item | fields.present(
        date=fields.dated(row, fields.GOOGLE),
        source=row.get("venue") if collection == "news" else None,
        displayedLink=f"https://{fields.host(row)}",
        position=position,
    )
