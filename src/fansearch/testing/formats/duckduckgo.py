"""DuckDuckGo's HTML page."""

from collections.abc import Sequence
from html import escape
from typing import ClassVar
from urllib.parse import parse_qsl, quote

from fansearch.testing.formats import fields
from fansearch.testing.formats.base import Errors, Format
from fansearch.testing.messages import Item, Received, Reply, Search

_CHALLENGE = (202, "Please confirm that a person made this search.")


class DuckDuckGo(Format):
    """Reads DuckDuckGo's form, and writes its results page."""

    name = "duckduckgo"
    errors: ClassVar[Errors] = {"rate_limit": _CHALLENGE, "quota": _CHALLENGE}

    def read(self, request: Received) -> Search | None:
        if not request.path.rstrip("/").endswith("/html"):
            return None
        form = request.params | dict(parse_qsl(request.body.decode()))
        return Search(form["q"], start=int(form.get("s", 0)))

    def reply(self, request: Received, search: Search, rows: Sequence[Item], total: int) -> Reply:
        found = "".join(_result(row, search.text) for row in rows)
        content = found or '<div class="no-results">No results.</div>'
        title = f"{escape(search.text)} at DuckDuckGo"
        return Reply.html(title, f'<div id="links" class="results">{content}</div>')

    def error(self, status: int, message: str) -> Reply:
        text = escape(message)
        body = f'<form id="challenge-form">{text}</form>' if status == 202 else text
        return Reply.html("DuckDuckGo", body, status)


def _result(row: Item, query: str) -> str:
    link = f"//duckduckgo.com/l/?uddg={quote(row.get('url') or '', safe='')}"
    title = escape(row.get("title") or "")
    snippet = fields.highlighted(row, query, "<b>{}</b>".format)
    return (
        '<div class="result results_links web-result"><div class="links_main result__body">'
        f'<h2 class="result__title"><a class="result__a" href="{link}">{title}</a></h2>'
        f'<a class="result__snippet" href="{link}">{snippet}</a></div></div>\n'
    )
