"""Wikipedia's search API, which gives titles and no links."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fansearch.ranking.words import STOP_WORDS
from fansearch.testing.faults import Fault
from fansearch.testing.formats import boolean, fields
from fansearch.testing.formats.base import Format
from fansearch.testing.messages import Item, Received, Reply, Search

_LONGEST_QUERY = 300
_PROFILES = (None, "engine_autoselect", "default", "perfield_builder", "perfield_builder_relaxed")
_TERM = re.compile(r'(-|NOT )?(intitle:)?("[^"]*"|\S+)( OR )?')
_NO_CONTACT = "Please set a user-agent and respect our robot policy."
_MARK = '<span class="searchmatch">{}</span>'.format


class Wikipedia(Format):
    """Its fault `bad_key` is the 403 for a client that names no contact, which a contact cures."""

    name = "wikipedia"

    def read(self, request: Received) -> Search | None:
        if not request.path.endswith("/w/api.php"):
            return None
        params = request.params
        if params.get("srqdprofile") not in _PROFILES:
            raise ValueError("Unrecognized value for parameter srqdprofile")
        start, count = int(params.get("sroffset", 0)), int(params.get("srlimit", 10))
        return Search(params["srsearch"], "encyclopedia", start, count)

    def matches(self, request: Received, row: Item) -> bool:
        """The relaxed profile lets words be missing, but only from a query with no syntax."""
        text = request.params["srsearch"]
        found, is_choice = list[bool](), False
        for minus, in_title, words, choice in _TERM.findall(text):
            has = boolean.has(row.get("title", "") if in_title else boolean.whole_text(row), words)
            if words.lower() not in STOP_WORDS:
                found.append((is_choice and found.pop()) or has != bool(minus))
                is_choice = bool(choice)
        may_lack = 0
        is_relaxed = request.params.get("srqdprofile") == "perfield_builder_relaxed"
        if is_relaxed and len(found) > 3 and not re.search(r'["*]| (?:OR|NOT) | -|intitle:', text):
            may_lack = 1 if len(found) < 6 else len(found) - len(found) // 2
        return found.count(False) <= may_lack

    def refusal(self, request: Received, fault: Fault | None) -> Reply | None:
        if fault != "bad_key":
            return super().refusal(request, fault)
        has_contact = re.search("@|https?://", request.headers.get("user-agent", ""))
        return None if has_contact else self.error(403, _NO_CONTACT)

    def reply(self, request: Received, search: Search, rows: Sequence[Item], total: int) -> Reply:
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


def _page(row: Item, query: str) -> dict[str, Any]:
    return fields.present(
        ns=0,
        title=row.get("title"),
        pageid=fields.number(row),
        size=len(fields.long_text(row)),
        wordcount=fields.long_text(row).count(" ") + 1,
        snippet=fields.highlighted(row, query, _MARK),
        timestamp=fields.dated(row, f"{fields.ISO}Z"),
    )
