"""What a URL or a row's id stands for."""

import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import unquote

from ada_url import URL
from cachetools import LRUCache

from fansearch.ranking.identity import arxiv_pdf, row_id
from fansearch.reading.document import Unreadable
from fansearch.reading.fetching.guard import parse_url, without_login

Recall = Callable[[str], Awaitable[dict[str, str] | None]]

UNKNOWN_ID = (
    "This id is unknown: no search gave it, or it has expired. The id of a row that only Gemini"
    " found lasts only as long as the process that searched. Give the URL instead."
)

_REMEMBERED_CHARACTERS = 1_000_000
_ID = re.compile(r"""[\s\["'`(<]*(?:id ?[:=]\s*)?([\w-]{1,64})[\s\]"'`)>]*""", re.ASCII | re.I)
_GITHUB_BLOB = re.compile(r"(?:www\.)?github\.com(/[^/]+/[^/]+)/blob(/[^/]+/.+)")


@dataclass(frozen=True)
class Target:
    """What a caller wants read: a URL, and for a paper its open PDF."""

    url: URL
    pdf_url: str | None = None
    fragment: str = ""

    @classmethod
    def of(cls, url: str) -> "Target":
        """From a URL as a caller wrote it."""
        parsed, fragment = parse_url(url), ""
        if not parsed.hash.startswith(("#/", "#!")):  # those name a page of a scripted site
            fragment, parsed.hash = unquote(parsed.hash[1:]), ""
        return cls(parsed, arxiv_pdf(parsed.href), fragment)

    @classmethod
    def of_row(cls, row: Mapping[str, Any]) -> "Target":
        """The whole of a row's page, whatever fragment its link has."""
        target = cls.of(row["url"])
        return replace(target, pdf_url=row.get("pdf_url") or target.pdf_url, fragment="")

    @property
    def id(self) -> str:
        """The id that a search gives this URL."""
        return row_id(without_login(self.url.href))


class Targets:
    """Knows the ids of past searches' rows, and those of the URLs that it was given."""

    def __init__(self, recall: Recall) -> None:
        self._recall = recall
        self._urls = LRUCache[str, str](_REMEMBERED_CHARACTERS, len)

    def forget(self) -> None:
        """Forgets the URLs that it was given."""
        self._urls.clear()

    async def find(self, url_or_id: str) -> Target:
        """Raises `Unreadable` for what is neither a URL nor a known id."""
        if not isinstance(url_or_id, str) or not url_or_id.strip():
            raise Unreadable("bad_url", "Give a URL, or the id of a search result.")
        if named := _ID.fullmatch(url_or_id[:200]):
            if row := await self._recall(named[1].lower()):
                return Target.of_row(row)
            if url := self._urls.get(named[1].lower()):
                return Target.of(url)
            raise Unreadable("unknown_source", UNKNOWN_ID)
        target = Target.of(url_or_id)
        self._urls[target.id] = without_login(target.url.href)
        row = await self._recall(target.id) or {}
        return replace(target, pdf_url=target.pdf_url or row.get("pdf_url"))


def raw_file_url(url: URL) -> URL | None:
    """Where the file itself is, for a link to GitHub's page about it."""
    blob = _GITHUB_BLOB.fullmatch(url.host + url.pathname)
    return URL(f"{url.protocol}//raw.githubusercontent.com{blob[1]}{blob[2]}") if blob else None
