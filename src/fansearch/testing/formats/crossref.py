"""Crossref's works, in full or cut down by `select=`, and its agency route."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any
from urllib.parse import unquote

from fansearch.testing.formats import boolean, fields
from fansearch.testing.formats.base import Format
from fansearch.testing.messages import Item, Received, Reply, Search

_LONGEST_FILTER = 4000
_FILTERS = {"doi", "type", "from-pub-date", "until-pub-date"}
_SELECTS = frozenset(
    """DOI URL abstract author container-title is-referenced-by-count issued license link published
    publisher reference references-count relation resource score subtitle title type update-to
    updated-by""".split()  # noqa: SIM905
)
_UPDATES = {
    "retracted": "retraction",
    "withdrawn": "withdrawal",
    "partly_retracted": "partial_retraction",
    "expression_of_concern": "expression_of_concern",
}
# Reference lists are what makes a full record heavy.
_REFERENCES = [f"10.5555/reference.{n}" for n in range(1, 27)]


class Crossref(Format):
    """Finds any row for any words, but among DOIs only those with one of the words.

    DOIs under the test prefix 10.5555 are its own; it says that any other is DataCite's.
    """

    name = "crossref"

    def read(self, request: Received) -> Search | None:
        if not request.path.endswith("/works"):
            return None
        params = request.params
        if len(params.get("filter", "")) > _LONGEST_FILTER:
            raise ValueError("The request line is too long.")
        selected = set(filter(None, params.get("select", "").split(",")))
        if unknown := (fields.filters(request).keys() - _FILTERS) | (selected - _SELECTS):
            raise ValueError(f"There is no {min(unknown)} for this route.")
        text = " ".join(fields.filters(request).get("doi", ())) or (
            params.get("query.bibliographic") or params.get("query") or params["query.author"]
        )
        return Search(text, "papers", int(params.get("offset", 0)), int(params.get("rows", 20)))

    def matches(self, request: Received, row: Item) -> bool:
        asked = fields.filters(request)
        names = request.params.get("query.author", "").split()
        words = request.params.get("query", "").split() if "doi" in asked else []
        return (
            ("type" not in asked or row.get("type", "journal-article") in asked["type"])
            and fields.is_between(row, asked.get("from-pub-date"), asked.get("until-pub-date"))
            and (not names or any(boolean.has(fields.names(row), name) for name in names))
            and (not words or any(boolean.has(boolean.whole_text(row), word) for word in words))
        )

    def admitted(self, request: Received, rows: Sequence[Item]) -> Sequence[Item]:
        if dois := fields.filters(request).get("doi"):
            rows = [row for row in rows if (fields.doi(row) or "").lower() in dois]
        return fields.most_cited(rows) if "sort" in request.params else rows

    def reply(self, request: Received, search: Search, rows: Sequence[Item], total: int) -> Reply:
        select = request.params.get("select")
        with_references = not select or "reference" in select.split(",")
        message = {
            "facets": {},
            "total-results": total,
            "items": [fields.selected(_work(row, with_references), select) for row in rows],
            "items-per-page": search.count,
            "query": {"start-index": search.start, "search-terms": search.text},
        }
        return Reply.json({"status": "ok", "message-type": "work-list", "message": message})

    def other(self, request: Received) -> Reply:
        found = re.search(r"/works/(10\..+)/agency$", unquote(request.path))
        if not found or found[1].startswith("10.5555/"):
            return Reply.text("Resource not found.", 404)
        message = {"DOI": found[1], "agency": {"id": "datacite", "label": "DataCite"}}
        return Reply.json({"status": "ok", "message-type": "work-agency", "message": message})

    def error(self, status: int, message: str) -> Reply:
        if status != 400:
            return super().error(status, message)
        failure = {"message-type": "validation-failure", "message": [{"message": message}]}
        return Reply.json({"status": "failed", **failure}, status)


def _work(row: Item, with_references: bool) -> dict[str, Any]:
    doi = fields.doi(row) or f"10.5555/{fields.number(row):08x}"
    when = fields.moment(row)
    issued = {"date-parts": [[when.year, when.month, when.day] if when else [None]]}
    names = (name.rpartition(" ") for name in row.get("authors") or ())
    cited = row.get("references", _REFERENCES) if with_references else ()
    link = {"URL": row.get("pdf_url"), "content-type": "application/pdf", "content-version": "vor"}
    notices = [kind for flag, kind in _UPDATES.items() if row.get(flag)]
    work = {
        "DOI": doi,
        "URL": f"https://doi.org/{doi}",
        "type": row.get("type", "journal-article"),
        "title": [escape(row["title"], quote=False)] if row.get("title") else None,
        "subtitle": [escape(row["subtitle"], quote=False)] if row.get("subtitle") else None,
        "abstract": f"<jats:p>{escape(row['snippet'])}</jats:p>" if row.get("snippet") else None,
        "author": [{"given": given, "family": family} for given, _, family in names] or None,
        "container-title": [row["venue"]] if row.get("venue") else None,
        "issued": issued,
        "published": issued,
        "is-referenced-by-count": row.get("citations"),
        "publisher": "Example Press",
        "source": "Crossref",
        "link": [link] if link["URL"] else None,
        "updated-by": [{"DOI": f"{doi}.notice", "type": kind} for kind in notices] or None,
        "reference": [_reference(*each) for each in enumerate(cited, 1)] or None,
    }
    return fields.present(**work)


def _reference(number: int, cited: str) -> dict[str, str]:
    """`cited` is a DOI, or the text of a reference without one."""
    if not cited.startswith("10."):
        return {"key": f"reference-{number}", "unstructured": cited}
    return {"key": f"reference-{number}", "doi-asserted-by": "crossref", "DOI": cited}
