"""The options that the search calls take. `InternetSearch.search()` explains each."""

from collections.abc import Iterable
from datetime import date
from typing import TypedDict

Names = str | Iterable[str] | None


class BatchOptions(TypedDict, total=False):
    """What every search takes beside its query, `max_results` and `exclude_providers`."""

    providers: Names
    vertical: str | None
    include_domains: str | Iterable[str] | None
    exclude_domains: str | Iterable[str] | None
    recency: str | None
    after: date | str | None
    before: date | str | None
    country: str | None
    language: str | None
    mode: str | None
    deadline: float | None
    fresh: bool
    explain: bool


class Options(BatchOptions, total=False):
    """A single search takes further phrasings too."""

    queries: str | Iterable[str] | None
