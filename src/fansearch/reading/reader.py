"""The reading calls. Each failure of a page becomes a value here."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import anyio
from cachetools import LRUCache

from fansearch.checks import deadline_seconds, whole_number
from fansearch.reading import limits, navigation
from fansearch.reading.chooser import Chooser
from fansearch.reading.document import Document, Unreadable
from fansearch.reading.evidence import Research
from fansearch.reading.fetching.connections import NETWORK, Transports
from fansearch.reading.fetching.fetcher import Fetcher, LookUp
from fansearch.reading.fetching.guard import Guard, Resolver, resolve, without_login
from fansearch.reading.fetching.mirror import Mirror
from fansearch.reading.fetching.source import Loader, Provenance, Source, within
from fansearch.reading.fetching.target import Recall, Targets
from fansearch.reading.passages.quotes import Match, find_quote
from fansearch.reading.passages.splitting import has_words
from fansearch.reading.replies import caveats, known, why
from fansearch.reading.research import Researcher, words_of
from fansearch.reading.workers.pool import Workers
from fansearch.settings import Settings

if TYPE_CHECKING:
    from fansearch.live_search import LiveSearch

_AT_ONCE = 10
_WARM_UP_SECONDS = 0.1
_OVERVIEWS = 64
_QUICKER = 16  # finding headings and counting tokens take so much less time than parsing
_COMMENTS = "Comments or reviews on this page are left out. A read with a query searches them too."
_CHANGED = "The text has changed since this offset was given, so read it again from the start."


async def _no_index(*_: object) -> dict[str, Any]:
    return {}


class Reader:
    """Belongs to one event loop. `resolver` and `transports` let tests do without sockets."""

    def __init__(
        self,
        settings: Settings,
        recall: Recall,
        look_up: LookUp = _no_index,
        *,
        resolver: Resolver = resolve,
        transports: Transports = NETWORK,
    ) -> None:
        self._targets = Targets(recall)
        self._workers = Workers()
        self._chooser = Chooser(settings, self._workers)
        guard = Guard(settings.fansearch_allow_hosts, resolver)
        if origin := settings.text("fansearch_mirror_url"):
            guard, transports = Mirror.guard(), partial(Mirror, origin)
        self._loader = Loader(settings, guard, self._workers, transports)
        self._fetcher = Fetcher(self._loader, look_up, settings.fansearch_cache_seconds)
        self._overviews = LRUCache[int, dict[str, Any]](_OVERVIEWS)

    async def clear_cache(self) -> None:
        """Forgets the documents read so far."""
        self._fetcher.clear_cache()
        self._targets.forget()

    async def close(self) -> None:
        """Fails the reads under way and ends the workers. The reader can be used again."""
        await self._fetcher.close()
        await self._workers.close()

    async def extract(
        self, url_or_id: str, *, deadline: float | None = None, **options: Any
    ) -> dict[str, Any]:
        """A page or file as Markdown, or why it could not be read."""
        return await self._extract(
            url_or_id, deadline_seconds(deadline, may_be_past=True), **options
        )

    async def extract_many(
        self, urls: Iterable[str], *, deadline: float | None = None, **options: Any
    ) -> list[dict[str, Any]]:
        """One entry for each URL, in order. The deadline is for all of them together."""
        end = anyio.current_time() + deadline_seconds(deadline, may_be_past=True)
        slots = anyio.Semaphore(_AT_ONCE)

        async def one(url: str) -> dict[str, Any]:
            async with slots:
                return await self._extract(url, end - anyio.current_time(), **options)

        return await asyncio.gather(*map(one, urls))

    async def research(
        self,
        search: "LiveSearch",
        *,
        max_tokens: int = 4000,
        deadline: float,
        fresh: bool = False,
    ) -> Research:
        """The best passages of a search's top sources, within `deadline` seconds."""
        researcher = self._researcher(search.query, max_tokens, deadline, fresh)
        with _beside(self._chooser.load), _beside(self._warm_up):
            return await researcher.from_search(search)

    async def research_urls(
        self, query: str, urls: Sequence[str], *, max_tokens: int, deadline: float, fresh: bool
    ) -> Research:
        """The best passages of the named sources, within `deadline` seconds."""
        if not 1 <= len(urls) <= limits.RESEARCH_URLS:
            raise ValueError(f"urls must hold 1 to {limits.RESEARCH_URLS} URLs, not {len(urls)}.")
        if not all(isinstance(url, str) for url in urls):
            raise ValueError(f"urls must be a list of URLs or ids, not {urls!r:.80}.")
        researcher = self._researcher(query, max_tokens, deadline, fresh)
        with _beside(self._chooser.load):
            return await researcher.from_urls(urls, self._targets)

    async def check_quote(
        self, url_or_id: str, quote: str, *, deadline: float | None = None, fresh: bool = False
    ) -> dict[str, Any]:
        """Whether the source holds the quote, with the passage that does or comes closest."""
        if not isinstance(quote, str) or not has_words(quote):
            raise ValueError("quote must hold at least one word.")
        if len(quote) > limits.QUOTE_CHARACTERS:
            raise ValueError(f"quote must be at most {limits.QUOTE_CHARACTERS:,} characters long.")
        try:
            with within(deadline_seconds(deadline, may_be_past=True)):
                source, match = await self._find(url_or_id, quote, fresh)
        except Unreadable as failure:
            verdict = "unknown_source" if failure.error_type == "unknown_source" else "unreachable"
            return {"verdict": verdict, "passage": ""} | why(failure)
        reply = {"verdict": "found" if match.found else "not_found", "passage": match.passage}
        reply |= {"url": source.url} | known(page=match.page) | caveats(source)
        if not match.found and (problem := source.provenance.full_text_error):
            reply |= {"verdict": "unreachable"} | why(Unreadable(problem, reply["note"]))
        return reply

    async def _extract(
        self,
        url_or_id: str,
        seconds: float,
        /,
        *,
        query: str | None = None,
        max_tokens: int | None = None,
        offset: int = 0,
        section: str | None = None,
        page: int | None = None,
        proxy: str | None = None,
        details: bool = False,
        fresh: bool = False,
    ) -> dict[str, Any]:
        budget = None if max_tokens is None else whole_number("max_tokens", max_tokens)
        offset = whole_number("offset", offset or 0, 0)
        page = None if page is None else whole_number("page", page)
        section = None if section is None else str(section).strip()
        if section and page:
            raise ValueError("Give section or page, not both.")
        url, end = without_login(str(url_or_id)), anyio.current_time() + seconds
        try:
            with within(seconds), _beside(self._chooser.load if budget or query else None):
                target = await self._targets.find(url_or_id)
                url = without_login(target.url.href)
                source, changed = await self._fetcher.text_at(target, offset, proxy, fresh=fresh)
                document = source.document
                part = await self._part(document, section, page, target.fragment, offset)
                start, left = max(part.start, offset), end - anyio.current_time()
                text = await self._chooser.excerpt(
                    document, words_of(query or ""), budget, start, part.end, left
                )
                is_cut = not text.content.startswith(document.markdown[start : part.end])
                overview = await self._overview(document.markdown) if is_cut else {}
        except Unreadable as failure:
            return {"url": url, "title": "", "content": "", "success": False} | why(failure)
        if text.next_offset:
            self._fetcher.bookmark(target, text.next_offset, source)
        reply: dict[str, Any] = {"url": source.url, "id": target.id, "title": document.title}
        reply |= {"content_type": source.content_type, "content": text.content, "success": True}
        reply |= known(author=document.author, published=document.published)
        reply |= known(section=part.section, page=part.page, next_offset=text.next_offset)
        comments = _COMMENTS * (document.has_comments_aside and not (query or part.end))
        reply |= caveats(source, _CHANGED * changed, part.note, text.note, comments) | overview
        if details:
            reply |= {"links": list(document.links), "meta": dict(document.meta)}
        return reply

    async def _part(
        self, document: Document, section: str | None, page: int | None, fragment: str, offset: int
    ) -> navigation.Part:
        """An offset outside of a fragment's section is a move to another part of the document."""
        if not (section or page or fragment):
            return navigation.Part()
        work = len(document.markdown) // _QUICKER
        part = await self._workers.run(work, navigation.select, document, section, page, fragment)
        inside = part.start <= offset < (part.end or len(document.markdown))
        return part if section or page or not offset or inside else navigation.Part()

    async def _overview(self, text: str) -> dict[str, Any]:
        """Kept, or paging through a long text would count all of it for each part."""
        if (found := self._overviews.get(hash(text))) is None:
            found = await self._workers.run(len(text) // _QUICKER, navigation.overview, text)
            self._overviews[hash(text)] = found
        return found | {"outline": [dict(entry) for entry in found["outline"]]}

    async def _find(self, url_or_id: str, quote: str, fresh: bool) -> tuple[Source, Match]:
        def look_in(source: Source) -> Awaitable[Match]:
            return self._workers.run(source.size, find_quote, source.document, quote)

        target = await self._targets.find(url_or_id)
        source = await self._fetcher.full_text(target, fresh=fresh)
        match = await look_in(source)
        if not match.found and source.requested_url != target.url.href:
            # The abstract on the paper's page may be worded otherwise.
            with suppress(Unreadable):
                page = await self._fetcher.page(target.url, fresh=fresh)
                if (second := await look_in(page)).found:
                    provenance = Provenance(standing=source.provenance.standing)
                    return replace(page, provenance=provenance), second
        return source, match

    def _researcher(self, query: str, max_tokens: int, seconds: float, fresh: bool) -> Researcher:
        end = anyio.current_time() + seconds
        return Researcher(self._fetcher, self._chooser, query, max_tokens, end, fresh)

    async def _warm_up(self) -> None:
        """Only where a search is slow enough to leave time for it."""
        await anyio.sleep(_WARM_UP_SECONDS)
        await self._loader.warm_up()


@contextmanager
def _beside(prepare: Callable[[], Coroutine[Any, Any, None]] | None) -> Iterator[None]:
    """Runs a preparation during the block. If it fails, so does the step that needed it."""
    task = asyncio.create_task(prepare()) if prepare else None
    try:
        yield
    finally:
        if task and not task.cancel():
            task.exception()
