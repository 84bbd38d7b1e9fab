"""arXiv's Atom feed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import ClassVar

from fansearch.testing.formats import fields
from fansearch.testing.formats.base import Errors, Format
from fansearch.testing.messages import Received, Reply, Row, Search

_SYNTAX = re.compile(r'submittedDate:\[[^]]*]|ANDNOT \w+:(?:"[^"]*"|\S+)|\b(?:all|ti|abs|au):')
_NAMESPACES = (
    'xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom" '
    'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/"'
)


class Arxiv(Format):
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
        return Search(params["search_query"], "papers", start, count)

    def plain(self, search: Search) -> Search:
        return super().plain(replace(search, text=_SYNTAX.sub("", search.text)))

    def reply(self, request: Received, search: Search, rows: Sequence[Row], total: int) -> Reply:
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


def _feed(content: str, status: int = 200) -> Reply:
    feed = f"<?xml version='1.0' encoding='UTF-8'?>\n<feed {_NAMESPACES}>\n{content}</feed>\n"
    return Reply.text(feed, status, "application/atom+xml")


def _tag(name: str, text: object) -> str:
    return "" if text is None else f"    <{name}>{escape(str(text), quote=False)}</{name}>\n"


def _entry(row: Row) -> str:
    # No real id has the month 00.
    made_up = f"{fields.number(row) // 10**5 % 100:02}00.{fields.number(row) % 10**5:05}v1"
    paper = escape(str(row.get("url")).partition("arxiv.org/abs/")[2] or made_up)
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
            _tag("arxiv:doi", row.get("doi")),
            *(f"<author>{_tag('name', name)}</author>" for name in row.get("authors") or ()),
            "  </entry>\n",
        ]
    )
