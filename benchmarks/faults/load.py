"""The callers: seeded searches at a steady rate, and what came of each."""

import asyncio
import random
from collections import Counter
from itertools import islice
from math import inf
from time import monotonic
from typing import NamedTuple

from benchmarks.faults import HEALTHY, HEALTHY_SECONDS
from benchmarks.queries import queries
from fansearch import InternetSearch, Results

TIMEOUT_SECONDS = 8  # of each provider, and so of each search
OVERRUN_SECONDS = 0.1

_MODES = {"balanced": 5, "thorough": 4, "fast": 1}
_WITH_DEADLINE, _CANCELLED = 0.4, 0.15
_ROWS = 10
_TIME_TO_ANSWER = HEALTHY_SECONDS + 0.9  # a shorter deadline may rightly lose a healthy provider


class Loss(NamedTuple):
    text: str
    waited: tuple[float, float] | None  # from and until when, if the provider was only late


class Load:
    def __init__(self, client: InternetSearch, seed: int, first_query: int = 0) -> None:
        self._client = client
        self._chance = random.Random(seed)
        self._queries = queries(first_query)
        self.started = self.under_way = 0
        self.counts: Counter[str] = Counter()
        self.statuses: Counter[str] = Counter()
        self.escaped: list[str] = []
        self.lost: list[Loss] = []
        self.overruns: list[tuple[float, float]] = []  # when a search was due, and when it ended
        self.worst_overrun = 0.0

    async def run(self, searches: int, at_once: int, rate: float) -> None:
        slots = asyncio.Semaphore(at_once)
        async with asyncio.TaskGroup() as group:
            for query in islice(self._queries, searches):
                await slots.acquire()
                self.started += 1
                group.create_task(self._caller(query, slots))
                await asyncio.sleep(1 / rate)

    async def _caller(self, query: str, slots: asyncio.Semaphore) -> None:
        [mode] = self._chance.choices(list(_MODES), list(_MODES.values()))
        deadline, cancel_after = self._moment(_WITH_DEADLINE), self._moment(_CANCELLED)
        started_at = monotonic()
        self.under_way += 1
        try:
            async with asyncio.timeout(cancel_after or 3 * TIMEOUT_SECONDS) as caller:
                results = await self._client.search(query, mode=mode, deadline=deadline)
        except (Exception, asyncio.CancelledError) as error:
            if asyncio.current_task().cancelling():  # the whole run is being stopped
                raise
            if cancel_after and caller.expired():
                self.counts["cancelled"] += 1
            else:
                self.escaped.append(f"{query}: {'no return' if caller.expired() else repr(error)}")
        else:
            self._check(results, started_at, had_time=(deadline or inf) >= _TIME_TO_ANSWER)
        finally:
            self.under_way -= 1
            slots.release()
        self._note_end(started_at + min(deadline or inf, cancel_after or inf))

    def _moment(self, share: float) -> float | None:
        """For that share of searches, some time in their life; a fifth are in the first moments."""
        longest = 0.02 if self._chance.random() < 0.2 else TIMEOUT_SECONDS
        seconds = self._chance.uniform(0.001, longest)
        return seconds if self._chance.random() < share else None

    def _note_end(self, due: float) -> None:
        """A caller's cancelling is a deadline too."""
        now = monotonic()
        self.counts["deadlines reached"] += now >= due - OVERRUN_SECONDS  # it may end just before
        self.worst_overrun = max(self.worst_overrun, now - due)
        if now - due > OVERRUN_SECONDS:
            self.overruns.append((due, now))

    def _check(self, results: Results, started_at: float, *, had_time: bool) -> None:
        for name, outcome in results.providers.items():
            self.statuses[outcome.status] += 1
            if outcome.reason == "internal":
                self.escaped.append(f"{results.query}: {name}: {outcome}")
        self.counts["checked for rows"] += had_time
        for name in HEALTHY if had_time else ():
            outcome, is_shown = results.providers[name], any(name in r["sources"] for r in results)
            if not (outcome.count == _ROWS and is_shown and results.answered):
                text = f"{results.query}: {name} gave {outcome.count} rows, {outcome}"
                waited = (started_at, monotonic()) if outcome.status == "late" else None
                self.lost.append(Loss(text, waited))
