"""What goes into ranking, and what comes out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fansearch.hit import Hit, Kind, Row


@dataclass(slots=True)
class Listing:
    """One provider's hits, in its own order."""

    provider: str
    weight: float
    kind: Kind
    hits: Sequence[Hit]
    applied_dates: bool = False  # the provider was given the query's date bound


@dataclass(slots=True)
class Ranking:
    """The merged rows, and what was wrong with each provider's list."""

    rows: list[Row]  # fresh and JSON-ready, best first, at most `query.max_results`
    off_topic: frozenset[str]  # providers that answered another question
    dropped: Mapping[str, int]  # per provider, hits that broke a filter
    texts: dict[str, list[str]]  # as `Results.texts`
