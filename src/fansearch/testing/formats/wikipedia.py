"""Wikipedia's search API, which gives titles and no links."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fansearch.testing.formats import fields
from fansearch.testing.formats.base import Format
from fansearch.testing.messages import Received, Reply, Row, Search

_LONGEST_QUERY = 300
_MARK = '<span class="searchmatch">{}</span>'.format


class Wikipedia(Format):
    name = "wikipedia"

    def read(self, request: Received) -> Search | None:
        if not request.path.endswith("/w/api.php"):
            return None
        params = request.params
        start, count = int(params.get("sroffset", 0)), int(params.get("srlimit", 10))
        return Search(params["srsearch"], "encyclopedia", start, count)

    def reply(self, request: Received, search: Search, rows: Sequence[Row], total: int) -> Reply:
        if len(search.text) > _LONGEST_QUERY:
            return _error("cirrussearch-query-too-long", "The search request is too long.")
        end = search.start + len(rows)
        more = {"continue": {"sroffset": end, "continue": "-||"}} if end < total else {}
        pages = [_page(row, search.text) for row in rows]
        found = {"searchinfo": {"totalhits": total}, "search": pages}
        return Reply.json({"batchcomplete": "", **more, "query": found})

    def error(self, status: int, message: str) -> Reply:
        if status == 400:
            return _error("missingparam", message)
        reply = super().error(status, message)
        wait = {"Retry-After": "1"} if status == 429 else {}
        return replace(reply, headers={**reply.headers, **wait})


def _error(code: str, info: str) -> Reply:
    return Reply.json({"error": {"code": code, "info": info}})


def _page(row: Row, query: str) -> dict[str, Any]:
    return fields.present(
        ns=0,
        title=row.get("title"),
        pageid=fields.number(row),
        size=len(fields.long_text(row)),
        wordcount=fields.long_text(row).count(" ") + 1,
        snippet=fields.highlighted(row, query, _MARK),
        timestamp=fields.dated(row, f"{fields.ISO}Z"),
    )
