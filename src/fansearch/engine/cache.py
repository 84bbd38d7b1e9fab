"""What is kept of a search: each provider's pages, and the URL behind each row's id."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from hashlib import sha256
from typing import Any, Self

from fansearch import clock
from fansearch.engine.configured import ConfiguredProvider
from fansearch.hit import Hit
from fansearch.http.messages import Request
from fansearch.providers.base import Page
from fansearch.providers.common.keywords import subject
from fansearch.providers.registry import BUILT_IN
from fansearch.query.model import PAGE_SIZE, Filter, Query
from fansearch.standing import MARKS
from fansearch.store.protocol import Store

TIMELY_SECONDS = 120  # news, and searches for what is recent, go stale sooner
DOUBTFUL_SECONDS = 60  # and so does a reply with failed engines, or off topic
ID_SECONDS = 86_400

_FACTS = {"pdf_url", "doi", *MARKS}  # stored under their first three letters
_GROUNDED = frozenset(name for name, kind in BUILT_IN.items() if kind.grounded)


@dataclass(slots=True)
class StoredPage:
    """A `Page` apart from its query. The fields' names are part of the store's format."""

    depth: int  # the rows that its search wanted
    hits: list[Hit] = field(default_factory=list)
    partial: str = ""
    newest_first: bool = False
    applied: list[Filter] | None = None  # where a second try applied others than the first would
    answer: dict[str, Any] | None = None
    gathered_at: float = 0.0
    caveat: str = ""
    transient: bool = False
    filters: list[Filter] | None = None  # of its query, on which its caveat depends
    follow_up: dict[str, Any] = field(default_factory=dict)  # how the next query differs
    total: int | None = None

    @classmethod
    def of(cls, page: Page, provider: ConfiguredProvider, query: Query) -> Self:
        names = [it.name for it in fields(Query)] if page.next else []
        return cls(
            query.depth,
            list(page.hits),
            page.partial,
            page.newest_first,
            sorted(provider.api.applies(query)) if query.second_try else None,
            page.answer,
            clock.now(),
            page.caveat,
            page.transient,
            sorted(query.filters),
            {n: value for n in names if (value := getattr(page.next, n)) != getattr(query, n)},
            page.total,
        )

    def next_query(self, query: Query) -> Query | None:
        """A page that a deeper search left names a next one that this search may not need."""
        enough = query.max_results <= query.page * max(len(self.hits), PAGE_SIZE)
        if self.depth > query.depth and "page" in self.follow_up and enough:
            return None
        return replace(query, **self.follow_up) if self.follow_up else None


def page_key(provider: ConfiguredProvider, query: Query, request: Request) -> str:
    """The same for all queries that make the same request, and read its reply alike."""
    parts = (provider.identity, query.vertical, query.country, query.language, request.url)
    asked: tuple[object, ...] = (*parts, request.headers, request.body, *query.authors)
    if query.identifiers and subject(query):  # its caveat says that these words were not asked
        asked += ("with words",)
    return sha256(repr(asked).encode()).hexdigest()[:32]


def lifetime(provider: ConfiguredProvider, query: Query) -> float:
    """Seconds for which its pages may be kept."""
    if provider.grounded:
        return 0  # Google's terms forbid storing its replies
    seconds = provider.settings.fansearch_cache_seconds
    timely = query.vertical == "news" or query.recency
    return min(seconds / 3, TIMELY_SECONDS) if timely else seconds


async def load_page(store: Store, key: str, query: Query, max_age: float) -> StoredPage | None:
    """None unless there is one that is fresh, and serves this query in full."""
    page = await store.load("pages", key, StoredPage)
    if page is None or not 0 <= clock.now() - page.gathered_at <= max_age:
        return None
    deep_enough = page.follow_up or page.depth >= query.depth
    return page if deep_enough and page.filters in (None, sorted(query.filters)) else None


def save_page(
    store: Store, key: str, page: StoredPage, seconds: float, *, off_topic: bool = False
) -> None:
    """`seconds` count from when the page came. No rows from an incomplete search are not kept."""
    conclusive = page.hits or page.follow_up or not page.partial
    storable = all(isinstance(value, str | int) for value in page.follow_up.values())
    if seconds and conclusive and storable:
        seconds = min(seconds, DOUBTFUL_SECONDS) if page.transient or off_topic else seconds
        store.save("pages", {key: page}, page.gathered_at + seconds - clock.now())


def remember_ids(store: Store, memory: Store, rows: Iterable[Mapping[str, Any]]) -> None:
    """A link that only a grounded model gave never leaves this process's memory.

    Each further fact has an entry of its own, so that a later row without it does not erase it.
    """
    shared: dict[str, dict[str, str]] = {}
    private: dict[str, dict[str, str]] = {}
    for row in rows:
        entries = private if _GROUNDED.issuperset(row["sources"]) else shared
        entries[row["id"]] = {"url": row["url"]}
        for fact in row.keys() & _FACTS:
            entries[f"{row['id']}.{fact[:3]}"] = {fact: str(row[fact])}
    for where, entries in (store, shared), (memory, private):
        if entries:
            where.save("sources", entries, ID_SECONDS)


async def recall_id(store: Store, memory: Store, row_id: str) -> dict[str, str] | None:
    """The `url` of a row that a search returned, and any `pdf_url`, `doi` and standing."""
    for where in store, memory:
        if found := await where.load("sources", row_id, dict[str, str]):
            for fact in _FACTS:
                found |= await where.load("sources", f"{row_id}.{fact[:3]}", dict[str, str]) or {}
            return found
    return None
