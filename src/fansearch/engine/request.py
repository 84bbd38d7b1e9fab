"""A search's arguments, checked before anything is sent, and the providers chosen for it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from math import inf
from typing import Any, Literal, get_args

from fansearch import clock
from fansearch.checks import deadline_seconds
from fansearch.engine.configured import (
    FALLBACK,
    ConfiguredProvider,
    EnabledProviders,
    provider_class,
    unknown_among,
)
from fansearch.options import BatchOptions, Names, Options
from fansearch.query.model import Query
from fansearch.query.parse import parse_query
from fansearch.query.phrasings import parse_phrasings
from fansearch.results import Outcome
from fansearch.setting_types import names

MAX_BATCH = 10_000
# A search is back by its deadline, so it keeps some time for ranking and for a garbage collection.
_RESERVED_SHARE, _RESERVED_SECONDS = 0.05, 0.05

Mode = Literal["fast", "balanced", "thorough"]
_MODES: tuple[Mode, ...] = get_args(Mode)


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
    providers: Sequence[ConfiguredProvider] = ()
    skipped: Mapping[str, Outcome] = field(default_factory=dict)
    fallback: ConfiguredProvider | None = None  # asked if the one web provider proves absent
    mode: Mode = "balanced"
    deadline: float = inf  # seconds from the start until the wait ends
    fresh: bool = False
    explain: bool = False
    priority: Priority = Priority.SEARCH
    rows: int = 0  # to rank, where fusion needs more than `max_results`
    phrasings: "Sequence[SearchRequest]" = ()
    has_backlog: bool = False  # its batch has more queries than it runs at a time

    def time_left(self) -> float:
        return self.started_at + self.deadline - clock.monotonic()

    def narrowed(self, query: Query) -> "SearchRequest":
        """With a query that says more than the first, and so may rule out more providers."""
        whys = {it.name: why for it in self.providers if (why := it.api.cannot_serve(query))}
        unable = {name: Outcome("skipped", "cannot_serve", why) for name, why in whys.items()}
        able = tuple(it for it in self.providers if it.name not in whys)
        return replace(self, query=query, providers=able, skipped={**self.skipped, **unable})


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
    mode, deadline = _mode(rest.pop("mode", None)), deadline_seconds(rest.pop("deadline", None))
    deadline -= min(deadline * _RESERVED_SHARE, _RESERVED_SECONDS)
    fresh, explain = bool(rest.pop("fresh", False)), bool(rest.pop("explain", False))
    rest["country"] = rest.get("country") or enabled.settings.fansearch_country
    rest["language"] = rest.get("language") or enabled.settings.fansearch_language
    query = parse_query(text, max_results=max_results, **rest)
    others = [] if further is None else parse_phrasings(query, further)
    chosen, excluded = _named(enabled, only, exclude)

    rows = 3 * query.depth if others else 0

    def request(query: Query, priority: Priority, *phrasings: SearchRequest) -> SearchRequest:
        asked, skipped, fallback = _choose(enabled, query, mode, chosen, excluded)
        if priority is Priority.PHRASING:  # a grounded model is too dear to ask again
            asked = [it for it in asked if not it.grounded]
            fallback = fallback if fallback is enabled.fallback else None
        return SearchRequest(
            query, started_at, asked, skipped, fallback, mode, deadline, fresh, explain, priority,
            rows, phrasings,
        )  # fmt: skip

    return request(query, Priority.SEARCH, *(request(it, Priority.PHRASING) for it in others))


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


def _choose(
    enabled: EnabledProviders,
    query: Query,
    mode: Mode,
    chosen: frozenset[str] | None,
    excluded: frozenset[str],
) -> tuple[list[ConfiguredProvider], dict[str, Outcome], ConfiguredProvider | None]:
    """The providers to ask, the outcomes of those that are not, and the fallback."""
    asked, skipped, fallback = [], {}, None
    for name, provider in enabled.items():
        if name in excluded or (chosen is not None and name not in chosen):
            skipped[name] = Outcome("skipped", "excluded", "The call left it out.")
        elif why := provider.api.cannot_serve(query):
            skipped[name] = Outcome("skipped", "cannot_serve", why)
        else:
            asked.append(provider)
    for name in sorted((chosen or frozenset()) - enabled.keys()):
        skipped[name] = Outcome("skipped", "off", f"It is off: {enabled.why_off(name)}.")
    if mode == "fast" and (others := [it for it in asked if it.web and not it.grounded]):
        for provider in [it for it in asked if it.grounded and it.name not in (chosen or ())]:
            asked.remove(provider)
            detail = "It is too slow for fast mode; name it in providers to wait for it."
            skipped[provider.name] = Outcome("skipped", "too_slow", detail)
            fallback = provider if all(other.api.health_checks() for other in others) else None
    if (
        enabled.fallback
        and (chosen is None or FALLBACK in chosen)
        and not any(provider_class(name).kind == "web" for name in excluded)
        and not enabled.fallback.api.cannot_serve(query)
    ):
        fallback = enabled.fallback
    return asked, skipped, fallback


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


def _mode(value: object) -> Mode:
    if (name := str(value or "balanced").strip().lower()) not in _MODES:
        raise ValueError(f"mode must be one of {', '.join(_MODES)}; not {value!r:.80}.")
    return name
