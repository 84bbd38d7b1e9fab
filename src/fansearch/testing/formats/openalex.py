"""OpenAlex's works."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Any, ClassVar

from fansearch.testing.formats import fields
from fansearch.testing.formats.base import Errors, Format
from fansearch.testing.messages import Received, Reply, Row, Search


class OpenAlex(Format):
    name = "openalex"
    key_header = "authorization"
    errors: ClassVar[Errors] = {
        "bad_key": (401, "Invalid API key"),
        "quota": (429, "Insufficient budget: the daily allowance is used up"),
    }

    def key(self, request: Received) -> str:
        return request.params.get("api_key") or super().key(request)

    def needs_key(self, request: Received) -> bool:
        return False

    def read(self, request: Received) -> Search | None:
        if not request.path.endswith("/works"):
            return None
        params = request.params
        count = int(params.get("per_page") or params.get("per-page", "25"))
        return Search(params["search"], "papers", (int(params.get("page", 1)) - 1) * count, count)

    def reply(self, request: Received, search: Search, rows: Sequence[Row], total: int) -> Reply:
        works = [fields.selected(_work(row), request.params.get("select")) for row in rows]
        return Reply.json({"meta": {"count": total, "per_page": search.count}, "results": works})

    def error(self, status: int, message: str) -> Reply:
        return Reply.json({"error": HTTPStatus(status).phrase, "message": message}, status)


def _work(row: Row) -> dict[str, Any]:
    positions: dict[str, list[int]] = {}
    for position, word in enumerate(fields.long_text(row).split()):
        positions.setdefault(word, []).append(position)
    doi = fields.doi(row)
    location = {
        "landing_page_url": row.get("url"),
        "pdf_url": row.get("pdf_url"),
        "source": {"display_name": row["venue"]} if row.get("venue") else None,
    }
    return {
        "id": f"https://openalex.org/W0{fields.number(row)}",
        "doi": doi and f"https://doi.org/{doi}",
        "title": row.get("title"),
        "display_name": row.get("title"),
        "publication_year": fields.year(row),
        "publication_date": fields.dated(row, "%Y-%m-%d"),
        "authorships": [{"author": {"display_name": name}} for name in row.get("authors") or ()],
        "cited_by_count": row.get("citations"),
        "primary_location": location,
        "best_oa_location": location if row.get("pdf_url") else None,
        "abstract_inverted_index": positions or None,
    }
