"""Crossref's works, in full or cut down by `select=`."""

from collections.abc import Sequence
from html import escape
from typing import Any

from fansearch.testing.formats import fields
from fansearch.testing.formats.base import Format
from fansearch.testing.messages import Received, Reply, Row, Search

# Reference lists are what makes a full record heavy.
_REFERENCES = [
    {
        "key": f"reference-{n}",
        "doi-asserted-by": "crossref",
        "DOI": f"10.5555/reference.{n}",
        "journal-title": "Journal of Examples",
        "volume": str(n),
        "year": str(1990 + n),
    }
    for n in range(1, 27)
]


class Crossref(Format):
    """Finds any row for any words, but for a DOI only the row that has it."""

    name = "crossref"

    def read(self, request: Received) -> Search | None:
        if not request.path.endswith("/works"):
            return None
        params = request.params
        if dois := filtered_dois(request):
            return Search(" ".join(dois), "papers", 0, 100)
        text = params.get("query.bibliographic") or params["query"]
        return Search(text, "papers", int(params.get("offset", 0)), int(params.get("rows", 20)))

    def matches(self, request: Received, row: Row) -> bool:
        dois = filtered_dois(request)
        return not dois or (fields.doi(row) or "").lower() in dois

    def reply(self, request: Received, search: Search, rows: Sequence[Row], total: int) -> Reply:
        if filtered_dois(request):
            rows = [row for row in rows if self.matches(request, row)]
            total = len(rows)
        works = [fields.selected(_work(row), request.params.get("select")) for row in rows]
        message = {
            "facets": {},
            "total-results": total,
            "items": works,
            "items-per-page": search.count,
            "query": {"start-index": search.start, "search-terms": search.text},
        }
        return Reply.json({"status": "ok", "message-type": "work-list", "message": message})

    def error(self, status: int, message: str) -> Reply:
        if status != 400:
            return super().error(status, message)
        failure = {"message-type": "validation-failure", "message": [{"message": message}]}
        return Reply.json({"status": "failed", **failure}, status)


def filtered_dois(request: Received) -> list[str]:
    """The DOIs in `filter=`. A comma in one makes a filter with no name, and so a ValueError."""
    given = [each.split(":", 1) for each in request.params.get("filter", "").split(",") if each]
    return [doi for name, value in given if name == "doi" for doi in value.lower().split("|")]


def _work(row: Row) -> dict[str, Any]:
    doi = fields.doi(row) or f"10.5555/{fields.number(row):08x}"
    when = fields.moment(row)
    issued = {"date-parts": [[when.year, when.month, when.day] if when else [None]]}
    names = (name.rpartition(" ") for name in row.get("authors") or ())
    work = {
        "DOI": doi,
        "URL": f"https://doi.org/{doi}",
        "type": "journal-article",
        "title": [escape(row["title"], quote=False)] if row.get("title") else None,
        "abstract": f"<jats:p>{escape(row['snippet'])}</jats:p>" if row.get("snippet") else None,
        "author": [{"given": given, "family": family} for given, _, family in names] or None,
        "container-title": [row["venue"]] if row.get("venue") else None,
        "issued": issued,
        "published": issued,
        "is-referenced-by-count": row.get("citations"),
        "publisher": "Example Press",
        "source": "Crossref",
        "reference-count": len(_REFERENCES),
        "reference": _REFERENCES,
    }
    return fields.present(**work)
