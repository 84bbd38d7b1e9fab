"""What all instances in a process share: the loop, connections, stores, queues and fetches."""

import asyncio
import atexit
import os
import threading
from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

from fansearch import clock
from fansearch.background import BackgroundLoop
from fansearch.engine.admission import NotSent, ProviderQueue
from fansearch.engine.configured import ConfiguredProvider, store_url
from fansearch.engine.send import is_present
from fansearch.engine.state import DailyUsage, HealthCheck, ProviderState
from fansearch.http.sender import Sender
from fansearch.http.senders import open_sender
from fansearch.results import Outcome
from fansearch.settings import Settings
from fansearch.single_flight import SingleFlight
from fansearch.store import open_store
from fansearch.store.protocol import STALL_SECONDS, Store

Route = tuple[str, str | None, bool | str]  # the sender, the proxy and the certificates

_EXIT_SECONDS = 1.5
_LEAST_STORE_SECONDS = 0.25


class Runtime:
    """Apart from `loop`, touched only from the background loop, so it needs no locks."""

    def __init__(self, loop: BackgroundLoop) -> None:
        self.loop = loop
        self.fetches: SingleFlight[Any] = SingleFlight()
        self.imports: SingleFlight[Any] = SingleFlight()
        self.queues: defaultdict[Hashable, ProviderQueue] = defaultdict(ProviderQueue)
        self.users: WeakValueDictionary[int, Settings] = WeakValueDictionary()  # not closed yet
        self._stores: dict[str, Store] = {}
        self._senders: dict[Route, Sender] = {}

    def store(self, url: str) -> Store:
        if url not in self._stores:
            self._stores[url] = open_store(url)
        return self._stores[url]

    def sender(self, settings: Settings) -> Sender:
        if (key := _route(settings)) not in self._senders:
            self._senders[key] = open_sender(*key)
        return self._senders[key]

    async def responsive_store(self, provider: ConfiguredProvider, time_left: float) -> Store:
        """The provider's store, or memory where finding out that it hangs would cost the search.

        A daily limit, or a rate of one request at a time, is never kept from memory for haste.
        """
        store = self.store(provider.store_url)
        if time_left >= 2 * STALL_SECONDS or provider.daily_limit is not None:
            return store
        if (rate := provider.rate) and rate.requests == 1:
            return store
        reply = store.update(provider.records, lambda *_: None)
        if not reply.done():
            await asyncio.wait([reply], timeout=max(_LEAST_STORE_SECONDS, time_left / 3))
        return store if reply.done() else self.store("memory")

    async def check_health(self, provider: ConfiguredProvider) -> None:
        """Raises `NotSent` unless the provider is what runs at its default address."""
        store, arrived_at = self.store(provider.store_url), clock.now()
        async with self.queues[provider.queue_key].health_check:
            check: HealthCheck = await store.update(
                provider.records, lambda state, _: replace(state.presence)
            )
            if check.is_stale(clock.now()) and not arrived_at <= check.checked_at <= clock.now():
                present = await is_present(self.sender(provider.settings), provider)

                def note(state: ProviderState, _: DailyUsage) -> HealthCheck:
                    state.presence.note(present, clock.now())
                    return replace(state.presence)

                check = await store.update(provider.records, note)
        if not check.present:
            address, setting = provider.api.base_url, provider.api.url_setting.upper()
            stopped = f"It ran at {address} and has stopped. Start it again, or set {setting}."
            raise NotSent(
                Outcome("error", "unreachable", stopped)
                if check.ever_seen
                else Outcome("skipped", "absent", f"It is not running at {address}; see {setting}.")
            )

    async def close_unused(self) -> None:
        """Closes the idle connections that no open instance uses. All reopens on use."""
        for url, store in list(self._stores.items()):
            await store.flush(STALL_SECONDS)
            if url not in map(store_url, self.users.values()):
                await store.close()
        for route, sender in list(self._senders.items()):
            if route not in map(_route, self.users.values()):
                await sender.close()

    async def shut_down(self) -> None:
        await self.fetches.close()
        self.users.clear()
        await self.close_unused()


def _route(settings: Settings) -> Route:
    return settings.fansearch_sender, settings.fansearch_proxy, settings.fansearch_verify


_current: Runtime | None = None
_starting = threading.Lock()
_inherited: list[Runtime | None] = []


def current(*, fast: bool = False) -> Runtime:
    """The process's runtime. `fast` asks for uvloop, if this call is the one to start it."""
    global _current
    if _current is None:
        with _starting:
            _current = _current or Runtime(BackgroundLoop(fast=fast))
    return _current


def started() -> Runtime | None:
    """The runtime, if anything has needed one yet."""
    return _current


def reset() -> None:
    """Forgets all that this process has learnt: breakers, pacing and the cache in memory."""
    global _current
    if old := _current:
        old.loop.block(old.shut_down)
        _current = Runtime(old.loop)


@atexit.register
def _at_exit() -> None:
    if _current:
        with suppress(TimeoutError):
            _current.loop.block(_current.shut_down, _EXIT_SECONDS)


def _after_fork() -> None:
    """The loop's thread is gone. Its sockets and files are the parent's: never close them."""
    global _current, _starting
    _inherited.append(_current)
    _current, _starting = None, threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
