"""From a paper to its open text, by the links that its row, its page and the indexes offer."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import NamedTuple, Self

import anyio
from ada_url import URL

from fansearch.errors import SearchUnavailable
from fansearch.hit import OpenCopy, Row, Version
from fansearch.query.identifiers import Identifier, parse_identifier
from fansearch.ranking.identity import arxiv_pdf
from fansearch.reading.document import Document, Unreadable
from fansearch.reading.fetching.guard import web_url
from fansearch.reading.fetching.source import Provenance, Source
from fansearch.reading.fetching.target import Target, standing_of
from fansearch.reading.passages.links import without_links
from fansearch.reading.sanitize import sanitized
from fansearch.standing import MARKS, Standing, split_label

LookUp = Callable[[Identifier], Awaitable[Row]]

_PDF = "application/pdf"
_FULL_TEXT_SHARE = 0.7  # of the time left; the rest is kept for the paper's own page
_ADDRESSES = 8
_FULL_TEXT_CHARACTERS = 10_000  # of prose: more than an abstract with a preview has
_PARAGRAPH_CHARACTERS = 300
_SAMPLE_CHARACTERS = 100_000
_REFERENCES = re.compile(r"^#+ \W*(?:references|bibliography|literature cited)\b", re.I | re.M)
_PREPRINT_HOST = re.compile(r"(?:^|\.)(?:\w*rxiv|preprints|ssrn|researchsquare)\.(?:org|com)$")


class LastRead(NamedTuple):
    """The copy of a paper that was read before."""

    url: str
    provenance: Provenance


class PaperRead:
    """One attempt at one paper. A copy that asks for a login or payment is passed over.

    `load` gives the document at a URL. `hasty` waits for the indexes only if it has no text.
    """

    def __init__(
        self,
        target: Target,
        load: Callable[[URL], Awaitable[Source]],
        look_up: LookUp,
        *,
        hasty: bool,
    ) -> None:
        self._target = target
        self._load = load
        self._look_up = look_up
        self._hasty = hasty
        # Its PDF's address is known, and arXiv allows few look-ups.
        self._is_arxivs = bool(target.paper and target.paper.scheme == "arxiv")
        self._page: asyncio.Task[Source] | None = None
        self._lookup: asyncio.Task[None] | None = None
        self._row: Row = {}
        self._index_answered = False
        self._tried = {target.url.href}
        self._other_pages: list[Source] = []
        self._problem = "no_open_copy"
        self._version: Version | None = None  # of the text that was found, by what led to it
        self._is_own = False  # the paper's own page led to it

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for task in self._page, self._lookup:
            if task and not task.cancel() and not task.cancelled():
                task.exception()

    async def text(self, last_read: LastRead | None) -> Source:
        """The full text, or else the paper's page or abstract with the reason."""
        found = None
        if self._target.paper and not (self._is_arxivs or (self._hasty and self._target.pdf_url)):
            self._start_lookup()
        left = anyio.current_effective_deadline() - anyio.current_time()
        with anyio.move_on_after(left * _FULL_TEXT_SHARE) as scope:
            found = await self._full_text(last_read)
            if self._lookup and not self._hasty:
                await asyncio.shield(self._lookup)
        if found:
            return self._described(found)
        return await self._abstract("timeout" if scope.cancelled_caught else self._problem)

    async def _full_text(self, last_read: LastRead | None) -> Source | None:
        """What a row offers comes first. After that, the published text before earlier ones."""
        target = self._target
        if target.fragment and not target.fragment.startswith("page="):
            page = await self._own_page()
            if page and target.fragment in page.document.anchors and _is_whole(page):
                return page
        if last_read and (found := await self._again(last_read)):
            return found
        if (self._is_arxivs or not target.named) and (found := await self._offered()):
            return found
        self._start_page()
        await asyncio.shield(self._start_lookup())
        return (
            await self._first(it for it in self._copies() if it.version == "published")
            or await self._through_own_page()
            or await self._copy(target.pdf_url)
            or await self._first(self._copies())
            or await self._first(self._pages())
        )

    async def _offered(self) -> Source | None:
        """What needs no index: the row's PDF, or else its page's text or PDF."""
        if self._target.pdf_url not in (None, self._target.url.href):
            return await self._copy(self._target.pdf_url)
        page = await self._own_page()
        return page if page and _is_whole(page) else await self._through_own_page()

    async def _again(self, last: LastRead) -> Source | None:
        source = await self._attempt(self._load_link(last.url))
        if not source or not _is_whole(source):
            return None
        self._version, self._is_own = last.provenance.version, not last.provenance.is_copy
        return source

    async def _first(self, copies: Iterable[OpenCopy]) -> Source | None:
        for url, version, _ in copies:
            if found := await self._copy(url):
                self._version = version
                return found
        return None

    async def _copy(self, url: str | None, *, follow: bool = True) -> Source | None:
        """The full text at this address, or at the PDF that the page there names."""
        if not url or url in self._tried or len(self._tried) > _ADDRESSES:
            return None
        self._tried.add(url)
        source = await self._attempt(self._load_link(url))
        if not source or source.content_type == _PDF:
            return source
        if follow and any(it.url == url and not it.pdf for it in self._copies() + self._pages()):
            self._other_pages.append(source)
            return await self._through_page(source)
        self._problem = "not_a_pdf"
        return None

    async def _through_page(self, page: Source | None) -> Source | None:
        if page is None or page.content_type == _PDF:
            return page
        pdf = await self._copy(page.document.meta.get("pdf_url"), follow=False)
        return pdf or (page if _is_whole(page) else None)

    async def _through_own_page(self) -> Source | None:
        found = await self._through_page(await self._own_page())
        self._is_own = found is not None
        return found

    async def _own_page(self) -> Source | None:
        return await self._attempt(asyncio.shield(self._start_page()))

    async def _attempt(self, loading: Awaitable[Source]) -> Source | None:
        try:
            return await loading
        except Unreadable as failure:
            if failure.error_type == "closed":
                raise
            self._problem = failure.error_type
            return None

    async def _load_link(self, url: str) -> Source:
        return await self._load(web_url(url))

    def _start_page(self) -> asyncio.Task[Source]:
        self._page = self._page or asyncio.ensure_future(self._load(self._target.url))
        return self._page

    def _start_lookup(self) -> asyncio.Task[None]:
        self._lookup = self._lookup or asyncio.create_task(self._ask_indexes())
        return self._lookup

    async def _ask_indexes(self) -> None:
        """A paper that has no DOI yet is looked up again, by that of its row or its page."""
        paper = self._target.paper
        with suppress(SearchUnavailable):
            self._row = await self._look_up(paper) if paper else {}
            if not (paper and paper.doi):
                page = None if "doi" in self._row else await self._own_page()
                facts = page.document.meta if page else self._row
                if doi := parse_identifier(facts.get("doi", "")):
                    self._row |= await self._look_up(doi)
            self._index_answered = True

    def _copies(self) -> list[OpenCopy]:
        copies = [OpenCopy(**it) for it in self._row.get("open_copies", ())]
        if pdf_url := self._row.get("pdf_url"):
            copies.append(OpenCopy(pdf_url, None, pdf=True))
        return [
            OpenCopy(pdf, "preprint", pdf=True) if (pdf := arxiv_pdf(it.url)) else it
            for it in copies
        ]

    def _pages(self) -> list[OpenCopy]:
        """The paper's pages at the index and at its registry."""
        urls = self._row.get("url"), self._target.paper and self._target.paper.url
        return [OpenCopy(url, None, pdf=False) for url in urls if url]

    async def _abstract(self, problem: str) -> Source:
        """The fullest page that was read, or else what an index holds."""
        pages = list(self._other_pages)
        try:
            pages.insert(0, await self._start_page())
        except Unreadable as failure:
            if failure.error_type == "closed" or not (pages or self._has_abstract()):
                raise self._with_standing(failure) from None
            problem = failure.error_type
        if pages:
            page = max(pages, key=lambda it: _prose(it.document))
            return self._described(page, None if _is_whole(page) else problem)
        row = self._row
        document = Document(row["snippet"], row["title"], published=row.get("published"))
        source = Source("", row["url"], sanitized(document), "text/plain")
        provenance = self._described(source, problem).provenance
        return replace(source, provenance=replace(provenance, from_provider=True))

    def _has_abstract(self) -> bool:
        """A row's caller has the providers' text already."""
        return bool(self._row.get("snippet")) and not self._hasty

    def _with_standing(self, failure: Unreadable) -> Unreadable:
        failure = copy(failure)  # other callers may share the download
        failure.standing = self._standing("")
        failure.message = f"{marked(failure.standing)} {failure.message}".lstrip()
        return failure

    def _standing(self, title: str) -> tuple[Standing, ...]:
        flags = {*self._target.standing, *standing_of(self._row), split_label(title)[0]}
        return tuple(flag for flag in MARKS if flag in flags)

    def _described(self, source: Source, problem: str | None = None) -> Source:
        provenance = Provenance(
            full_text_error=problem,
            standing=self._standing(source.document.title),
            unchecked=bool(self._lookup) and not (self._index_answered or self._hasty),
        )
        if not problem:
            stated = (it.version for it in self._copies() if it.url == source.requested_url)
            is_preprint = _PREPRINT_HOST.search(URL(source.url).hostname)
            version = next(stated, None) or self._version or ("preprint" if is_preprint else None)
            provenance = replace(provenance, version=version, is_copy=self._is_copy(source))
        return replace(source, provenance=provenance)

    def _is_copy(self, source: Source) -> bool:
        """Whether the text is on another site than the paper's page, as far as we know."""
        homes = self._target.url.href, self._row.get("url")
        sites = {_site(url) for url in (source.url, source.requested_url)}
        return not self._is_own and not any(_site(home) in sites for home in homes if home)


def marked(standing: Iterable[Standing]) -> str:
    """A paper's standing as a sentence; empty for a sound one."""
    words = ", ".join(MARKS[flag] for flag in standing)
    return words and f"This paper is marked: {words}."


def _site(url: str) -> str:
    return url.split("/")[2].removeprefix("www.")


def _is_whole(page: Source) -> bool:
    return page.content_type == _PDF or _prose(page.document) >= _FULL_TEXT_CHARACTERS


def _prose(document: Document) -> int:
    """The characters in long paragraphs before the references."""
    text = _REFERENCES.split(document.markdown[:_SAMPLE_CHARACTERS], maxsplit=1)[0]
    lines = (line for line in without_links(text).splitlines() if line[:1].isalpha())
    return sum(length for length in map(len, lines) if length >= _PARAGRAPH_CHARACTERS)
