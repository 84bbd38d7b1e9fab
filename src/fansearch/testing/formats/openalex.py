"""OpenAlex's works."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from http import HTTPStatus
from typing import Any, ClassVar

from fansearch.testing.formats import boolean, fields
from fansearch.testing.formats.base import Errors, Format
from fansearch.testing.formats.citations import Citations
from fansearch.testing.messages import Item, Received, Reply, Search

_LONGEST_SEARCH = 1500
_MOST_ROWS = 100
_OWN_ID = re.compile(r"w\d+")
_BY_ID: dict[str, Callable[[Item], object]] = {
    "doi": fields.doi,
    "ids.pmid": lambda row: row.get("pmid"),
    "ids.pmcid": lambda row: str(row.get("pmcid")).removeprefix("PMC"),
    "locations.landing_page_url": lambda row: row.get("url"),
}
_FILTERS = (
    "from_publication_date",
    "to_publication_date",
    "language",
    "cites",
    "cited_by",
    "raw_author_name.search",
)
_VERSIONS = {"accepted": "acceptedVersion", "preprint": "submittedVersion"}


class OpenAlex(Format):
    """Needs every word of a search, and refuses wildcards and broken syntax."""

    name = "openalex"
    key_header = "authorization"
    errors: ClassVar[Errors] = {
        "bad_key": (401, "Invalid API key"),
        "quota": (429, "Insufficient budget: the daily allowance is used up"),
    }

    def __init__(self, origin: str) -> None:
        super().__init__(origin)
        self._citations = Citations(_own_id)

    def key(self, request: Received) -> str:
        return request.params.get("api_key") or super().key(request)

    def needs_key(self, request: Received) -> bool:
        return False

    def read(self, request: Received) -> Search | None:
        if not request.path.endswith("/works"):
            return None
        params, asked = request.params, fields.filters(request)
        count = int(params.get("per_page") or params.get("per-page", "25"))
        if unknown := asked.keys() - {*_BY_ID, *_FILTERS}:
            raise ValueError(f"{min(unknown)} is not a valid field.")
        if not all(map(_OWN_ID.fullmatch, asked.get("cites", []) + asked.get("cited_by", []))):
            raise ValueError("That is not a valid OpenAlex ID.")
        if count > _MOST_ROWS:
            raise ValueError(f"per_page must be at most {_MOST_ROWS}.")
        if "search" in params or not asked:
            _parse(params["search"])
        text = params.get("search") or " ".join(it for values in asked.values() for it in values)
        return Search(text, "papers", (int(params.get("page", 1)) - 1) * count, count)

    def plain(self, search: Search) -> Search:
        return replace(search, text=boolean.words_of(search.text.partition(" NOT ")[0]))

    def matches(self, request: Received, row: Item) -> bool:
        asked, known = fields.filters(request), self._citations
        names = " ".join(asked.get("raw_author_name.search", ())).split()
        dates = asked.get("from_publication_date"), asked.get("to_publication_date")
        return (
            ("search" not in request.params or _parse(request.params["search"])(row))
            and fields.is_between(row, *dates)
            and all(boolean.has(fields.names(row), name) for name in names)
            and all(
                name not in asked or any(test(row, own_id) for own_id in asked[name])
                for name, test in (("cites", known.cites), ("cited_by", known.is_cited_by))
            )
        )

    def admitted(self, request: Received, rows: Sequence[Item]) -> Sequence[Item]:
        for name, values in fields.filters(request).items():
            if name in _BY_ID:
                rows = [row for row in rows if str(_BY_ID[name](row)).lower() in values]
                self._citations.give_out(rows)
        return fields.most_cited(rows) if "sort" in request.params else rows

    def reply(self, request: Received, search: Search, rows: Sequence[Item], total: int) -> Reply:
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


def _own_id(row: Item) -> str:
    return f"W0{fields.number(row)}"


def _work(row: Item) -> dict[str, Any]:
    positions: dict[str, list[int]] = {}
    for position, word in enumerate(fields.long_text(row).split()):
        positions.setdefault(word, []).append(position)
    doi = fields.doi(row)
    location = {
        "landing_page_url": row.get("url"),
        "pdf_url": row.get("pdf_url"),
        "source": {"display_name": row["venue"]} if row.get("venue") else None,
        "is_oa": bool(row.get("pdf_url")),
        "version": _VERSIONS.get(row.get("version", ""), "publishedVersion"),
    }
    pmid = row.get("pmid") and f"https://pubmed.ncbi.nlm.nih.gov/{row['pmid']}"
    pmcid = row.get("pmcid") and f"https://www.ncbi.nlm.nih.gov/pmc/articles/{row['pmcid']}"
    return {
        "id": f"https://openalex.org/{_own_id(row)}",
        "ids": fields.present(pmid=pmid, pmcid=pmcid),
        "is_retracted": bool(row.get("retracted")),
        "locations": [location],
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
