"""Checks a search's arguments and turns them into one `Query`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime
from typing import TypeVar, get_args

from fansearch.checks import whole_number
from fansearch.query.authors import Name
from fansearch.query.dates import parse_period
from fansearch.query.fields import has_fields
from fansearch.query.grammar import read_operators
from fansearch.query.identifiers import Identifier, check_identifier, split_identifiers
from fansearch.query.locale import parse_country, parse_language
from fansearch.query.model import NO_OPERATORS, RECENCY, Filter, Query, Recency, Vertical
from fansearch.query.relations import Citation, split_relations
from fansearch.query.sites import parse_sites

MAX_QUERY_LENGTH = 2000
MAX_RESULTS = 100

T = TypeVar("T", bound=str)
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\ud800-\udfff\ufeff\ufffe\uffff]")
_GRAMMAR = re.compile(r'[":]|(?<![^ (])-| OR | AND ')
_UNSET = ("", "null", "none", "any")  # what models send for an option that they do not want
_VERTICALS: dict[str, Vertical] = {name: name for name in get_args(Vertical)}
_RECENCIES: dict[str, Recency] = {
    spelling: name for name in RECENCY for spelling in (name, f"past {name}", f"last {name}")
}


def parse_query(
    text: str,
    *,
    max_results: int = 10,
    vertical: str | None = None,
    include_domains: str | Iterable[str] | None = None,
    exclude_domains: str | Iterable[str] | None = None,
    recency: str | None = None,
    after: date | str | None = None,
    before: date | str | None = None,
    country: str | None = None,
    language: str | None = None,
    now: datetime | None = None,
) -> Query:
    """Raises a ValueError that names the bad argument and what is accepted."""
    typed = _clean(text)
    check_identifier(typed)
    authors, citation, rest = split_relations(typed)
    max_results = whole_number("max_results", max_results, most=MAX_RESULTS)
    now = now.astimezone(UTC) if now else datetime.now(UTC)
    first = parse_period(after, "after", now)[0] if _given(after) else None
    last = parse_period(before, "before", now)[1] if _given(before) else None
    sites = parse_sites(include_domains, "include_domains") if _given(include_domains) else ()
    excluded = parse_sites(exclude_domains, "exclude_domains") if _given(exclude_domains) else ()

    operators, words = NO_OPERATORS, rest
    filters: set[Filter] = set()
    if sites or excluded or _GRAMMAR.search(rest):
        operators, typed_first, typed_last = read_operators(rest, sites, excluded, now)
        first = max(filter(None, (first, typed_first)), default=None)
        last = min(filter(None, (last, typed_last)), default=None)
        words = " ".join(term.text for clause in operators.clauses for term in clause)
        filters = operators.filters()
        if not (words or operators.sites or operators.in_url or authors or citation):
            raise ValueError("The query has no words to look for: add some beside its operators.")
    identifiers = split_identifiers(words)[0]
    if authors or citation:
        filters |= _relation_filters(authors, citation, identifiers)

    period = _choice(recency, "recency", _RECENCIES) if _given(recency) else None
    if first or last or period:
        _check_order(first, last, period, now)
        filters.add("date")
    code = dialect = None
    if _given(country):
        filters.add("country")
    if _given(language):
        filters.add("language")
        code, _, dialect = parse_language(language).partition("-")
    return Query(
        typed=typed,
        text=words,
        filters=frozenset(filters),
        max_results=max_results,
        vertical=_choice(vertical, "vertical", _VERTICALS) if _given(vertical) else "web",
        recency=period,
        after=first,
        before=last,
        country=parse_country(country) if "country" in filters else None,
        language=code,
        now=now,
        dialect=dialect or None,
        operators=operators,
        identifiers=identifiers,
        fielded=has_fields(rest),
        authors=authors,
        citation=citation,
    )


def _relation_filters(
    authors: Sequence[Name], citation: Citation | None, identifiers: Sequence[Identifier]
) -> set[Filter]:
    if identifiers:
        raise ValueError(
            f"{identifiers[0]} names one paper, and so goes with none of author:, cites: and"
            " references:. Search for it by itself."
        )
    filters: set[Filter] = {"author"} if authors else set()
    return filters | {citation.direction} if citation else filters


def _clean(text: object) -> str:
    if not isinstance(text, str):
        raise ValueError(f"The query must be text, not {type(text).__name__}.")
    if len(text) > MAX_QUERY_LENGTH:
        raise ValueError(
            f"The query is too long: {len(text):,} characters, and the limit is "
            f"{MAX_QUERY_LENGTH:,}. Keep its key terms."
        )
    words = (text if text.isprintable() else _UNPRINTABLE.sub(" ", text)).split()
    if not words:
        raise ValueError("The query is empty: give some words to look for.")
    return " ".join(words)


def _given(value: object) -> bool:
    return value is not None and not (isinstance(value, str) and value.strip().lower() in _UNSET)


def _choice(value: object, name: str, choices: Mapping[str, T]) -> T:
    if found := choices.get(str(value).strip().strip("\"'").lower().replace("_", " ")):
        return found
    accepted = ", ".join(dict.fromkeys(choices.values()))
    raise ValueError(f"{name} must be one of {accepted}; not {value!r:.80}.")


def _check_order(
    after: date | None, before: date | None, recency: Recency | None, now: datetime
) -> None:
    if after and before and after > before:
        raise ValueError(f"after ({after}) is later than before ({before}), so nothing can match.")
    if recency and before and (now - RECENCY[recency]).date() > before:
        raise ValueError(
            f"recency ({recency}) begins later than before ({before}), so nothing can match."
        )
