"""A search's arguments, checked before anything is sent."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from math import inf
from time import monotonic
from typing import Any, TypedDict

from fansearch.engine.enabled import EnabledProviders
from fansearch.engine.plan import Names, Plan, plan
from fansearch.engine.waiting import POLICIES, Mode
from fansearch.query.model import Query
from fansearch.query.parse import parse_query
from fansearch.query.phrasings import parse_phrasings
from fansearch.settings import Settings

MAX_BATCH = 10_000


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


@dataclass(slots=True)
class SearchRequest:
    query: Query
    plan: Plan
    started_at: float
    mode: Mode = "balanced"
    deadline: float = inf
    fresh: bool = False
    explain: bool = False
    checking: bool = False
    phrasings: "tuple[SearchRequest, ...]" = ()
    rows: int = 0  # to rank, where fusion needs more than `max_results`

    def time_left(self) -> float:
        return self.started_at + self.deadline - monotonic()


def make_request(
    settings: Settings,
    roster: EnabledProviders,
    text: str,
    max_results: int,
    exclude_providers: Names,
    options: Options,
) -> SearchRequest:
    """Raises a `ValueError` that names the bad argument."""
    started_at = monotonic()
    if unknown := options.keys() - Options.__optional_keys__:
        accepted = ", ".join(["max_results", "exclude_providers", *Options.__annotations__])
        raise ValueError(f"Unknown option {min(unknown)!r}. The options are: {accepted}.")
    rest: dict[str, Any] = dict(options)
    only, mode = rest.pop("providers", None), _mode(rest.pop("mode", None))
    deadline = check_deadline(rest.pop("deadline", None))
    fresh, explain = bool(rest.pop("fresh", False)), bool(rest.pop("explain", False))
    rest["country"] = rest.get("country") or settings.fansearch_country
    rest["language"] = rest.get("language") or settings.fansearch_language
    further = rest.pop("queries", None)
    only, exclude_providers = _reusable(only), _reusable(exclude_providers)
    query = parse_query(text, max_results=max_results, **rest)
    asked = plan(roster, query, mode, only, exclude_providers)
    main = SearchRequest(query, asked, started_at, mode, deadline, fresh, explain)
    if further is not None and (others := parse_phrasings(query, further)):
        main.rows = 3 * query.depth
        plans = [plan(roster, other, mode, only, exclude_providers) for other in others]
        for each in plans:
            each.asked = [it for it in each.asked if not it.provider.grounded]
            each.reserve = each.reserve if each.reserve and each.reserve.stand_in else None
        main.phrasings = tuple(
            replace(main, query=other, plan=each) for other, each in zip(others, plans, strict=True)
        )
    return main


def make_requests(
    take: Callable[[str, int, Names, Options], SearchRequest],
    texts: Iterable[str],
    max_results: int,
    exclude_providers: Names,
    options: BatchOptions,
) -> list[SearchRequest]:
    """One order for each query of a batch."""
    if isinstance(texts, str) or not isinstance(texts, Iterable):
        raise ValueError(f"queries must be a list of queries, not {texts!r:.80}.")
    exclude_providers = _reusable(exclude_providers)
    reusable: Any = {name: _reusable(value) for name, value in options.items()}
    orders: list[SearchRequest] = []
    for text in texts:
        if len(orders) == MAX_BATCH:
            raise ValueError(f"A batch holds at most {MAX_BATCH:,} queries.")
        try:
            orders.append(take(text, max_results, exclude_providers, reusable))
        except ValueError as error:
            raise ValueError(f"Query {len(orders) + 1}: {error}") from None
    return orders


def _reusable(value: Any) -> Any:
    """An iterator would serve only the first query, and leave the others unrestricted."""
    return tuple(value) if isinstance(value, Iterator) else value


def _mode(value: object) -> Mode:
    name = str(value or "balanced").strip().lower()
    if name not in POLICIES:
        raise ValueError(f"mode must be one of {', '.join(POLICIES)}; not {value!r:.80}.")
    return name


def check_deadline(value: object) -> float:
    if value is None:
        return inf
    if isinstance(value, bool) or not isinstance(value, int | float) or not value > 0:
        raise ValueError(f"deadline must be a number of seconds above 0, not {value!r:.80}.")
    return float(min(value, 86_400))
