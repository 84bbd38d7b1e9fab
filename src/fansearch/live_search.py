"""A search under way, for a caller that starts on its rows before it has ended."""

import asyncio
from typing import Any

from fansearch import phrasings
from fansearch.engine.configured import ConfiguredProvider
from fansearch.engine.request import SearchRequest
from fansearch.engine.search import Engine
from fansearch.ranking.intent import asks_for_papers
from fansearch.results import Results

_SAFE_PLACES = 2  # one web provider's first rows seldom fall far when the others answer


class LiveSearch:
    """Starts at once, on the running loop. `task` gives the final results."""

    def __init__(self, engine: Engine, request: SearchRequest) -> None:
        self.query = request.query.typed
        self.changed: asyncio.Future[None] = asyncio.Future()  # done at the next snapshot
        self.task = asyncio.create_task(phrasings.search(engine, request, self._note))
        self._request = request
        self._so_far = Results()

    def likely_rows(self, wanted: int) -> list[dict[str, Any]]:
        """The rows so far that are likely to stay among the first `wanted`, or next in line."""
        rows = [row for row in self._so_far if "unresolved" not in row]
        deciding = [it for it in self._pending() if not it.grounded]
        if not asks_for_papers(self._request.query):
            deciding = [it for it in deciding if it.web]
        outcomes = self._so_far.providers
        web = {it.name for it in self._request.providers if it.web} if outcomes else set()
        if not deciding and (not self._pending() or any(outcomes[name].count for name in web)):
            return rows
        return [
            row
            for place, row in enumerate(rows[:wanted])
            if len(row["sources"]) > 1 or (place < _SAFE_PLACES and row["source"] in web)
        ]

    @property
    def held_up_by_model(self) -> bool:
        """Whether a grounded model was the last to answer, in a mode that weighs the wait."""
        pending = self._pending()
        only_models = bool(pending) and all(it.grounded for it in pending)
        return only_models and self._request.mode != "thorough"

    def _pending(self) -> list[ConfiguredProvider]:
        outcomes = self._so_far.providers
        asked = (it for it in self._request.providers if it.name in outcomes)
        return [it for it in asked if outcomes[it.name].reason == "pending"]

    def _note(self, results: Results) -> None:
        self._so_far = results
        self.changed.set_result(None)
        self.changed = asyncio.Future()
