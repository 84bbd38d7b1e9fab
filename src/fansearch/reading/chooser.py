"""Chooses the text that a model gets for its tokens, off the event loop."""

import math
from collections.abc import Sequence
from typing import Any

import anyio.to_thread

from fansearch.reading.document import Document
from fansearch.reading.evidence import Candidate, Evidence, Research, allot, shortlist
from fansearch.reading.passages.choosing import Excerpt, excerpt
from fansearch.reading.workers.pool import Workers
from fansearch.results import Results
from fansearch.settings import Settings
from fansearch.tokens import count_tokens


class Chooser:
    """Picks the passages of one document, or of several sources as one pool."""

    def __init__(self, settings: Settings, workers: Workers) -> None:
        self._workers = workers

    async def load(self) -> None:
        """Loads what choosing needs. Call it beside a download, so that nobody waits for it."""
        await anyio.to_thread.run_sync(count_tokens, "load", abandon_on_cancel=True)

    async def prepare(self, document: Document, query: str, max_tokens: int) -> list[Candidate]:
        """One source's passages, ready for `research()`. It depends on no other source."""
        texts = document.markdown, document.aside
        return await self._workers.run(len(texts[0]), shortlist, *texts, query, max_tokens)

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
        research = Research(results, failed, len(sources) + len(failed), max_tokens)
        read = [(source.about, source.passages) for source in sources]
        research["sources"] = await self._workers.run(0, allot, query, read, research.tokens_left())
        return research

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
        work = len(text) if query and (max_tokens or aside) else 0
        return await self._workers.run(work, excerpt, text, query, max_tokens, start, aside)
