"""What a URL or a row's id stands for, and its text: for a paper, the open full text."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

import anyio
from ada_url import URL

from fansearch.ranking.identity import arxiv_pdf, row_id
from fansearch.reading.document import Unreadable
from fansearch.reading.fetching.cache import SourceCache
from fansearch.reading.fetching.guard import parse_url, web_url, without_login
from fansearch.reading.fetching.source import PDF, Loader, Source

Recall = Callable[[str], Awaitable[dict[str, str] | None]]

_ID = re.compile(r"""[\s\["'`(<]*(?:id ?[:=]\s*)?([\w-]{1,64})[\s\]"'`)>]*""", re.ASCII | re.I)
_FULL_TEXT_SHARE = 0.7  # of the time left; the rest is kept for the paper's own page


@dataclass(frozen=True)
class Target:
    url: URL
    pdf_url: str | None = None

    @classmethod
    def of(cls, url: str, pdf_url: str | None = None) -> "Target":
        parsed = parse_url(url)
        if not parsed.hash.startswith(("#/", "#!")):  # those name a page of a scripted site
            parsed.hash = ""
        return cls(parsed, pdf_url or arxiv_pdf(parsed.href))

    @property
    def id(self) -> str:
        return row_id(without_login(self.url.href))


async def target_of(url_or_id: str, recall: Recall) -> Target:
    if not isinstance(url_or_id, str) or not url_or_id.strip():
        raise Unreadable("bad_url", "Give a URL, or the id of a search result.")
    if named := _ID.fullmatch(url_or_id[:200]):
        if known := await recall(named[1].lower()):
            return Target.of(known["url"], known.get("pdf_url"))
        raise Unreadable("unknown_source", f"No search returned a source with the id {named[1]}.")
    target = Target.of(url_or_id)
    known = await recall(target.id) or {}
    return replace(target, pdf_url=target.pdf_url or known.get("pdf_url"))


class Shelf:
    """Gives a target's text from memory, or has it loaded."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._cache = SourceCache()

    async def close(self) -> None:
        await self._cache.close()
        await self._loader.close()

    async def page(self, url: URL, proxy: str | None = None) -> Source:
        """Kept only under the address asked for: a redirect's cookie may have opened the page."""
        return await self._cache.get((url.href, proxy), lambda: self._loader.load(url, proxy))

    async def full_text(self, target: Target, proxy: str | None = None) -> Source:
        if target.pdf_url in (None, target.url.href):
            return await self.page(target.url, proxy)
        key = (target.url.href, target.pdf_url, proxy)
        if stand_in := self._cache.peek(key):  # offsets into it must keep their meaning
            return stand_in
        problem = "timeout"
        left = anyio.current_effective_deadline() - anyio.current_time()
        with anyio.move_on_after(left * _FULL_TEXT_SHARE):
            try:
                paper = await self.page(web_url(str(target.pdf_url)), proxy)
                if paper.content_type == PDF:
                    return paper
                problem = "not_a_pdf"
            except Unreadable as failure:
                problem = failure.error_type
        source = await self.page(target.url, proxy)
        if source.content_type != PDF:
            source = replace(source, full_text_error=problem)
        self._cache.put(key, source)
        return source
