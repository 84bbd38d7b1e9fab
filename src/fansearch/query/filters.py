"""The filters that we check on every row, whatever its provider claims."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Literal
from urllib.parse import unquote

from ada_url import parse_url
from msgspec.structs import replace

from fansearch.hit import Hit
from fansearch.query.dates import span
from fansearch.query.model import Filter, Operators, Query

_ON_URL: frozenset[Filter] = frozenset({"site", "exclude_site", "filetype", "inurl"})
ENFORCED: frozenset[Filter] = _ON_URL | {"date"}

# Publishers' PDFs that have no file extension.
_PDF_ROUTE = re.compile(
    r"(?:^|\.)(?:arxiv\.org/pdf/|openreview\.net/pdf$)|/doi/pdf/10\.|/articles?/.+/pdf$"
)
_SAME_TYPE = {"htm": "html", "html": "htm", "jpg": "jpeg", "jpeg": "jpg"}
_DOMAIN = re.compile(r"[a-z0-9-]+(?:\.[a-z0-9-]+)+")


def screen(query: Query, hits: Sequence[Hit]) -> Sequence[Hit]:
    """The hits that meet the query's domain, file type and URL filters."""
    asked = query.filters & _ON_URL
    if not asked:
        return hits
    operators = query.operators
    kept = []
    for hit in hits:
        if hit.unresolved:
            if asked == {"exclude_site"} and _is_elsewhere(hit.title.lower(), operators):
                kept.append(hit)
        elif _passes(hit.url, operators, known_pdf=hit.url == hit.pdf_url):
            kept.append(hit)
        elif (
            hit.pdf_url
            and "pdf" in operators.filetypes
            and _passes(hit.pdf_url, operators, known_pdf=True)
        ):
            kept.append(replace(hit, url=hit.pdf_url))
    return kept


def date_fit(query: Query, published: str | None) -> Literal["inside", "outside", "undated"]:
    """A date too coarse to tell, such as "2024" after June 2024, counts as undated."""
    if not (query.recency or query.after or query.before):
        return "inside"
    if not published:
        return "undated"
    try:
        first, last = span(published)
        moment = datetime.fromisoformat(published) if len(published) > 10 else None
    except ValueError:
        return "undated"
    start, end = query.first_day or first, query.before or last
    if last < start or first > end:
        return "outside"
    if since := query.since:
        if moment and moment.replace(tzinfo=moment.tzinfo or UTC) < since:
            return "outside"
        forthcoming = first > query.now.date() + timedelta(days=1)
        if forthcoming or (query.recency == "hour" and not moment):
            return "undated"
    return "inside" if start <= first and last <= end else "undated"


def _passes(url: str, operators: Operators, known_pdf: bool) -> bool:
    try:
        parts = parse_url(url, attributes=("hostname", "pathname"))
    except ValueError:
        return False
    host, path = parts["hostname"].rstrip("."), unquote(parts["pathname"]).lower()
    whole = unquote(url).lower()

    def is_type(extension: str) -> bool:
        if path.endswith((f".{extension}", f".{_SAME_TYPE.get(extension, extension)}")):
            return True
        return extension == "pdf" and (known_pdf or bool(_PDF_ROUTE.search(host + path[:300])))

    return (
        (not operators.sites or any(site.holds(host, path) for site in operators.sites))
        and not any(site.holds(host, path) for site in operators.excluded_sites)
        and (not operators.filetypes or any(map(is_type, operators.filetypes)))
        and not any(map(is_type, operators.excluded_filetypes))
        and all(any(part in whole for part in group) for group in operators.in_url)
        and not any(part in whole for part in operators.not_in_url)
    )


def _is_elsewhere(domain: str, operators: Operators) -> bool:
    """Of an unresolved link only the domain is known, which is enough to clear it."""
    return bool(_DOMAIN.fullmatch(domain)) and not any(
        site.overlaps(domain) for site in operators.excluded_sites
    )
