import asyncio
import selectors
import time

import pytest

from fansearch import InternetSearch, SyncInternetSearch, clock
from fansearch.engine import runtime
from fansearch.http.httpx_sender import HttpxSender
from fansearch.http.sender import origin_of

NOON = 20_000.5 * 86_400


@pytest.fixture
def make(stand_ins):
    """Builds a client of the stand-ins. Pacing and the cache are off unless asked for."""
    plain = {"fansearch_pacing": False, "fansearch_cache_seconds": 0}
    return lambda **overrides: SyncInternetSearch(**stand_ins.settings | plain | overrides)


@pytest.fixture
def eventually():
    def wait(condition):
        give_up_at = time.monotonic() + 10
        while not condition():
            assert time.monotonic() < give_up_at, "it never happened"
            time.sleep(0.005)

    return wait


@pytest.fixture
def status_of():
    return lambda search, name: next(it for it in search.providers() if it.name == name)


class VirtualLoop(asyncio.SelectorEventLoop):
    """Its clock jumps to the next timer whenever no real request is under way."""

    def __init__(self):
        selector = selectors.DefaultSelector()
        select, self.elapsed, self.busy = selector.select, 0.0, 0

        def jump(timeout):
            events = select(10 if self.busy and timeout != 0 else 0)
            if not (events or self.busy):
                assert timeout is not None, "nothing is left that could end the wait"
                self.elapsed += timeout
            return events

        selector.select = jump
        super().__init__(selector)

    def time(self):
        return self.elapsed


class World:
    """The stand-ins over real sockets, on a virtual clock, with every default on."""

    def __init__(self, stand_ins, loop):
        self.stand_ins, self.loop = stand_ins, loop
        self.seconds = {}  # that each provider takes: a number, or a function of nothing
        self.clock_error = 0.0
        self._names = {one.url: one.name for one in stand_ins}

    def client(self, providers=None, **overrides):
        settings = self.stand_ins.settings | overrides
        return InternetSearch(**settings, fansearch_providers=providers)

    def sent(self, name):
        return self.stand_ins[name].request_count

    async def timed(self, call):
        started_at = self.loop.time()
        return await call, self.loop.time() - started_at

    async def call(self, function, *args):
        """In place of the background loop, on which the test itself runs."""
        return await function(*args)

    async def send(self, real, sender, request):
        self.loop.busy += 1
        try:
            return await real(sender, request)
        finally:
            self.loop.busy -= 1
            if request.method == "POST" or "?" in request.url:  # not a link that is resolved
                seconds = self.seconds.get(self._names[origin_of(request.url)], 0.01)
                if not asyncio.current_task().cancelling():
                    await asyncio.sleep(seconds() if callable(seconds) else seconds)


@pytest.fixture
def anyio_backend(request):
    virtual = "world" in request.fixturenames
    return "asyncio", {"loop_factory": VirtualLoop} if virtual else {}


@pytest.fixture
async def world(stand_ins):
    made, real = World(stand_ins, asyncio.get_running_loop()), HttpxSender.send
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runtime, "_current", runtime.Runtime(made))
        patch.setattr(clock, "monotonic", made.loop.time)
        patch.setattr(clock, "now", lambda: NOON + made.loop.time() + made.clock_error)
        patch.setattr(HttpxSender, "send", lambda *args: made.send(real, *args))
        yield made
        await runtime.current().shut_down()
