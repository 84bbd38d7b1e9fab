"""One provider's stand-in: what it has been told to do, and what it has received."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence

from fansearch.testing import generated
from fansearch.testing.connection import Connection
from fansearch.testing.faults import Fault, checked, inflict
from fansearch.testing.formats.base import Format
from fansearch.testing.messages import Item, Received, Reply, Search

Delay = float | Callable[[Received], float]
Faults = Fault | Callable[[Received], Fault | None] | None
Source = Callable[[str, Search], Sequence[Item]]  # a provider's name and a search, to all its rows

_USUAL_COUNT = 10
_OTHER_TOPIC = "discount mattress clearance"


class StandIn:
    """A fake server for one provider. Set `rows`, `index`, `delay` or `fault` to steer it."""

    def __init__(self, wire: Format, source: Source, delay: Delay, keep: int | None) -> None:
        self.name = wire.name
        self.url = wire.origin
        self.delay = delay
        self.rows: Sequence[Item] | None = None
        self.index: Sequence[Item] | None = None  # searched, whereas `rows` answer any query
        self.requests: list[Received] = []
        self.other_requests: list[Received] = []  # not searches, so never delayed or failed
        self.request_count = 0
        self.in_flight = 0
        self.peak_concurrency = 0
        self._wire = wire
        self._source = source
        self._keep = keep
        self._fault: Faults = None
        self._script: deque[Fault | Reply | None] = deque()

    def __repr__(self) -> str:
        return f"<StandIn {self.name} at {self.url}>"

    @property
    def fault(self) -> Faults:
        """How it fails every search, or a function that decides for each request."""
        return self._fault

    @fault.setter
    def fault(self, fault: Faults) -> None:
        if not callable(fault):
            checked(fault)
        self._fault = fault

    def script(self, *steps: Fault | Reply | None) -> None:
        """Answers the next searches with these, one each. None is a normal reply."""
        for step in steps:
            if not isinstance(step, Reply):
                checked(step)
        self._script.extend(steps)

    def clear(self) -> None:
        """Forgets the requests so far."""
        self.requests.clear()
        self.other_requests.clear()
        self.request_count, self.peak_concurrency = 0, self.in_flight

    async def handle(self, request: Received, connection: Connection) -> None:
        """Notes one request, and answers it."""
        try:
            search = self._wire.read(request)
        except (ValueError, LookupError, TypeError) as error:
            self._note(request, self.other_requests)
            connection.send(self._wire.error(400, f"Bad request: {error!r}"))
            return
        if search is None:
            self._note(request, self.other_requests)
            connection.send(self._wire.other(request))
            return

        request.query = search.text
        self._note(request, self.requests)
        self.request_count += 1
        self.in_flight += 1
        self.peak_concurrency = max(self.peak_concurrency, self.in_flight)
        try:
            reply = await self._answer(request, search, connection)
        finally:
            self.in_flight -= 1  # before sending, or a client with its reply could still see it
        if reply:
            connection.send(reply)

    async def _answer(
        self, request: Received, search: Search, connection: Connection
    ) -> Reply | None:
        clock = asyncio.get_running_loop().time
        delay = self.delay(request) if callable(self.delay) else self.delay
        due = clock() + delay
        step = self._next_step(request)
        if isinstance(step, Reply):
            reply, fault = step, None
        else:
            reply, fault = self._reply(request, search, step), step
        if delay > 0:
            await asyncio.sleep(due - clock())
        return await inflict(fault, reply, connection)

    def _next_step(self, request: Received) -> Fault | Reply | None:
        if self._script:
            return self._script.popleft()
        fault = self._fault(request) if callable(self._fault) else self._fault
        checked(fault)
        return fault

    def _reply(self, request: Received, search: Search, fault: Fault | None) -> Reply:
        if refusal := self._wire.refusal(request, fault):
            return refusal
        count = _USUAL_COUNT if search.count is None else search.count
        rows: Sequence[Item]
        if fault == "empty":
            rows = []
        elif fault == "off_topic":
            rows = generated.rows(self.name, Search(_OTHER_TOPIC, search.collection))
        elif self.index is not None:
            rows = [row for row in self.index if self._wire.matches(request, row)]
        elif self.rows is None:
            rows = self._source(self.name, self._wire.plain(search))
        else:
            rows = self.rows
            count = len(rows) if search.count is None else count
        rows = self._wire.admitted(request, rows)
        page = rows[search.start : search.start + count]
        return self._wire.reply(request, search, page, len(rows))

    def _note(self, request: Received, log: list[Received]) -> None:
        log.append(request)
        if self._keep is not None and len(log) > self._keep:
            del log[0]
