"""arXiv's Atom feed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatch
from html import escape
from typing import ClassVar

from fansearch.testing.formats import boolean, fields
from fansearch.testing.formats.base import Errors, Format
from fansearch.testing.messages import Item, Received, Reply, Search

_ID = re.compile(r"(?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})(?:v\d+)?")
_DATES = re.compile(r"\[(\d{8})\d* TO (\d{8})\d*]")
_WITHDRAWN = "This paper has been withdrawn by the authors"
_NAMESPACES = (
    'xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom" '
    'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/"'
)


class Arxiv(Format):
    """Refuses what arXiv cannot parse. A row's `categories` are what `cat:` searches."""

    name = "arxiv"
    errors: ClassVar[Errors] = {
        "rate_limit": (429, "Rate exceeded."),
        "quota": (406, "Not Acceptable"),
    }

    def read(self, request: Received) -> Search | None:
        if not request.path.endswith("/api/query"):
            return None
        params = request.params
        start, count = int(params.get("start", 0)), int(params.get("max_results", 10))
        if ids := params.get("id_list"):
            if not all(map(_ID.fullmatch, ids.split(","))):
                raise ValueError(f"incorrect id format for {ids}")
            return Search(ids, "papers", start, 100)
        _parse(params["search_query"])
        return Search(params["search_query"], "papers", start, count)

    def plain(self, search: Search) -> Search:
        wanted = search.text.partition(" ANDNOT ")[0]
        return replace(search, text=boolean.words_of(wanted))

    def matches(self, request: Received, row: Item) -> bool:
        if not (ids := request.params.get("id_list")):
            return _parse(request.params["search_query"])(row)
        return any(paper in (_id(row), re.sub(r"v\d+$", "", _id(row))) for paper in ids.split(","))

    def reply(self, request: Received, search: Search, rows: Sequence[Item], total: int) -> Reply:
        if request.params.get("id_list"):
            rows = [row for row in rows if self.matches(request, row)]
            total = len(rows)
        return _feed(
            _tag("title", f"arXiv Query: search_query={search.text}")
            + _tag("opensearch:itemsPerPage", search.count)
            + _tag("opensearch:totalResults", total)
            + _tag("opensearch:startIndex", search.start)
            + "".join(map(_entry, rows))
        )

    def error(self, status: int, message: str) -> Reply:
        if status != 400:
            return super().error(status, message)
        about = _tag("id", "https://arxiv.org/api/errors") + _tag("title", "Error")
        return _feed(f"<entry>{about}{_tag('summary', message)}</entry>", status)


def _parse(search: str) -> boolean.Test:
    return boolean.parse(search, _term, usual="OR", but_not="ANDNOT")


def _term(term: str) -> boolean.Test:
    name, value = term.split(":", 1) if re.match(r"\w+:", term) else ("all", term)
    if not value.strip('"'):
        raise ValueError(f"{name} has no value")
    match name:
        case "all" | "ti" | "abs" | "au" | "co" | "jr" | "rn":
            return lambda row: boolean.has(_field(row, name), value)
        case "cat":
            return lambda row: any(fnmatch(each, value) for each in row.get("categories") or ())
        case "submittedDate" if dates := _DATES.fullmatch(value):
            return lambda row: dates[1] <= str(fields.dated(row, "%Y%m%d")) <= dates[2]
    raise ValueError(f"Invalid term: {term}")


def _field(row: Item, name: str) -> str:
    texts = {
        "ti": row.get("title"),
        "abs": fields.long_text(row),
        "au": fields.names(row),
        "jr": row.get("venue"),
    }
    return " ".join(text for own, text in texts.items() if text and name in (own, "all"))


def _feed(content: str, status: int = 200) -> Reply:
    feed = f"<?xml version='1.0' encoding='UTF-8'?>\n<feed {_NAMESPACES}>\n{content}</feed>\n"
    return Reply.text(feed, status, "application/atom+xml")


def _tag(name: str, text: object) -> str:
    return "" if text is None else f"    <{name}>{escape(str(text), quote=False)}</{name}>\n"


def _id(row: Item) -> str:
    # No real id has the month 00.
    made_up = f"{fields.number(row) // 10**5 % 100:02}00.{fields.number(row) % 10**5:05}v1"
    return str(row.get("url")).partition("arxiv.org/abs/")[2] or made_up


def _entry(row: Item) -> str:
    paper = escape(_id(row))
    published = fields.dated(row, f"{fields.ISO}Z")
    return "".join(
        [
            "  <entry>\n",
            _tag("id", f"http://arxiv.org/abs/{paper}"),
            _tag("title", row.get("title")),
            _tag("updated", published),
            f'    <link href="https://arxiv.org/abs/{paper}" rel="alternate" type="text/html"/>\n',
            f'    <link href="https://arxiv.org/pdf/{paper}" rel="related" title="pdf"'
            ' type="application/pdf"/>\n',
            _tag("summary", fields.long_text(row)),
            '    <category term="cs.IR" scheme="http://arxiv.org/schemas/atom"/>\n',
            _tag("published", published),
            _tag("arxiv:comment", _WITHDRAWN if row.get("withdrawn") else None),
            _tag("arxiv:doi", row.get("doi")),
            *(f"<author>{_tag('name', name)}</author>" for name in row.get("authors") or ()),
            "  </entry>\n",
        ]
    )
