"""Reads one of Crossref's works."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from fansearch.hit import MAX_AUTHORS, Hit, Version
from fansearch.providers.common.lookups import Offer, open_copies
from fansearch.providers.common.markup import without_markup
from fansearch.providers.common.rows import as_paper, dig, listed, make_hit
from fansearch.query.identifiers import Identifier, parse_identifier
from fansearch.standing import Standing, gravest

PAPER_TYPES = (
    "journal-article",
    "proceedings-article",
    "posted-content",
    "book-chapter",
    "book",
    "monograph",
    "edited-book",
    "reference-entry",
    "report",
    "dissertation",
    "standard",
)

_HEADING = re.compile(r"\s*<(?:jats:)?title>(?:abstract|summary)\.?</(?:jats:)?title>", re.I)
_ESCAPED_TAG = re.compile(r"&lt;(/?(?:i|b|em|p|su[bp]|scp|strong|title))&gt;")
_PDF = re.compile(r"(?i)[./]e?pdf(?:direct)?(?:[/?]|$)")
_FRONT_MATTER = (
    r"(?i)\W*(?:(?:inside |outside )?(?:front|back) ?(?:matter|cover)|cover(?: image| picture)?"
    r"|(?:table of )?contents|(?:author |subject )?index|editorial board|issue information"
    r"|masthead|title page|half[ -]title(?: page)?|copyright(?: page| notice)?|prelims"
    r"|list of (?:contributors|figures|reviewers|tables))\W*(?:$|[:(].*)"
)
_STANDINGS: dict[str, Standing] = {
    "retraction": "retracted",
    "withdrawal": "withdrawn",
    "removal": "withdrawn",
    "partial_retraction": "partly_retracted",
    "expression_of_concern": "expression_of_concern",
}


def read_work(work: dict[str, Any], wanted_types: tuple[str, ...]) -> Hit | None:
    """A work of another type than those wanted is `minor`, and so is front matter."""
    doi = work["DOI"]
    if not doi.startswith("10."):
        raise ValueError(doi)
    venue = dig(work, "container-title", 0)
    hit = as_paper(
        make_hit(
            Identifier("doi", doi).url,
            _title(work) or _markup(venue),
            _markup(work.get("abstract")),
            _date(dig(work.get("issued") or work.get("published"), "date-parts", 0)),
        ),
        authors=authors_of(work, MAX_AUTHORS),
        venue=without_markup(venue),
        doi=doi,
        citations=work.get("is-referenced-by-count"),
    )
    if not hit:
        return None
    hit.minor = work.get("type", "book") not in wanted_types or (
        not hit.authors and bool(re.fullmatch(_FRONT_MATTER, hit.title))
    )
    if "updated-by" in work or "update-to" in work:
        hit.standing = _standing(work, hit.standing)
    if "link" in work or "relation" in work:
        hit.copies = open_copies(_offers(work))
        hit.pdf_url = next((it.url for it in open_copies(_links(work)) if it.pdf), None)
    return hit


def authors_of(work: Any, most: int | None = None) -> list[str]:
    """Each name with its given part first."""
    return [
        f"{author.get('given') or ''} {author.get('family') or author.get('name') or ''}"
        for author in listed(dig(work, "author"))[:most]
        if isinstance(author, dict)
    ]


def _title(work: dict[str, Any]) -> str:
    title = _markup(dig(work, "title", 0) or work.get("title")).strip()
    subtitle = _markup(dig(work, "subtitle", 0)).strip() if "subtitle" in work else ""
    if not (title and subtitle) or subtitle.lower() in title.lower():
        return title or subtitle
    return f"{title}{'' if title[-1] in '.:?!' else ':'} {subtitle}"


def _standing(work: dict[str, Any], labelled: Standing | None) -> Standing | None:
    """A notice has `update-to` too, which is about itself only where it replaced the paper."""
    doi = work["DOI"].lower()
    in_place = [it for it in listed(work.get("update-to")) if str(dig(it, "DOI")).lower() == doi]
    updates = [
        (_date(dig(it, "updated", "date-parts", 0)) or "", re.sub("[ -]", "_", kind.lower()))
        for it in listed(work.get("updated-by")) + in_place
        if isinstance(kind := dig(it, "type"), str)
    ]
    reinstated = max((day for day, kind in updates if kind == "reinstatement"), default=None)
    standing = [_STANDINGS.get(kind) for day, kind in updates if not reinstated or day > reinstated]
    return gravest([labelled, *standing])


def _offers(work: dict[str, Any]) -> Iterator[Offer]:
    yield from _links(work)
    for related in listed(dig(work, "relation", "has-preprint")):
        if preprint := parse_identifier(str(dig(related, "id"))):
            yield preprint.url, "preprint", False


def _links(work: dict[str, Any]) -> Iterator[Offer]:
    """Those for readers. Links to XML or plain text are publishers' APIs, which need keys."""
    for link in listed(work.get("link")):
        url, kind = str(dig(link, "URL")), dig(link, "content-type")
        version: Version = "accepted" if dig(link, "content-version") == "am" else "published"
        if kind in ("application/pdf", "text/html", "unspecified"):
            is_pdf = kind == "application/pdf" or (kind == "unspecified" and _PDF.search(url))
            yield url, "preprint" if work.get("type") == "posted-content" else version, bool(is_pdf)


def _markup(text: object) -> str:
    """Publishers deposit tags both bare and escaped, and head an abstract with "Abstract"."""
    if not isinstance(text, str):
        return ""
    if "&lt;" in text:
        text = _ESCAPED_TAG.sub(r"<\1>", text)
    text = text.replace("<jats:p>", " ").replace("</jats:p>", " ")  # mostly the only tags
    heading = _HEADING.match(text)
    return without_markup(text[heading.end() :] if heading else text)


def _date(parts: Any) -> str | None:
    try:
        return date(*(*parts, 1, 1)[:3]).isoformat()[: 1 + 3 * len(parts)]
    except (TypeError, ValueError, OverflowError):
        return None
