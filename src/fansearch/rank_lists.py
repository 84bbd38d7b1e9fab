"""`fansearch.rank()`: the merging and ranking of a search, for lists that the caller brings."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime
from typing import Any

from pydantic import TypeAdapter, ValidationError

from fansearch.hit import Hit, Row
from fansearch.providers.base import Provider
from fansearch.providers.common.rows import as_paper, iso_date, make_hit
from fansearch.providers.google_grounded import REDIRECT_PATH
from fansearch.providers.registry import BUILT_IN, plugins
from fansearch.query.parse import parse_query
from fansearch.ranking.listing import Listing
from fansearch.ranking.pipeline import rank_listings
from fansearch.setting_types import Weights
from fansearch.settings import weights_in_environment
from fansearch.standing import MARKS

Lists = Mapping[str, Iterable[Mapping[str, Any]]]

_WEIGHTS: TypeAdapter[dict[str, float]] = TypeAdapter(Weights)


def rank(
    query: str,
    lists: Lists,
    max_results: int = 10,
    *,
    explain: bool = False,
    weights: Mapping[str, float] | None = None,
) -> list[Row]:
    """The rows that `search()` would return had each provider given its list in `lists`.

    A row needs a `url`, and may have `title`, `snippet`, `published`, `authors`, `doi`, `pdf_url`,
    `citations`, `venue` and flags such as `retracted`. One without a usable URL is skipped.
    Snippets under `google_grounded` count as a model's words unless the row has
    `"snippet_generated": False`. A provider that we do not know weighs 1; `FANSEARCH_WEIGHTS`, and
    above that `weights`, change any weight.
    """
    parsed = parse_query(query, max_results=max_results)
    try:
        chosen = {} if weights is None else _WEIGHTS.validate_python(weights)
    except ValidationError:
        raise ValueError(
            f"weights must map provider names to numbers from 0 to 100, not {weights!r:.80}."
        ) from None
    listings = listings_of(lists, weights_in_environment() | chosen, parsed.now)
    return rank_listings(parsed, listings, explain=explain).rows


def listings_of(lists: Lists, weights: Mapping[str, float], now: datetime) -> list[Listing]:
    """The caller's lists as ranking takes them. Raises a `ValueError` that names a bad one."""
    if not isinstance(lists, Mapping):
        raise ValueError(f"lists must map provider names to lists of rows, not {lists!r:.80}.")
    listings: dict[str, Listing] = {}
    for given, rows in lists.items():
        name = given.strip().lower() if isinstance(given, str) else ""
        if not name or name in listings:
            raise ValueError(f"Each list needs a provider name of its own, and {given!r} is none.")
        if isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
            raise ValueError(f"The rows of {name} must be a list, not {rows!r:.80}.")
        provider = BUILT_IN.get(name) or plugins().get(name, Provider)
        hits = [hit for row in rows if (hit := _hit(row, provider.grounded, now))]
        listings[name] = Listing(name, weights.get(name, provider.weight), provider.kind, hits)
    return list(listings.values())


def _hit(row: object, grounded: bool, now: datetime) -> Hit | None:
    if not isinstance(row, Mapping):
        return None
    when = row.get("published") or row.get("year")
    published = iso_date(when.isoformat() if isinstance(when, date) else when, now)
    try:
        hit = make_hit(row.get("url"), row.get("title"), row.get("snippet"), published)
    except ValueError:
        return None
    if hit:
        hit.generated = bool(row.get("snippet_generated", grounded))
        hit.unresolved = bool(row.get("unresolved", REDIRECT_PATH in hit.url))
        hit.standing = next((flag for flag in MARKS if row.get(flag) is True), hit.standing)
    authors = row.get("authors")
    return as_paper(
        hit,
        authors=list(authors) if isinstance(authors, list | tuple) else [authors],
        venue=row.get("venue"),
        doi=row.get("doi"),
        pdf_url=row.get("pdf_url"),
        citations=row.get("citations"),
    )
