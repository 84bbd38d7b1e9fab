"""What a URL, a paper's identifier or a row's id stands for."""

import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import unquote

from ada_url import URL
from cachetools import LRUCache

from fansearch.query.identifiers import (
    FORMS,
    Identifier,
    check_identifier,
    identifier_of,
    parse_identifier,
)
from fansearch.ranking.identity import arxiv_pdf, row_id
from fansearch.reading import limits
from fansearch.reading.document import Unreadable
from fansearch.reading.fetching.guard import parse_url, without_login
from fansearch.standing import MARKS, Standing

Recall = Callable[[str], Awaitable[dict[str, str] | None]]

UNKNOWN_ID = (
    "This id is unknown: no search gave it, or it has expired. The id of a row that only Gemini"
    " found lasts only as long as the process that searched. Give the URL instead."
)

_REMEMBERED_CHARACTERS = 1_000_000
_ID = re.compile(r"""[\s\["'`(<]*(?:id ?[:=]\s*)?([\w-]{1,64})[\s\]"'`)>]*""", re.ASCII | re.I)
_LINK = re.compile(r"(?:\[[^\]]*\]\()?(?:https?:)?//|[\w.-]+\.[a-z]{2,}(?::\d+)?/(?!\d{7})", re.I)
_REGISTRY = re.compile(r"(?:^|\.)(?:doi\.org|arxiv\.org|ncbi\.nlm\.nih\.gov|europepmc\.org)$")
_NUMBER = re.compile(
    r"10\.\d{3,}(?:/.*)?|\d{4}\.\d+(?:v\d*)?"
)  # or it would pass for an IP address
_GITHUB_BLOB = re.compile(r"(?:www\.)?github\.com(/[^/]+/[^/]+)/blob(/[^/]+/.+)")


@dataclass(frozen=True)
class Target:
    """What a caller wants read: a URL, and for a paper what is known of it."""

    url: URL
    fragment: str = ""
    pdf_url: str | None = None
    paper: Identifier | None = None
    named: bool = False  # by its identifier, and not as a row
    standing: tuple[Standing, ...] = ()

    @classmethod
    def of(cls, url: str) -> "Target":
        """From a URL as a caller wrote it. A link to a registry is as good as an identifier."""
        parsed, fragment = parse_url(url), ""
        if not parsed.hash.startswith(("#/", "#!")):  # those name a page of a scripted site
            fragment, parsed.hash = unquote(parsed.hash[1:]), ""
        paper = parse_identifier(parsed.href) if _REGISTRY.search(parsed.hostname) else None
        return cls(parsed, fragment, arxiv_pdf(parsed.href), paper, named=bool(paper))

    @classmethod
    def of_row(cls, row: Mapping[str, Any]) -> "Target":
        """The whole of a row's page, whatever fragment its link has."""
        return replace(cls.of(row["url"]).knowing(row), fragment="", named=False)

    def knowing(self, row: Mapping[str, Any]) -> "Target":
        """With what a search found out about it. More indexes know a DOI than a PubMed id."""
        has_doi = self.paper and self.paper.doi
        return replace(
            self,
            pdf_url=self.pdf_url or row.get("pdf_url"),
            paper=self.paper if has_doi else identifier_of(row) or self.paper,
            standing=standing_of(row),
        )

    @property
    def is_paper(self) -> bool:
        """Whether there may be a full text elsewhere, or a standing to tell of."""
        return bool(self.paper or self.standing or self.pdf_url not in (None, self.url.href))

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
            raise Unreadable("bad_url", "Give a URL, an identifier, or the id of a search result.")
        link = _registry_link(url_or_id)
        if not link and (named := _ID.fullmatch(url_or_id[:200])):
            if row := await self._recall(named[1].lower()):
                return Target.of_row(row)
            if not (link := self._urls.get(named[1].lower())):
                raise Unreadable("unknown_source", UNKNOWN_ID)
        target = Target.of(link or url_or_id)
        self._urls[target.id] = without_login(target.url.href)
        return target.knowing(await self._recall(target.id) or {})


def standing_of(row: Mapping[str, Any]) -> tuple[Standing, ...]:
    """A row's flags, the gravest first."""
    return tuple(flag for flag in MARKS if row.get(flag))


def _registry_link(text: str) -> str | None:
    """The page of an identifier; None for a URL or an id. Raises for a malformed identifier."""
    text = text[: limits.URL_CHARACTERS].strip(" \t\r\n\ufeff\"'`<>“”‘’")
    if _LINK.match(text):
        return None
    written, _, fragment = text.partition("#")
    if paper := parse_identifier(written if fragment else text):  # some old DOIs end in "#"
        return f"{paper.url}#{fragment}"
    try:
        check_identifier(text)
    except ValueError as error:
        raise Unreadable("bad_url", str(error)) from None
    if _NUMBER.fullmatch(text):
        raise Unreadable("bad_url", f"{text!r:.120} is a malformed identifier. Give {FORMS}.")
    return None


def raw_file_url(url: URL) -> URL | None:
    """Where the file itself is, for a link to GitHub's page about it."""
    blob = _GITHUB_BLOB.fullmatch(url.host + url.pathname)
    return URL(f"{url.protocol}//raw.githubusercontent.com{blob[1]}{blob[2]}") if blob else None
