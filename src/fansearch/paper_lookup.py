"""Asks the enabled paper indexes about one paper, by an ordinary search for its identifier."""

import asyncio
from functools import partial
from typing import Any

from fansearch.engine.request import make_request
from fansearch.engine.search import Engine
from fansearch.errors import SearchUnavailable
from fansearch.options import Options
from fansearch.query.identifiers import Identifier, is_about
from fansearch.query.parse import MAX_QUERY_LENGTH
from fansearch.results import Results
from fansearch.single_flight import SingleFlight

_SECONDS = 4.0
_GATHERING_SECONDS = 0.01
_BATCH = 20


class PaperLookup:
    """DOIs that are wanted at the same moment share a search, as the indexes are paced."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._indexes = [name for name, provider in engine.providers.items() if provider.papers]
        self._flights: SingleFlight[Results] = SingleFlight()
        self._gathering: dict[bool, set[str]] = {}  # the DOIs of the next search, by `fresh`

    async def __call__(self, paper: Identifier, fresh: bool) -> dict[str, Any]:
        """Its row, with the whole abstract; empty if none has it. Raises `SearchUnavailable`."""
        if not self._indexes:
            return {}
        can_share = paper.scheme == "doi" and "," not in paper.value  # a comma rules out indexes
        batch = self._batch_for(str(paper), fresh) if can_share else {str(paper)}
        results = await self._flights.run(id(batch), partial(self._search, batch, fresh))
        if results.searched and not results.answered:
            raise SearchUnavailable(results.failures)
        for row in results:
            if is_about(row, paper):
                return row | {"snippet": max(results.texts.get(row["id"], ()), key=len, default="")}
        return {}

    def _batch_for(self, doi: str, fresh: bool) -> set[str]:
        batch = self._gathering.get(fresh)
        if not batch or len(batch) == _BATCH or len(" ".join([*batch, doi])) > MAX_QUERY_LENGTH:
            batch = self._gathering[fresh] = set()
        batch.add(doi)
        return batch

    async def _search(self, batch: set[str], fresh: bool) -> Results:
        try:
            await asyncio.sleep(_GATHERING_SECONDS)
        finally:
            if self._gathering.get(fresh) is batch:
                del self._gathering[fresh]
        options = Options(
            providers=self._indexes,
            vertical="scholar",
            mode="thorough",
            deadline=_SECONDS,
            fresh=fresh,
        )
        query, rows = " ".join(sorted(batch)), max(len(batch), 10)
        request = make_request(self._engine.providers, query, rows, None, options)
        return await self._engine.search(request)
