"""One way through a search: fan out, report, remember. Runs on the background loop."""

from collections.abc import Callable
from time import monotonic

from fansearch.engine import runtime, sources, telemetry
from fansearch.engine.configured import store_url
from fansearch.engine.enabled import EnabledProviders
from fansearch.engine.fanout import Fanout
from fansearch.engine.request import SearchRequest
from fansearch.engine.results import report
from fansearch.extras import require
from fansearch.results import Results
from fansearch.settings import Settings

_FLUSH_SECONDS = 0.1


class Engine:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.roster = EnabledProviders(settings)
        self.store_url = store_url(settings)
        if settings.fansearch_sender == "aiohttp":
            require("fast", "aiohttp", needed_by="FANSEARCH_SENDER=aiohttp")
        if not self.store_url.startswith(("memory", "sqlite")):
            require("redis", "redis", needed_by="FANSEARCH_STORE")

    @property
    def runtime(self) -> runtime.Runtime:
        return runtime.current(fast=self.settings.fansearch_sender == "aiohttp")

    async def search(
        self, order: SearchRequest, on_progress: Callable[[Results], None] | None = None
    ) -> Results:
        def progress(fanout: Fanout) -> None:
            if on_progress:
                on_progress(self._results(fanout))

        fanout = Fanout(self.runtime, order, on_progress and progress)
        try:
            await fanout.run()
            results = self._results(fanout)
        finally:
            fanout.legs.clear()  # they point back at it, and cycles make collections long
        await self.runtime.store(self.store_url).flush(min(_FLUSH_SECONDS, order.time_left()))
        seconds, with_text = monotonic() - order.started_at, self.settings.fansearch_trace_queries
        telemetry.searched(order.query, results, seconds, with_text=with_text)
        return results

    def _results(self, fanout: Fanout) -> Results:
        results = report(fanout, self.roster.channels)
        sources.remember(self.runtime, self.store_url, results)
        return results

    async def recall(self, row_id: str) -> dict[str, str] | None:
        return await sources.recall(self.runtime, self.store_url, row_id)

    async def close(self) -> None:
        """Drops this instance's requests that no search waits for any more."""
        calls = self.runtime.calls.values()
        late = [it for it in calls if it.channel.settings is self.settings and not it.listeners]
        await self.runtime.close(late)
