"""What a URL or a row's id stands for."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from ada_url import URL

from fansearch.ranking.identity import arxiv_pdf, row_id
from fansearch.reading.document import Unreadable
from fansearch.reading.fetching.guard import parse_url, without_login

Recall = Callable[[str], Awaitable[dict[str, str] | None]]

UNKNOWN_ID = (
    "This id is unknown: no search gave it, or it has expired. The id of a row that only Gemini"
    " found lasts only as long as the process that searched. Give the URL instead."
)

_ID = re.compile(r"""[\s\["'`(<]*(?:id ?[:=]\s*)?([\w-]{1,64})[\s\]"'`)>]*""", re.ASCII | re.I)
_GITHUB_BLOB = re.compile(r"(?:www\.)?github\.com(/[^/]+/[^/]+)/blob(/[^/]+/.+)")


@dataclass(frozen=True)
class Target:
    """What a caller wants read: a URL, and for a paper its open PDF."""

    url: URL
    pdf_url: str | None = None

    @classmethod
    def of(cls, url: str, pdf_url: str | None = None) -> "Target":
        """From a URL as a caller wrote it."""
        parsed = parse_url(url)
        if not parsed.hash.startswith(("#/", "#!")):  # those name a page of a scripted site
            parsed.hash = ""
        return cls(parsed, pdf_url or arxiv_pdf(parsed.href))

    @property
    def id(self) -> str:
        """The id that a search gives this URL."""
        return row_id(without_login(self.url.href))


async def target_of(url_or_id: str, recall: Recall) -> Target:
    """Looks an id up among the rows of past searches. Raises `Unreadable`."""
    if not isinstance(url_or_id, str) or not url_or_id.strip():
        raise Unreadable("bad_url", "Give a URL, or the id of a search result.")
    if named := _ID.fullmatch(url_or_id[:200]):
        if known := await recall(named[1].lower()):
            return Target.of(known["url"], known.get("pdf_url"))
        raise Unreadable("unknown_source", UNKNOWN_ID)
    target = Target.of(url_or_id)
    known = await recall(target.id) or {}
    return replace(target, pdf_url=target.pdf_url or known.get("pdf_url"))


def raw_file_url(url: URL) -> URL | None:
    """Where the file itself is, for a link to GitHub's page about it."""
    blob = _GITHUB_BLOB.fullmatch(url.host + url.pathname)
    return URL(f"{url.protocol}//raw.githubusercontent.com{blob[1]}{blob[2]}") if blob else None
