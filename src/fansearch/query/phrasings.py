"""Further phrasings of a query, each bound by the main query's filters."""

from collections.abc import Iterable, Iterator
from itertools import islice
from urllib.parse import quote

from fansearch.query.grammar import any_of
from fansearch.query.model import Operators, Query
from fansearch.query.parse import parse_query

MAX_PHRASINGS = 4


def parse_phrasings(main: Query, texts: str | Iterable[str]) -> list[Query]:
    """Those that differ from the main query. Raises a `ValueError` that names a bad one."""
    if not isinstance(texts, Iterable):
        raise ValueError(f"queries must be a list of further phrasings, not {texts!r:.80}.")
    given = [texts] if isinstance(texts, str) else list(islice(texts, MAX_PHRASINGS + 1))
    if len(given) > MAX_PHRASINGS:
        raise ValueError(f"queries takes at most {MAX_PHRASINGS} phrasings beside the query.")
    distinct: dict[str, Query] = {}
    for number, text in enumerate(given, 1):
        try:
            typed = parse_query(text).typed
            distinct.setdefault(typed.casefold(), _bound(main, typed))
        except ValueError as error:
            raise ValueError(f"queries, phrasing {number}: {error}") from None
    distinct.pop(main.typed.casefold(), None)
    return list(distinct.values())


def _bound(main: Query, text: str) -> Query:
    asked = main.operators
    return parse_query(
        " ".join([*_relations(main), *_restrictions(asked), text]),  # before any open quote
        max_results=main.max_results,
        vertical=main.vertical,
        include_domains=[str(site) for site in asked.sites],
        exclude_domains=[str(site) for site in asked.excluded_sites],
        recency=main.recency,
        after=main.after,
        before=main.before,
        country=main.country,
        language="-".join(filter(None, (main.language, main.dialect))),
        now=main.now,
    )


def _relations(main: Query) -> Iterator[str]:
    yield from (f'author:"{name.family}, {name.given}"' for name in main.authors)
    if main.citation:
        yield str(main.citation)


def _restrictions(asked: Operators) -> Iterator[str]:
    """The filters that no argument can carry. Quoted phrases are wording, and so do not bind."""
    yield from (f"filetype:{kind}" for kind in asked.filetypes)
    yield from (f"-filetype:{kind}" for kind in asked.excluded_filetypes)
    yield from (any_of([f"inurl:{quote(part)}" for part in group]) for group in asked.in_url)
    yield from (f"-inurl:{quote(part)}" for part in asked.not_in_url)
    for term in asked.excluded:
        text = f'"{term.text}"' if term.phrase else term.text
        yield f"-intitle:{text}" if term.in_title else f"-{text}"
