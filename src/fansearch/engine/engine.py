"""One way through a search: fan out, report, remember. Runs on the background loop."""

import asyncio
from collections.abc import Callable
from time import monotonic

from fansearch.engine import runtime, sources, telemetry
from fansearch.engine.channel import store_url
from fansearch.engine.fanout import Fanout
from fansearch.engine.order import Order
from fansearch.engine.report import report
from fansearch.engine.roster import Roster
from fansearch.extras import require
from fansearch.results import Results
from fansearch.settings import Settings

_FLUSH_SECONDS = 0.1


class Engine:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.roster = Roster(settings)
        self.store_url = store_url(settings)
        if settings.fansearch_sender == "aiohttp":
            require("fast", "aiohttp", needed_by="FANSEARCH_SENDER=aiohttp")
        if not self.store_url.startswith(("memory", "sqlite")):
            require("redis", "redis", needed_by="FANSEARCH_STORE")

    @property
    def runtime(self) -> runtime.Runtime:
        return runtime.current(fast=self.settings.fansearch_sender == "aiohttp")

    async def search(
        self, order: Order, on_progress: Callable[[Results], None] | None = None
    ) -> Results:
        def progress(fanout: Fanout) -> None:
            if on_progress:
                on_progress(self._results(fanout))

        fanout = Fanout(self.runtime, order, on_progress and progress)
        await fanout.run()
        results = self._results(fanout)
        fanout.legs.clear()  # they point back at it, which would keep every hit until a collection
        await self.runtime.store(self.store_url).flush(min(_FLUSH_SECONDS, order.time_left()))
        seconds, with_text = monotonic() - order.started_at, self.settings.fansearch_trace_queries
        telemetry.searched(order.query, results, seconds, with_text=with_text)
        return results

    def _results(self, fanout: Fanout) -> Results:
        results = report(fanout, self.roster.channels)
        sources.remember(self.runtime, self.store_url, results)
        return results

    async def stream(self, order: Order) -> "Stream":
        return Stream(self, order)

    async def recall(self, row_id: str) -> dict[str, str] | None:
        return await sources.recall(self.runtime, self.store_url, row_id)

    async def close(self) -> None:
        """Drops this instance's requests that no search waits for any more."""
        calls = self.runtime.calls.values()
        late = [it for it in calls if it.channel.settings is self.settings and not it.listeners]
        await self.runtime.close(late)


class Stream:
    """A search that runs at its own pace, however slowly its snapshots are taken."""

    def __init__(self, engine: Engine, order: Order) -> None:
        self._loop = asyncio.get_running_loop()
        self._snapshots: asyncio.Queue[Results | None] = asyncio.Queue()
        self._search = asyncio.create_task(engine.search(order, self._snapshots.put_nowait))
        self._search.add_done_callback(lambda _: self._snapshots.put_nowait(None))
        self.exhausted = False

    async def next(self) -> Results:
        if (snapshot := await self._snapshots.get()) is not None:
            return snapshot
        self.exhausted = True
        return self._search.result()

    def cancel(self) -> None:
        """From any thread."""
        self._loop.call_soon_threadsafe(self._search.cancel)
