"""You.com, with a key and without."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar

from fansearch.testing.formats import fields
from fansearch.testing.formats.base import Errors, Format
from fansearch.testing.messages import Item, Received, Reply, Search

_KEYED = "/v1/search"
_KEYLESS = "/v1/agents/search"
_SITE = re.compile(r"(NOT )?site:([\w.-]+)")
_EXCLUDED_WORD = re.compile(r"(?<!\S)-(\w+)")


class YouCom(Format):
    """Reads You.com's requests, and writes its replies."""

    name = "youcom"
    prefix = "youdotcom"
    key_header = "x-api-key"
    errors: ClassVar[Errors] = {
        "bad_key": (401, "Invalid or expired API key"),
        "quota": (402, "The allowance is used up"),
    }

    def needs_key(self, request: Received) -> bool:
        return request.path.endswith(_KEYED)

    def read(self, request: Received) -> Search | None:
        if not request.path.endswith((_KEYED, _KEYLESS)):
            return None
        asked = _asked(request)
        if asked.get("include_domains") and asked.get("exclude_domains"):
            raise ValueError("include_domains cannot be combined with exclude_domains")
        query, count = asked["query"], int(asked.get("count", 10))
        newsy = "news" in str(query).lower().split()  # there is no other way to ask for news
        return Search(query, "news" if newsy else "web", int(asked.get("offset", 0)) * count, count)

    def admitted(self, request: Received, rows: Sequence[Item]) -> Sequence[Item]:
        """Its operators narrow the search, and it takes English where no language is given."""
        asked = _asked(request)
        sites = _SITE.findall(asked["query"])
        wanted = [site for negation, site in sites if not negation]
        unwanted = [site for negation, site in sites if negation]
        words = {word.lower() for word in _EXCLUDED_WORD.findall(asked["query"])}
        language = asked.get("language", "EN").lower()
        return [
            row
            for row in rows
            if (not wanted or _is_within(row, wanted))
            and not _is_within(row, unwanted)
            and words.isdisjoint(f"{row.get('title')} {row.get('snippet')}".lower().split())
            and language.startswith(row.get("language", ""))
        ]

    def reply(self, request: Received, search: Search, rows: Sequence[Item], total: int) -> Reply:
        found = [
            fields.present(
                title=row.get("title"),
                url=row.get("url"),
                description=row.get("snippet"),
                snippets=[row["snippet"]] if row.get("snippet") else [],
                page_age=fields.dated(row, fields.ISO),
                authors=row.get("authors"),
            )
            for row in rows
        ]
        return Reply.json(
            {"results": {"web": [], search.collection: found}, "metadata": {"query": search.text}}
        )

    def error(self, status: int, message: str) -> Reply:
        return Reply.json({"detail": message}, status)


def _asked(request: Received) -> Any:
    return request.json if request.method == "POST" else request.params


def _is_within(row: Item, sites: list[str]) -> bool:
    return any(f".{fields.host(row)}".endswith(f".{site}") for site in sites)
