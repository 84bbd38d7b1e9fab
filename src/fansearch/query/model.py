"""What was asked, after parsing."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Literal

Vertical = Literal["web", "news", "scholar"]
Recency = Literal["hour", "day", "week", "month", "year"]
Filter = Literal[
    "site",
    "exclude_site",
    "filetype",
    "phrase",
    "exclude_word",
    "intitle",
    "inurl",
    "date",
    "country",
    "language",
]

PAGE_SIZE = 10


@dataclass(frozen=True, slots=True)
class Query:
    typed: str  # as the caller wrote it, operators included
    text: str  # the words and phrases to look for, without operators or quotes
    filters: frozenset[Filter] = frozenset()  # which filters were asked for
    max_results: int = 10
    vertical: Vertical = "web"
    recency: Recency | None = None
    after: date | None = None
    before: date | None = None
    country: str | None = None
    language: str | None = None
    page: int = 1
    now: datetime = field(default_factory=lambda: datetime.now(UTC), compare=False)

    @property
    def depth(self) -> int:
        """Rows to ask of each provider: at least a page, so that agreement shows."""
        return max(self.max_results, PAGE_SIZE)
