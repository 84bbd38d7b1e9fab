"""Makes hits of a reply's rows, whose fields may be absent or of any type."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from typing import Any

from fansearch.hit import MAX_AUTHORS, Hit, Hits
from fansearch.providers.base import Failure
from fansearch.providers.common.text import plain
from fansearch.providers.links import OpaqueLink, destination, unwrapped, web_url
from fansearch.query.dates import to_iso
from fansearch.query.model import PAGE_SIZE, Query
from fansearch.standing import LABEL_STARTS, split_label

MAX_TITLE = 300
MAX_SNIPPET = 1000
MAX_TEXT = 8000
MAX_ROWS = 200
MAX_PAGES = 3

_DOI = re.compile(r"10\.\d{4,9}/[!-~]{1,200}")
_NUMBER_AT_END = re.compile(r"(\d{1,9})/?$")


def collect(rows: object, read: Callable[[Any], Hit | None]) -> Hits:
    """`read` gives None for a row that is no result. A row on which it raises counts as lost."""
    if not isinstance(rows, list):
        raise Failure("bad_reply", "The reply holds no list of results.", "Check its base URL.")
    rows = rows[:MAX_ROWS]
    hits = Hits()
    opaque = malformed = 0
    for row in rows:
        try:
            if hit := read(row):
                hits.append(hit)
        except OpaqueLink:
            opaque += 1
        except (AttributeError, LookupError, TypeError, ValueError):
            malformed += 1
    if rows and malformed == len(rows):
        raise Failure("bad_reply", f"None of the {len(rows)} rows in the reply could be read.")
    if lost := (opaque + malformed if hits else len(rows)):
        why = "their links hide the page's address" if lost == opaque else "they had no usable link"
        hits.loss = f"{lost} of its {len(rows)} rows could not be used, as {why}."
    return hits


def make_hit(
    url: object,
    title: object,
    snippet: object = "",
    published: str | None = None,
    text: object = None,
) -> Hit | None:
    """None for an ad or a search engine's own page. Raises ValueError for an unusable link.

    The title and the snippet are plain text; `without_markup()` makes that of HTML.
    `text` is all that the provider sent of the page, as plain text or Markdown.
    """
    link = web_url(url)
    if not link:
        raise ValueError("The row has no usable link.")
    link = unwrapped(link)
    if not link:
        return None
    name = plain(title, MAX_TITLE) or link[:MAX_TITLE]
    hit = Hit(link, name, plain(snippet, MAX_SNIPPET), published)
    if name.startswith(LABEL_STARTS):
        hit.standing = split_label(name)[0]
    if isinstance(text, str):
        hit.text = text[:MAX_TEXT] if len(text) > len(hit.snippet) else ""
    elif isinstance(snippet, str) and len(snippet) > MAX_SNIPPET:
        hit.text = snippet[:MAX_TEXT]
    return hit


def as_paper(
    hit: Hit | None,
    *,
    authors: object = (),
    venue: object = None,
    doi: object = None,
    pdf_url: object = None,
    citations: object = None,
    pmid: object = None,
    pmcid: object = None,
) -> Hit | None:
    """Completes a hit that `make_hit()` has just made."""
    if hit:
        names = authors[:MAX_AUTHORS] if isinstance(authors, list) else ()
        hit.authors = tuple(filter(None, [plain(name, 100) for name in names]))
        hit.venue = plain(venue, MAX_TITLE) or None
        found = _DOI.search(doi[:300]) if isinstance(doi, str) else None
        hit.doi = found[0] if found else None
        hit.pdf_url = destination(pdf_url)
        hit.citations = _count(citations)
        if pmid and (found := _NUMBER_AT_END.search(str(pmid)[:100])):
            hit.pmid = found[1]
        if pmcid and (found := _NUMBER_AT_END.search(str(pmcid)[:100])):
            hit.pmcid = f"PMC{found[1]}"
    return hit


def iso_date(value: object, now: datetime) -> str | None:
    """A provider's date or year as ISO 8601; None where it cannot be read for certain."""
    try:
        return to_iso(str(value).strip(), now) if value and isinstance(value, str | int) else None
    except ValueError:
        return None


def dig(value: Any, *path: str | int) -> Any:
    """`value[a][b]...`, or None where the path breaks off."""
    try:
        for step in path:
            value = value[step] if not isinstance(value, str) else None
    except (LookupError, TypeError):
        return None
    return value


def listed(value: object) -> list[Any]:
    """The value if it is a list, or else an empty one."""
    return value if isinstance(value, list) else []


def joined(parts: Iterable[object], separator: str = " ") -> str:
    """The parts that are text, each once."""
    return separator.join(dict.fromkeys(part for part in parts if isinstance(part, str) and part))


def next_page(query: Query, rows: int, page_size: int = PAGE_SIZE) -> Query | None:
    """The following page, where more is wanted and this one was not the last."""
    wanted = query.max_results > query.page * page_size and query.page < MAX_PAGES
    return replace(query, page=query.page + 1) if wanted and rows * 2 >= page_size else None


def _count(value: object) -> int | None:
    """From 412 or "Cited by 412"."""
    if isinstance(value, str) and (found := re.search(r"\d[\d,]{0,12}", value[:100])):
        return int(found[0].replace(",", ""))
    return value if type(value) is int and value >= 0 else None
