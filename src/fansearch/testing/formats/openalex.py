"""OpenAlex's works."""

from collections.abc import Sequence
from dataclasses import replace
from http import HTTPStatus
from typing import Any, ClassVar

from fansearch.testing.formats import boolean, fields
from fansearch.testing.formats.base import Errors, Format
from fansearch.testing.formats.crossref import filtered_dois
from fansearch.testing.messages import Received, Reply, Row, Search

_LONGEST_SEARCH = 1500


class OpenAlex(Format):
    """Needs every word of a search, and refuses wildcards and broken syntax."""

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
        if dois := filtered_dois(request):
            return Search(" ".join(dois), "papers", 0, 100)
        _parse(params["search"])
        return Search(params["search"], "papers", (int(params.get("page", 1)) - 1) * count, count)

    def plain(self, search: Search) -> Search:
        return replace(search, text=boolean.words_of(search.text.partition(" NOT ")[0]))

    def matches(self, request: Received, row: Row) -> bool:
        if dois := filtered_dois(request):
            return (fields.doi(row) or "").lower() in dois
        return _parse(request.params["search"])(row)

    def reply(self, request: Received, search: Search, rows: Sequence[Row], total: int) -> Reply:
        if filtered_dois(request):
            rows = [row for row in rows if self.matches(request, row)]
            total = len(rows)
        works = [fields.selected(_work(row), request.params.get("select")) for row in rows]
        return Reply.json({"meta": {"count": total, "per_page": search.count}, "results": works})

    def error(self, status: int, message: str) -> Reply:
        return Reply.json({"error": HTTPStatus(status).phrase, "message": message}, status)


def _parse(search: str) -> boolean.Test:
    if len(search) > _LONGEST_SEARCH or "*" in search or "?" in search:
        raise ValueError("The search is too long, or has a wildcard.")
    return boolean.parse(search, _term, usual="AND", but_not="NOT")


def _term(words: str) -> boolean.Test:
    return lambda row: boolean.has(boolean.whole_text(row), words)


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
