"""What all instances in a process share: the loop, connections, stores and calls in flight."""

import asyncio
import atexit
import os
import threading
from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress
from typing import TYPE_CHECKING

from cachetools import LRUCache

from fansearch.engine.errors import NotSent
from fansearch.engine.loop import BackgroundLoop
from fansearch.http.sender import Sender, open_sender
from fansearch.store import open_store
from fansearch.store.protocol import Store

if TYPE_CHECKING:
    from fansearch.engine.fetch import Fetch
    from fansearch.settings import Settings

_EXIT_SECONDS = 1.5


class Queue:
    """This process's calls that wait for one provider's next slot. Only the first polls."""

    def __init__(self) -> None:
        self.front = asyncio.Lock()
        self.obstacle: NotSent  # what the first waits for, set before anyone queues
        self.slot_freed = asyncio.Event()
        self.greeting = asyncio.Lock()


class Runtime:
    """Apart from `loop`, touched only from the background loop, so it needs no locks."""

    def __init__(self, loop: BackgroundLoop) -> None:
        self.loop = loop
        self.calls: dict[Hashable, Fetch] = {}
        self.queues: defaultdict[Hashable, Queue] = defaultdict(Queue)
        self.rankings: LRUCache[Hashable, bytes] = LRUCache(512)
        self._stores: dict[str, Store] = {}
        self._senders: dict[Hashable, Sender] = {}

    def store(self, url: str) -> Store:
        if url not in self._stores:
            self._stores[url] = open_store(url)
        return self._stores[url]

    def sender(self, settings: "Settings") -> Sender:
        key = settings.fansearch_sender, settings.fansearch_proxy, settings.fansearch_verify
        if key not in self._senders:
            self._senders[key] = open_sender(*key)
        return self._senders[key]

    async def close(self, calls: "list[Fetch]") -> None:
        """Drops these calls and closes what is idle. All reopens on use."""
        if dropped := [call.drop() for call in calls]:
            await asyncio.wait(dropped)
        for store in list(self._stores.values()):
            await store.close()
        for sender in list(self._senders.values()):
            await sender.close()

    async def shut_down(self) -> None:
        await self.close(list(self.calls.values()))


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
