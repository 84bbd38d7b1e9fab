"""A target's text, from the cache or the web: for a paper, the open full text."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from ada_url import URL
from cachetools import LRUCache, TTLCache

from fansearch.hit import Row
from fansearch.query.identifiers import Identifier
from fansearch.reading.fetching.cache import SourceCache
from fansearch.reading.fetching.paper import LastRead, PaperRead
from fansearch.reading.fetching.source import Loader, Provenance, Source
from fansearch.reading.fetching.target import Target

LookUp = Callable[[Identifier, bool], Awaitable[Row]]
"""A paper's row at the indexes, empty if there is none. The flag skips the cache."""

_BOOKMARKS = 2048


@dataclass(frozen=True)
class _Bookmark:
    """Which text an offset that we handed out points into."""

    url: str
    provenance: Provenance
    text_hash: int


class Fetcher:
    """Chooses the document that a target stands for, and has it loaded unless it is cached."""

    def __init__(self, loader: Loader, look_up: LookUp, cache_seconds: float) -> None:
        self._loader = loader
        self._look_up = look_up
        self._cache = SourceCache(cache_seconds)
        self._bookmarks = LRUCache[tuple[str, int], _Bookmark](_BOOKMARKS)
        # By a paper's page. Offsets and quotes hold only in the copy that they came from.
        self._copies_read: TTLCache[tuple[str, str | None], LastRead] = TTLCache(
            _BOOKMARKS, cache_seconds
        )

    def clear_cache(self) -> None:
        """Forgets the documents read so far."""
        self._cache.clear()
        self._copies_read.clear()

    async def close(self) -> None:
        """Fails the reads under way, and lets any browser go."""
        await self._cache.close()
        await self._loader.close()

    async def page(self, url: URL, proxy: str | None = None, *, fresh: bool) -> Source:
        """Kept only under the address asked for: a redirect's cookie may have opened the page."""
        key = (url.href, proxy)
        return await self._cache.get(key, lambda: self._loader.load(url, proxy), fresh=fresh)

    async def full_text(
        self, target: Target, proxy: str | None = None, *, fresh: bool, hasty: bool = False
    ) -> Source:
        """For a paper its open text, or else its page with the reason. Each call tries again."""
        load = partial(self.page, proxy=proxy, fresh=fresh)
        if not target.is_paper:
            return await load(target.url)
        key = target.url.href, proxy
        with PaperRead(target, load, lambda it: self._look_up(it, fresh), hasty=hasty) as read:
            source = await read.text(None if fresh else self._copies_read.get(key))
        if not source.provenance.full_text_error:
            self._copies_read[key] = LastRead(source.requested_url, source.provenance)
        return source

    def bookmark(self, target: Target, offset: int, source: Source) -> None:
        """Notes that a caller was told to read on in `source` from `offset`."""
        if not source.provenance.from_provider:
            self._bookmarks[target.url.href, offset] = _Bookmark(
                source.requested_url, source.provenance, hash(source.document.markdown)
            )

    async def text_at(
        self, target: Target, offset: int, proxy: str | None, *, fresh: bool
    ) -> tuple[Source, bool]:
        """The source that `offset` points into, and whether its text has changed since.

        An offset into a paper's page means nothing in its PDF, and the other way round.
        """
        bookmark = self._bookmarks.get((target.url.href, offset))
        if bookmark is None:
            return await self.full_text(target, proxy, fresh=fresh), False
        source = await self.page(URL(bookmark.url), proxy, fresh=fresh)
        changed = hash(source.document.markdown) != bookmark.text_hash
        return replace(source, provenance=bookmark.provenance), changed
