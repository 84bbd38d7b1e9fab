"""A target's text, from the cache or the web: for a paper, the open full text."""

from dataclasses import dataclass, replace

import anyio
from ada_url import URL
from cachetools import LRUCache

from fansearch.reading.document import Unreadable
from fansearch.reading.fetching.cache import SourceCache
from fansearch.reading.fetching.guard import web_url
from fansearch.reading.fetching.source import Loader, Source
from fansearch.reading.fetching.target import Target

_PDF = "application/pdf"
_FULL_TEXT_SHARE = 0.7  # of the time left; the rest is kept for the paper's own page
_BOOKMARKS = 2048


@dataclass(frozen=True)
class _Bookmark:
    """Which text an offset that we handed out points into."""

    url: str
    full_text_error: str | None
    text_hash: int


class Fetcher:
    """Chooses the document that a target stands for, and has it loaded unless it is cached."""

    def __init__(self, loader: Loader, cache_seconds: float) -> None:
        self._loader = loader
        self._cache = SourceCache(cache_seconds)
        self._bookmarks = LRUCache[tuple[str, int], _Bookmark](_BOOKMARKS)

    def clear_cache(self) -> None:
        """Forgets the documents read so far."""
        self._cache.clear()

    async def close(self) -> None:
        """Fails the reads under way, and lets any browser go."""
        await self._cache.close()
        await self._loader.close()

    async def page(self, url: URL, proxy: str | None = None, *, fresh: bool) -> Source:
        """Kept only under the address asked for: a redirect's cookie may have opened the page."""
        key = (url.href, proxy)
        return await self._cache.get(key, lambda: self._loader.load(url, proxy), fresh=fresh)

    async def full_text(self, target: Target, proxy: str | None = None, *, fresh: bool) -> Source:
        """A paper's PDF, or else its page with the reason. Each call tries the PDF again."""
        if target.pdf_url is None or target.pdf_url == target.url.href:
            return await self.page(target.url, proxy, fresh=fresh)
        problem = "timeout"
        left = anyio.current_effective_deadline() - anyio.current_time()
        with anyio.move_on_after(left * _FULL_TEXT_SHARE):
            try:
                paper = await self.page(web_url(target.pdf_url), proxy, fresh=fresh)
                if paper.content_type == _PDF:
                    return paper
                problem = "not_a_pdf"
            except Unreadable as failure:
                if failure.error_type == "closed":
                    raise
                problem = failure.error_type
        source = await self.page(target.url, proxy, fresh=fresh)
        return source if source.content_type == _PDF else replace(source, full_text_error=problem)

    def bookmark(self, target: Target, offset: int, source: Source) -> None:
        """Notes that a caller was told to read on in `source` from `offset`."""
        self._bookmarks[target.url.href, offset] = _Bookmark(
            source.requested_url, source.full_text_error, hash(source.document.markdown)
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
        return replace(source, full_text_error=bookmark.full_text_error), changed
