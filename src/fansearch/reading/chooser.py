"""Chooses the text that a model gets for its tokens, off the event loop."""

import logging
import math
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import anyio.to_thread

from fansearch.extras import require
from fansearch.reading.document import Document
from fansearch.reading.evidence import Evidence, Research
from fansearch.reading.passages.excerpts import Excerpt, best_passages, from_offset, with_aside
from fansearch.reading.passages.preparing import Prepared, prepare
from fansearch.reading.passages.scoring import Pool, Weights, pool_of
from fansearch.reading.reranking.reordering import Score, reranked
from fansearch.reading.workers.pool import Workers
from fansearch.results import Results
from fansearch.settings import Settings
from fansearch.tokens import count_tokens

T = TypeVar("T")

_PACKING_SECONDS = 0.1  # kept back from the reranker
_WARM_UP = "Sourdoughish 蜂蜜"  # the tokenizer builds more tables for its first word of many tokens
_RERANK_MODULES = ("huggingface_hub", "numpy", "onnx", "onnxruntime", "safetensors", "tokenizers")
_log = logging.getLogger(__name__)


class Chooser:
    """Picks the passages of one document, or of several sources as one pool."""

    def __init__(self, settings: Settings, workers: Workers) -> None:
        self._workers = workers
        self._model = settings.fansearch_rerank_model if settings.fansearch_rerank else None
        if self._model:
            require("rerank", *_RERANK_MODULES, needed_by="FANSEARCH_RERANK")

    async def load(self) -> None:
        """Loads what choosing needs. Call it beside a download, so that nobody waits for it."""
        await anyio.to_thread.run_sync(count_tokens, _WARM_UP, abandon_on_cancel=True)
        if self._model:
            await anyio.to_thread.run_sync(_scorer, self._model, abandon_on_cancel=True)

    async def prepare(self, document: Document, query: str) -> Prepared:
        """One source's passages, ready for `research()`. It depends on no other source."""
        text, aside = document.markdown, document.aside
        return await self._workers.run(len(text) + len(aside), prepare, text, aside, query)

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
        end = time.monotonic() + seconds
        titles = [source.about["title"] for source in sources]
        # The order of named sources is no ranking.
        weights = Weights(rank=0) if any(source.named for source in sources) else Weights()
        passages = [source.passages for source in sources]
        pool = await self._in_thread(pool_of, query, passages, titles, weights)
        pool = await self._reranked(pool, max_tokens, end)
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
        """The text from `start` to `end`; over budget, its best passages or else its beginning."""
        end_time = time.monotonic() + seconds
        text, aside = document.markdown[:end], document.aside if end is None else ""
        if max_tokens is None:
            part = from_offset(text, None, start)
        else:
            part = await self._in_thread(from_offset, text, max_tokens, start)
        if not query or not (part.next_offset or (aside and part.content)):
            return part
        size = len(text) + len(aside)
        prepared = await self._workers.run(size, prepare, text, aside, query, start)
        if not (part.next_offset and max_tokens):
            return await self._in_thread(with_aside, query, prepared, part, max_tokens)
        pool = await self._in_thread(pool_of, query, [prepared], [document.title])
        pool = await self._reranked(pool, max_tokens, end_time)
        return await self._in_thread(best_passages, pool, part, max_tokens)

    async def _reranked(self, pool: Pool, max_tokens: int, end: float) -> Pool:
        """Raises `SettingsError` for a model that cannot be loaded. A late one is left out."""
        if not self._model:
            return pool
        run, end = anyio.to_thread.run_sync, end - _PACKING_SECONDS
        with anyio.move_on_after(end + _PACKING_SECONDS / 2 - time.monotonic()):
            score = await run(_scorer, self._model, abandon_on_cancel=True)
            return await run(reranked, pool, score, max_tokens, end, abandon_on_cancel=True)
        _log.warning("The reranker was not ready by the deadline, so this reply is without it.")
        return pool

    async def _in_thread(self, function: Callable[..., T], *arguments: Any) -> T:
        """Not in a worker process, as each would have to load the tokenizer."""
        return await self._workers.run(0, function, *arguments)


def _scorer(model: str) -> Score:
    from fansearch.reading.reranking.model import load

    return load(model).score
