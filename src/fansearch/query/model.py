"""What was asked, after parsing."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import Literal, NamedTuple

from fansearch.query.authors import Name
from fansearch.query.identifiers import Identifier, Scheme
from fansearch.query.relations import Citation
from fansearch.query.sites import Site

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
    "author",
    "cites",
    "references",
]
RELATIONS: frozenset[Filter] = frozenset({"author", "cites", "references"})

PAGE_SIZE = 10
RECENCY: dict[Recency, timedelta] = {
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "week": timedelta(days=7),
    "month": timedelta(days=31),
    "year": timedelta(days=366),
}


class Term(NamedTuple):
    """A word or a phrase to look for."""

    text: str
    phrase: bool = False
    in_title: bool = False


Clause = tuple[Term, ...]
"""Terms joined by OR."""


@dataclass(frozen=True, slots=True)
class Operators:
    """The search grammar of one query. The domain arguments are folded in."""

    google: str = ""  # all of it in Google's grammar
    clauses: tuple[Clause, ...] = ()  # all must match
    excluded: tuple[Term, ...] = ()
    sites: tuple[Site, ...] = ()  # any may match
    excluded_sites: tuple[Site, ...] = ()
    filetypes: tuple[str, ...] = ()  # any may match
    excluded_filetypes: tuple[str, ...] = ()
    in_url: tuple[tuple[str, ...], ...] = ()  # one of each group must match
    not_in_url: tuple[str, ...] = ()

    def filters(self) -> set[Filter]:
        """The kinds of filter that these operators ask for."""
        terms = [term for clause in self.clauses for term in clause]
        asked: dict[Filter, object] = {
            "site": self.sites,
            "exclude_site": self.excluded_sites,
            "filetype": self.filetypes or self.excluded_filetypes,
            "phrase": any(term.phrase for term in terms),
            "exclude_word": any(not term.in_title for term in self.excluded),
            "intitle": any(term.in_title for term in (*terms, *self.excluded)),
            "inurl": self.in_url or self.not_in_url,
        }
        return {name for name, present in asked.items() if present}


NO_OPERATORS = Operators()


@dataclass(frozen=True, slots=True)
class Query:
    """One search's text and options, checked and parsed."""

    typed: str  # as the caller wrote it, operators included
    text: str  # the words and phrases to look for, without operators or quotes
    filters: frozenset[Filter] = frozenset()  # which filters were asked for
    max_results: int = 10
    vertical: Vertical = "web"
    recency: Recency | None = None
    after: date | None = None
    before: date | None = None
    country: str | None = None  # ISO 3166-1, upper case: "BR"
    language: str | None = None  # ISO 639-1, lower case: "pt"
    page: int = 1
    now: datetime = field(default_factory=lambda: datetime.now(UTC), compare=False)
    dialect: str | None = None  # the region that came with the language: "BR" for pt-BR
    operators: Operators = NO_OPERATORS
    identifiers: tuple[Identifier, ...] = ()  # of the papers that `text` names
    fielded: bool = False  # it has arXiv's own syntax, such as `cat:cs.CL`
    second_try: bool = False  # ask in the provider's other way, as its first gave nothing
    authors: tuple[Name, ...] = ()
    citation: Citation | None = None
    cursor: str = ""  # what a provider's earlier reply gave it for the next request

    @property
    def is_relational(self) -> bool:
        """Whether it has `author:`, `cites:` or `references:`."""
        return bool(self.authors or self.citation)

    @property
    def depth(self) -> int:
        """Rows to ask of each provider: at least a page, so that agreement shows."""
        return max(self.max_results, PAGE_SIZE)

    @property
    def google(self) -> str:
        """The query for providers that read Google's grammar."""
        return self.operators.google or self.typed

    @property
    def clauses(self) -> tuple[Clause, ...]:
        """The terms to look for: one of each clause must match."""
        return self.operators.clauses or tuple((Term(word),) for word in self.text.split())

    def named(self, scheme: Scheme) -> list[Identifier]:
        """Its identifiers of one kind."""
        return [paper for paper in self.identifiers if paper.scheme == scheme]

    @property
    def since(self) -> datetime | None:
        """The moment at which `recency` begins."""
        return self.now - RECENCY[self.recency] if self.recency else None

    @property
    def first_day(self) -> date | None:
        """The earliest day that `after` and `recency` both allow."""
        since = self.since
        return max(since.date(), self.after or date.min) if since else self.after
