"""Europe PMC's search, with short or full records."""

import re
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import Any

from fansearch.testing.formats import boolean, fields
from fansearch.testing.formats.base import Format
from fansearch.testing.formats.citations import Citations
from fansearch.testing.messages import Item, Received, Reply, Search

_LONGEST_QUERY = 1500
_MOST_ROWS = 1000
_BY_ID = re.compile(r"\(*(?:DOI|EXT_ID|PMCID):")
_FIELDED = re.compile(r'[A-Z_]+:(?:"[^"]*"|\[[^]]*]|[^\s()]+)')
_DATES = re.compile(r"\[(\d{4}-\d\d-\d\d) TO (\d{4}-\d\d-\d\d)]")
_NOTICES = {"retracted": "Retraction in", "expression_of_concern": "Expression of concern in"}


class EuropePmc(Format):
    """Needs every word of a query, and refuses broken syntax and unknown fields."""

    name = "europepmc"

    def __init__(self, origin: str) -> None:
        super().__init__(origin)
        self._citations = Citations(_pmid)

    def read(self, request: Received) -> Search | None:
        if not request.path.endswith("/rest/search"):
            return None
        params = request.params
        text, count = params["query"], int(params.get("pageSize", 25))
        if params["format"] != "json" or len(text) > _LONGEST_QUERY or not 0 < count <= _MOST_ROWS:
            raise ValueError("The format, the query's length or the page size is not accepted.")
        self._parse(text)
        return Search(text, "papers", 0, count)

    def plain(self, search: Search) -> Search:
        wanted = _FIELDED.sub("", search.text.partition(" NOT ")[0])
        return replace(search, text=boolean.words_of(wanted))

    def matches(self, request: Received, row: Item) -> bool:
        return self._parse(request.params["query"])(row)

    def admitted(self, request: Received, rows: Sequence[Item]) -> Sequence[Item]:
        if _BY_ID.match(request.params["query"]):
            rows = [row for row in rows if self.matches(request, row)]
            self._citations.give_out(rows)
        return fields.most_cited(rows) if request.params.get("sort") == "CITED desc" else rows

    def reply(self, request: Received, search: Search, rows: Sequence[Item], total: int) -> Reply:
        is_core = request.params.get("resultType") == "core"
        records = [_short(row) | (_full(row) if is_core else {}) for row in rows]
        asked = {"queryString": search.text, "pageSize": search.count}
        listed = {"result": [fields.present(**record) for record in records]}
        return Reply.json(
            {"version": "6.9", "hitCount": total, "request": asked, "resultList": listed}
        )

    def error(self, status: int, message: str) -> Reply:
        if status != 400:
            return super().error(status, message)
        return Reply.json({"errCode": 404, "errMsg": message})

    def _parse(self, text: str) -> boolean.Test:
        return boolean.parse(text, self._term, usual="AND", but_not="NOT")

    def _term(self, term: str) -> boolean.Test:
        name, value = term.split(":", 1) if re.match(r"\w+:", term) else ("", term)
        value = value.strip('"').lower() if name != "FIRST_PDATE" else value
        match name:
            case "":
                return lambda row: boolean.has(boolean.whole_text(row), value)
            case "DOI" | "EXT_ID" | "PMCID" | "SRC":
                key = {"EXT_ID": "id", "SRC": "source"}.get(name, name.lower())
                return lambda row: str(_short(row)[key]).lower() == value
            case "AUTH":
                return lambda row: any(boolean.has(form, value) for form in _name_forms(row))
            case "FIRST_PDATE" if dates := _DATES.fullmatch(value):
                first, last = dates.groups()
                return lambda row: fields.is_between(row, [first], [last])
            case "CITES" if value.endswith("_med"):
                return lambda row: self._citations.cites(row, value.removesuffix("_med"))
            case "REFFED_BY" if value.endswith("_med"):
                return lambda row: self._citations.is_cited_by(row, value.removesuffix("_med"))
        raise ValueError(f"Invalid term: {term}")


def _pmid(row: Item) -> str:
    return str(row.get("pmid") or fields.number(row) % 10**8)


def _name_forms(row: Item) -> list[str]:
    names = row.get("authors") or ()
    return [*names, *(f"{name.rpartition(' ')[2]} {name[0]}" for name in names)]


def _short(row: Item) -> dict[str, Any]:
    names = _name_forms(row)[len(row.get("authors") or ()) :]
    return {
        "id": _pmid(row),
        "source": "MED",
        "pmid": _pmid(row),
        "pmcid": row.get("pmcid"),
        "doi": fields.doi(row),
        "title": row.get("title") and f"{escape(row['title'], quote=False)}.",
        "authorString": f"{', '.join(names)}." if names else None,
        "citedByCount": row.get("citations") or 0,
        "hasPDF": "Y" if row.get("pdf_url") else "N",
        "firstPublicationDate": fields.dated(row, "%Y-%m-%d"),
    }


def _full(row: Item) -> dict[str, Any]:
    people = [name.rpartition(" ") for name in row.get("authors") or ()]
    authors = [
        {"fullName": f"{last} {first[:1]}".strip(), "firstName": first, "lastName": last}
        for first, _, last in people
    ]
    links = [
        {"availabilityCode": code, "documentStyle": style, "site": site, "url": url}
        for code, style, site, url in (
            ("S", "doi", "DOI", fields.doi(row) and f"https://doi.org/{fields.doi(row)}"),
            ("OA", "pdf", "Europe_PMC", row.get("pdf_url")),
        )
        if url
    ]
    notices = [{"type": kind} for flag, kind in _NOTICES.items() if row.get(flag)]
    kind = "preprint-withdrawal" if row.get("withdrawn") else "Journal Article"
    return {
        "abstractText": escape(fields.long_text(row), quote=False) or None,
        "authorList": {"author": authors} if authors else None,
        "journalInfo": {"journal": {"title": row["venue"]}} if row.get("venue") else None,
        "pubTypeList": {"pubType": [kind]},
        "commentCorrectionList": {"commentCorrection": notices} if notices else None,
        "fullTextUrlList": {"fullTextUrl": links} if links else None,
        "authMan": "Y" if row.get("version") == "accepted" else "N",
    }
