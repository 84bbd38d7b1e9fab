"""Reading a search's top sources at once, with the next ones in place of any that fail."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from anyio import current_time

from fansearch.hit import Row
from fansearch.reading.document import Unreadable

if TYPE_CHECKING:
    from fansearch.live_search import LiveSearch

T = TypeVar("T")

_HEDGE_SECONDS = 3.0  # then the next row is read too, though the slow one may still finish first
_QUICK_SECONDS = 0.2


def sources_wanted(max_tokens: int) -> int:
    """Enough to choose among, and more for a large budget."""
    return min(max(5, max_tokens // 1500), 10)


@dataclass(slots=True)
class _Read(Generic[T]):
    """One row's read, under way or ended."""

    row: Row
    task: asyncio.Task[T]
    started_at: float
    seconds: float = inf

    @property
    def failed(self) -> bool:
        return self.task.done() and self.task.exception() is not None


class TopSources(Generic[T]):
    """The reads of one call. Each row is read once, however its place changes."""

    def __init__(
        self, read: Callable[[Row], Coroutine[Any, Any, T]], wanted: int, end: float
    ) -> None:
        self._read = read
        self._wanted = wanted
        self._end = end
        self._hedge = min(_HEDGE_SECONDS, (end - current_time()) / 3)
        self._reads: dict[tuple[str, str | None], _Read[T]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for read in self._reads.values():
            if not read.task.cancel():
                read.task.exception()  # or asyncio logs the failure of a row that fell behind

    async def read_ahead(self, search: "LiveSearch") -> None:
        """Starts on the likely rows, until the search ends."""
        while not search.task.done():
            rows = search.likely_rows(self._wanted)
            if len(self._reads) >= 2 * self._wanted:  # they were not so likely after all
                rows = self._begun(rows)
            await self._wait(self._leading(rows), search.task, search.changed)

    def in_hand_first(self, rows: Sequence[Row], is_useful: Callable[[T], bool]) -> list[Row]:
        """Puts the rows that were read first, where one is useful and a new read would be slow."""
        done = [read for read in self._reads.values() if self._is_read(read.row)]
        useful = [read.row for read in done if is_useful(read.task.result())]
        if not useful or all(read.seconds <= _QUICK_SECONDS for read in done):
            return list(rows)
        ids = {row["id"] for row in rows}
        first = [*filter(self._is_read, rows), *(row for row in useful if row["id"] not in ids)]
        return first + [row for row in rows if row not in first]

    async def finish(self, rows: Sequence[Row]) -> list[tuple[Row, T | Unreadable]]:
        """What became of each of the final rows that was needed, in order."""
        while current_time() < self._end:
            leading = self._leading(rows)
            running = any(not self._reads[_key(row)].task.done() for row in leading)
            if not running or sum(map(self._is_read, leading)) == self._wanted:
                break
            await self._wait(leading)
        outcomes, good = [], 0
        for place, row in enumerate(rows):
            if good < self._wanted and (place < self._wanted or _key(row) in self._reads):
                outcomes.append((row, self._outcome(row)))
                good += self._is_read(row)
        return outcomes

    def _leading(self, rows: Sequence[Row]) -> list[Row]:
        """The rows down to the last one wanted, past any that failed or lag. Starts their reads."""
        now, counted = current_time(), 0
        for place, row in enumerate(rows, 1):
            read = self._reads.get(_key(row)) or self._start(row, now)
            counted += not read.failed if read.task.done() else now < read.started_at + self._hedge
            if counted == self._wanted:
                return list(rows[:place])
        return list(rows)

    def _start(self, row: Row, now: float) -> _Read[T]:
        read = self._reads[_key(row)] = _Read(row, asyncio.create_task(self._read(row)), now)
        read.task.add_done_callback(lambda _: setattr(read, "seconds", current_time() - now))
        return read

    async def _wait(self, rows: Sequence[Row], *others: asyncio.Future[Any]) -> None:
        """Until a read ends or begins to lag, or one of the others is done."""
        now = current_time()
        running = [it for row in rows if not (it := self._reads[_key(row)]).task.done()]
        moments = [self._end, *(it.started_at + self._hedge for it in running)]
        timeout = min((moment - now for moment in moments if moment > now), default=0.001)
        awaited = [*others, *(it.task for it in running)]
        await asyncio.wait(awaited, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)

    def _begun(self, rows: Sequence[Row]) -> list[Row]:
        return [row for row in rows if _key(row) in self._reads]

    def _is_read(self, row: Row) -> bool:
        read = self._reads.get(_key(row))
        return read is not None and read.task.done() and not read.failed

    def _outcome(self, row: Row) -> T | Unreadable:
        read = self._reads.get(_key(row))
        if read is None or not read.task.done():
            return Unreadable("timeout", "The source was not read in the time there was.")
        try:
            return read.task.result()
        except Unreadable as failure:
            return failure


def _key(row: Row) -> tuple[str, str | None]:
    """A row that gains a PDF is worth reading again."""
    return row["id"], row.get("pdf_url")
