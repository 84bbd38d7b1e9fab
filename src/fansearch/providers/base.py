"""What a provider is: declared facts, and two pure functions, `request()` and `parse()`."""

from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal
from urllib.parse import unquote, urlsplit

from fansearch.hit import Hit, Hits, Kind
from fansearch.http.messages import Request, Response
from fansearch.query.model import RELATIONS, Filter, Query, Vertical

if TYPE_CHECKING:
    from fansearch.settings import Settings

Reason = Literal[
    "bad_key",  # pauses the provider for ten minutes
    "quota",  # so does this
    "rate_limit",  # waited out where `retry_after` allows
    "blocked",  # a challenge page or a firewall
    "bad_query",  # this one query was refused: not held against the provider
    "no_search",  # a reply, but no search behind it: not held against the provider
    "misconfigured",  # a wrong model, path or server setting
    "bad_reply",  # not what this provider sends
    "upstream",  # the engines behind the provider failed
    "server_error",  # retried once
    "unreachable",  # retried once
    "too_large",
    "timeout",
]

_UNREAD: dict[Filter, str] = {
    "author": "It cannot search by author, as arxiv, crossref, openalex and europepmc can.",
    "cites": "It cannot follow citations, as openalex and europepmc can.",
    "references": "It cannot follow references, as crossref, openalex and europepmc can.",
}


class Failure(Exception):
    """Raised by `parse()`. The engine turns it into an outcome, with secrets removed."""

    def __init__(
        self, reason: Reason, message: str, advice: str = "", retry_after: float | None = None
    ) -> None:
        super().__init__(message)
        self.reason: Reason = reason
        self.message = message  # the provider's own words, where it gave any
        self.advice = advice  # what the user can do about it
        self.retry_after = retry_after  # seconds to stay away; the engine reads `Retry-After`


@dataclass(slots=True)
class Page:
    """One parsed reply."""

    hits: Sequence[Hit]
    next: Query | None = None  # a follow-up to ask: the next page, or a plainer query
    partial: str = ""  # why the hits may be incomplete
    answer: dict[str, Any] | None = None  # a grounded summary, for `Results.answer`
    newest_first: bool = False  # a feed that ignored the count: the engine cuts it
    caveat: str = ""  # why few or no hits would not show that nothing exists, and what to try
    transient: bool = False  # `partial` has a passing cause, such as an engine that is down
    total: int | None = None  # the papers that it has for `cites:` or `references:`, shown or not

    def __post_init__(self) -> None:
        if isinstance(self.hits, Hits) and self.hits.loss not in self.partial:
            self.partial = f"{self.partial} {self.hits.loss}".strip()


@dataclass(frozen=True, slots=True)
class Rate:
    """At most `requests` in any `seconds`, and at most `concurrency` at a time."""

    requests: int
    seconds: float
    concurrency: int | None = None


class Provider(ABC):
    """One search service. Subclass it, and write `request()` and `parse()`."""

    name: ClassVar[str]
    default_url: ClassVar[str]
    weight: ClassVar[float] = 1.0
    kind: ClassVar[Kind] = "web"
    verticals: ClassVar[frozenset[Vertical]] = frozenset({"web"})
    filters: ClassVar[frozenset[Filter]] = frozenset()  # those it can apply itself
    url_setting: ClassVar[str] = ""  # `<name>_api_url` unless given
    key_settings: ClassVar[tuple[str, ...]] = ()  # the first that is set is the key
    needs_key: ClassVar[bool] = False
    opt_in: ClassVar[bool] = True  # on only where the settings name it
    grounded: ClassVar[bool] = False  # a model that searches: slow, and never stored
    home: ClassVar[str] = ""  # the one domain of all its links, where there is one
    home_filetypes: ClassVar[tuple[str, ...]] = ()  # the files that it has there
    rate: Rate | None = None

    def __init__(self, settings: "Settings") -> None:
        self.settings = settings
        self.key_setting = next(filter(settings.text, self.key_settings), None)
        self.key = settings.text(self.key_setting) if self.key_setting else None
        self.configured_url = settings.text(self.url_setting)
        parts = urlsplit(self.configured_url or self.default_url)
        login, _, host = parts.netloc.rpartition("@")
        self.base_url = f"{parts.scheme}://{host}{parts.path}".rstrip("/")
        self.headers = {"User-Agent": settings.user_agent}
        if login:
            self.headers["Authorization"] = f"Basic {b64encode(unquote(login).encode()).decode()}"

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls) and "url_setting" not in vars(cls):
            cls.url_setting = f"{cls.name}_api_url"

    @abstractmethod
    def request(self, query: Query) -> Request:
        """The HTTP request for this query. It is also the cache key, so keep it repeatable."""

    @abstractmethod
    def parse(self, response: Response, query: Query) -> Page:
        """The hits in a reply of any status, or a `Failure`."""

    def missing(self) -> str | None:
        """What keeps this provider off, such as "set SERPER_API_KEY"; None where it can run."""
        if self.needs_key and not self.key:
            return f"set {self.key_settings[0].upper()}"
        return None

    def cannot_serve(self, query: Query) -> str | None:
        """Why asking would be pointless, such as Wikipedia under `site:python.org`."""
        if query.vertical not in self.verticals:
            return f"It has no {query.vertical} search."
        if query.citation and query.citation.problem:
            return query.citation.problem
        if query.is_relational:
            if lacking := query.filters & RELATIONS - self.filters:
                return _UNREAD[min(lacking)]
        elif not query.text and not self.takes_bare_operators(query):
            return "It needs words to look for, beside the operators."
        if not (self.home and query.filters):
            return None
        asked = query.operators
        if (asked.sites and not any(site.overlaps(self.home) for site in asked.sites)) or any(
            site.holds(self.home, "") for site in asked.excluded_sites
        ):
            return f"It has only links to {self.home}."
        if asked.filetypes and set(asked.filetypes).isdisjoint(self.home_filetypes):
            return f"It has no {' or '.join(asked.filetypes)} files."
        return None

    def takes_bare_operators(self, query: Query) -> bool:
        """Whether a query such as `site:example.org`, with no words, can find anything."""
        return False

    def applies(self, query: Query) -> frozenset[Filter]:
        """The filters of this query that `request()` passes on in full: dates, to the day."""
        applied = query.filters & self.filters
        return applied - {"date"} if query.recency == "hour" else applied

    def destinations(self) -> dict[str, str]:
        """Every `host[:port]` that this provider contacts, and what that host receives."""
        return {urlsplit(self.base_url).netloc: "queries and the key" if self.key else "queries"}

    def credential(self) -> str:
        """What tells one account from another, so that each has a breaker of its own."""
        return self.key or self.headers.get("Authorization", "")

    async def authorize(self) -> Mapping[str, str]:
        """Headers that take I/O to get, such as an OAuth token. May raise `Failure`."""
        return {}

    def may_resolve(self, url: str) -> bool:
        """Whether the engine may ask this link of an unresolved hit where it redirects."""
        return False

    def health_checks(self) -> Sequence[Request]:
        """Query-free requests to try first, where another program may hold the address."""
        return ()

    def passes_health_check(self, response: Response) -> bool:
        """Whether the reply to one of `health_checks()` came from this provider."""
        return True
