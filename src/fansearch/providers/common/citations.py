"""What the paper indexes share in answering `author:`, `cites:` and `references:`."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from fansearch.hit import Hit
from fansearch.providers.common.rows import MAX_ROWS
from fansearch.query.identifiers import Identifier
from fansearch.query.model import Query

_SPARE = 3  # times the rows that are wanted, as namesakes are among them
_MOST_ROWS = 100


def followed(query: Query) -> Identifier | None:
    """The paper whose citations or references are asked for."""
    return query.citation.paper if query.citation else None


def rows_to_ask(query: Query) -> int:
    """How many rows one request should give."""
    if query.authors:
        return min(_SPARE * query.depth, _MOST_ROWS)
    return max(query.depth, len(query.identifiers))


def by_authors(query: Query, rows: Any, names_of: Callable[[Any], Iterable[object]]) -> Any:
    """The rows that have each author. Indexes also match half a name, or parts of two."""
    if not (query.authors and isinstance(rows, list)):
        return rows

    def has_each(row: Any) -> bool:
        names = [name[:200] for name in names_of(row) if isinstance(name, str)]
        return all(any(map(author.matches, names)) for author in query.authors)

    return list(filter(has_each, rows[:MAX_ROWS]))


def none_related(query: Query, hits: Sequence[Hit]) -> str:
    """The caveat of an empty answer to one of the operators."""
    if hits or not (query.citation or query.authors):
        return ""
    if query.citation:
        return "It knows no citation that matches, but no index knows them all."
    return "None of its best matches has that author; try other words, or the family name alone."


def total(query: Query, count: object) -> int | None:
    """An index's count of citing or cited papers. With `author:`, it would count namesakes."""
    return count if type(count) is int and query.citation and not query.authors else None
