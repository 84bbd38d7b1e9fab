"""A search's arguments, checked before anything is sent, and the providers chosen for it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import IntEnum
from math import inf
from typing import Any, Literal, TypedDict, get_args

from fansearch import clock
from fansearch.engine.configured import (
    FALLBACK,
    ConfiguredProvider,
    EnabledProviders,
    provider_class,
    unknown_among,
)
from fansearch.query.model import Query
from fansearch.query.parse import parse_query
from fansearch.query.phrasings import parse_phrasings
from fansearch.results import Outcome
from fansearch.setting_types import names

MAX_BATCH = 10_000

Mode = Literal["fast", "balanced", "thorough"]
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


class Priority(IntEnum):
    """Who goes first in a provider's queue."""

    CHECK = 0  # `providers --check`, which also goes past a breaker or a cooldown
    SEARCH = 1
    PHRASING = 2
    BATCH = 3


@dataclass(frozen=True, slots=True)
class SearchRequest:
    """One search: what is asked, of whom, and how long it may take."""

    query: Query
    started_at: float
    providers: tuple[ConfiguredProvider, ...] = ()
    skipped: Mapping[str, Outcome] = field(default_factory=dict)
    fallback: ConfiguredProvider | None = None  # asked if the one web provider proves absent
    mode: Mode = "balanced"
    deadline: float = inf  # seconds from the start
    fresh: bool = False
    explain: bool = False
    priority: Priority = Priority.SEARCH
    has_backlog: bool = False  # its batch has more queries than it runs at a time
    phrasings: "tuple[SearchRequest, ...]" = ()
    rows: int = 0  # to rank, where fusion needs more than `max_results`

    def time_left(self) -> float:
        return self.started_at + self.deadline - clock.monotonic()


def make_request(
    enabled: EnabledProviders, text: str, max_results: int, exclude: Names, options: Options
) -> SearchRequest:
    """Raises a `ValueError` that names the bad argument."""
    started_at = clock.monotonic()
    if unknown := options.keys() - Options.__optional_keys__:
        accepted = ", ".join(["max_results", "exclude_providers", *Options.__annotations__])
        raise ValueError(f"Unknown option {min(unknown)!r}. The options are: {accepted}.")
    rest: dict[str, Any] = dict(options)
    only, further = rest.pop("providers", None), rest.pop("queries", None)
    manner: dict[str, Any] = {
        "mode": _mode(rest.pop("mode", None)),
        "deadline": _deadline(rest.pop("deadline", None)),
        "fresh": bool(rest.pop("fresh", False)),
        "explain": bool(rest.pop("explain", False)),
    }
    rest["country"] = rest.get("country") or enabled.settings.fansearch_country
    rest["language"] = rest.get("language") or enabled.settings.fansearch_language
    query = parse_query(text, max_results=max_results, **rest)
    others = [] if further is None else parse_phrasings(query, further)
    chosen, excluded = _named(enabled, only, exclude)

    main = SearchRequest(query, started_at, rows=3 * query.depth * bool(others), **manner)
    phrasings = (replace(main, query=other, priority=Priority.PHRASING) for other in others)
    asked = tuple(_with_providers(it, enabled, chosen, excluded) for it in phrasings)
    return _with_providers(main, enabled, chosen, excluded, phrasings=asked)


def make_batch(
    enabled: EnabledProviders,
    texts: Iterable[str],
    max_results: int,
    exclude: Names,
    options: BatchOptions,
) -> list[SearchRequest]:
    """One request for each query. Raises a `ValueError` that names the first bad one."""
    if isinstance(texts, str) or not isinstance(texts, Iterable):
        raise ValueError(f"queries must be a list of queries, not {texts!r:.80}.")
    exclude = _reusable(exclude)
    reusable: Any = {name: _reusable(value) for name, value in options.items()}
    requests: list[SearchRequest] = []
    for text in texts:
        if len(requests) == MAX_BATCH:
            raise ValueError(f"A batch holds at most {MAX_BATCH:,} queries.")
        try:
            request = make_request(enabled, text, max_results, exclude, reusable)
        except ValueError as error:
            raise ValueError(f"Query {len(requests) + 1}: {error}") from None
        requests.append(replace(request, priority=Priority.BATCH))
    return requests


def _with_providers(
    request: SearchRequest,
    enabled: EnabledProviders,
    chosen: frozenset[str] | None,
    excluded: frozenset[str],
    **more: Any,
) -> SearchRequest:
    query = request.query
    asked, skipped, fallback = [], {}, None
    for name, provider in enabled.items():
        if name in excluded or (chosen is not None and name not in chosen):
            skipped[name] = Outcome("skipped", "excluded", "The call left it out.")
        elif why := provider.api.cannot_serve(query):
            skipped[name] = Outcome("skipped", "cannot_serve", why)
        elif not (provider.grounded and request.priority is Priority.PHRASING):  # it is too dear
            asked.append(provider)
    for name in sorted((chosen or frozenset()) - enabled.keys()):
        skipped[name] = Outcome("skipped", "off", f"It is off: {enabled.why_off(name)}.")
    if request.mode == "fast" and (others := [it for it in asked if it.web and not it.grounded]):
        for provider in [it for it in asked if it.grounded and it.name not in (chosen or ())]:
            asked.remove(provider)
            detail = "It is too slow for fast mode; name it in providers to wait for it."
            skipped[provider.name] = Outcome("skipped", "too_slow", detail)
            fallback = provider if all(other.api.greetings() for other in others) else None
    if (
        enabled.fallback
        and (chosen is None or FALLBACK in chosen)
        and not any(provider_class(name).kind == "web" for name in excluded)
        and not enabled.fallback.api.cannot_serve(query)
    ):
        fallback = enabled.fallback
    return replace(request, providers=tuple(asked), skipped=skipped, fallback=fallback, **more)


def _named(
    enabled: EnabledProviders, only: Names, exclude: Names
) -> tuple[frozenset[str] | None, frozenset[str]]:
    chosen = None if only is None else names(only)
    excluded = frozenset() if exclude is None else names(exclude)
    for option, found in ("providers", chosen), ("exclude_providers", excluded):
        if found and (problem := unknown_among(found)):
            raise ValueError(f"{option}: {problem}")
    if chosen is not None and not chosen & enabled.keys():
        off = "; ".join(f"{name} ({enabled.why_off(name)})" for name in sorted(chosen))
        raise ValueError(
            f"providers names no provider that is on{f': {off}' if off else ''}."
            f" On now: {', '.join(enabled) or 'none'}."
        )
    return chosen, excluded


def _reusable(value: Any) -> Any:
    """An iterator would serve only the first query, and leave the others unrestricted."""
    return tuple(value) if isinstance(value, Iterator) else value


def _mode(value: object) -> str:
    if (name := str(value or "balanced").strip().lower()) not in get_args(Mode):
        raise ValueError(f"mode must be one of {', '.join(get_args(Mode))}; not {value!r:.80}.")
    return name


def _deadline(value: object) -> float:
    if value is None:
        return inf
    if isinstance(value, bool) or not isinstance(value, int | float) or not value > 0:
        raise ValueError(f"deadline must be a number of seconds above 0, not {value!r:.80}.")
    return float(min(value, 86_400))
