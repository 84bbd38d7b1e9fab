"""Chooses the text that a model gets for its tokens, off the event loop."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import anyio.to_thread

from fansearch.reading.document import Document
from fansearch.reading.evidence import Evidence, Research
from fansearch.reading.passages.excerpts import Excerpt, best_passages, from_offset, with_aside
from fansearch.reading.passages.preparing import Prepared, prepare
from fansearch.reading.passages.scoring import Pool, pool_of
from fansearch.reading.workers.pool import Workers
from fansearch.results import Results
from fansearch.settings import Settings
from fansearch.tokens import count_tokens

T = TypeVar("T")


class Chooser:
    """Picks the passages of one document, or of several sources as one pool."""

    def __init__(self, settings: Settings, workers: Workers) -> None:
        self._workers = workers

    async def load(self) -> None:
        """Loads what choosing needs. Call it beside a download, so that nobody waits for it."""
        await anyio.to_thread.run_sync(count_tokens, "load", abandon_on_cancel=True)

    async def prepare(self, document: Document, query: str, max_tokens: int) -> Prepared:
        """One source's passages, ready for `research()`. It depends on no other source."""
        texts = document.markdown, document.aside
        return await self._workers.run(len(texts[0]), prepare, *texts, query)

    async def research(
        self,
        results: Results,
        query: str,
        sources: Sequence[Evidence],
        failed: list[dict[str, Any]],
        max_tokens: int,
        seconds: float = math.inf,
    ) -> Research:
        """The best passages of the sources, which come in the search's order."""
        titles = [source.about["title"] for source in sources]
        pool = await self._pool(query, [source.passages for source in sources], titles, seconds)
        return await self._in_thread(Research, results, sources, pool, failed, max_tokens)

    async def excerpt(
        self,
        document: Document,
        query: str | None,
        max_tokens: int | None,
        start: int = 0,
        end: int | None = None,
        seconds: float = math.inf,
    ) -> Excerpt:
        """What one read gives of the text from `start` to `end`."""
        text, aside = document.markdown[:end], document.aside if end is None else ""
        part = await self._in_thread(from_offset, text, max_tokens, start)
        if not query or not (part.next_offset or (aside and part.content)):
            return part
        prepared = await self._workers.run(len(text + aside), prepare, text, aside, query, start)
        if part.next_offset:
            pool = await self._pool(query, [prepared], [""], seconds)
            return await self._in_thread(best_passages, pool, part, max_tokens)
        return await self._in_thread(with_aside, query, prepared, part, max_tokens)

    async def _pool(
        self, query: str, sources: Sequence[Prepared], titles: Sequence[str], seconds: float
    ) -> Pool:
        return await self._in_thread(pool_of, query, sources, titles)

    async def _in_thread(self, function: Callable[..., T], *arguments: Any) -> T:
        """Not in a worker process, as each would have to load the tokenizer."""
        return await self._workers.run(0, function, *arguments)
