"""What a call gathered from a provider, and how that is cached."""

import time
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any

from fansearch.engine.configured import ConfiguredProvider
from fansearch.hit import Hit
from fansearch.query.model import PAGE_SIZE, Filter, Query
from fansearch.store.protocol import Store

TIMELY_SECONDS = 120  # news, and searches for what is recent, go stale sooner


@dataclass(slots=True)
class ProviderResult:
    depth: int  # rows asked for; it also serves any search for fewer
    hits: list[Hit] = field(default_factory=list)
    partial: str = ""
    newest_first: bool = False
    applied: list[Filter] | None = None  # where a second try applied others than the first would
    answer: dict[str, Any] | None = None
    gathered_at: float = 0.0
    caveat: str = ""

    @property
    def is_conclusive(self) -> bool:
        """No rows from an incomplete search do not show that nothing exists."""
        return bool(self.hits or not self.partial)


def cache_key(channel: ConfiguredProvider, query: Query) -> str:
    """The same for every `max_results`, and for all queries that make the same request."""
    usual = query if query.max_results == PAGE_SIZE else replace(query, max_results=PAGE_SIZE)
    request = channel.provider.request(usual)
    parts = (channel.identity, query.vertical, query.country, query.language, request.url)
    return sha256(repr((*parts, request.headers, request.body)).encode()).hexdigest()[:32]


def lifetime(channel: ConfiguredProvider, query: Query) -> float:
    if channel.provider.grounded:
        return 0  # Google's terms forbid storing its replies
    seconds = channel.settings.fansearch_cache_seconds
    timely = query.vertical == "news" or query.recency
    return min(seconds / 3, TIMELY_SECONDS) if timely else seconds


async def look_up(store: Store, key: str, query: Query, max_age: float) -> ProviderResult | None:
    found = await store.load("pages", key, ProviderResult)
    if found is None or found.depth < query.depth or time.time() - found.gathered_at > max_age:
        return None
    return found


def keep(store: Store, key: str, harvest: ProviderResult, seconds: float) -> None:
    harvest.gathered_at = time.time()
    store.save("pages", {key: harvest}, seconds)
