"""What the engine asks of a store, and what a shared store asks of its database."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypeVar

T = TypeVar("T")

FORMAT_VERSION = 1
STALL_SECONDS = 1.0  # a shared store that takes longer is unusable
STATE_SECONDS = 30 * 86_400  # state that nobody has touched for this long is forgotten

Section = Literal["pages", "sources"]  # cached answers; the URLs behind row ids
Entry = tuple[bytes, float]  # a value, and the seconds it lives


class StoreUnavailable(Exception):
    """The shared store cannot be used, and memory is no substitute for this step."""


class Store(Protocol):
    """Calls take effect in the order they are made, whether or not they are awaited."""

    def update(
        self, records: Mapping[str, type], step: Callable[..., T], *, must_share: bool = False
    ) -> asyncio.Future[T]:
        """Atomically runs `step`, which edits the records (dataclasses, by key) it is passed.

        `step` may run more than once and on another thread, so it must do nothing else.
        """

    async def load(self, section: Section, key: str, kind: type[T]) -> T | None: ...

    def save(self, section: Section, values: Mapping[str, Any], seconds: float) -> None: ...

    async def flush(self, seconds: float) -> None:
        """Waits, no longer than this, until other processes can see what was written."""

    async def clear(self) -> None:
        """Empties the cache. Breakers, pacing and spend stay."""

    async def close(self) -> None: ...


class Backend(Protocol):
    """A database of bytes that expire. Any method may raise or hang."""

    async def get(self, keys: Sequence[str]) -> Sequence[bytes | None]: ...

    async def put(self, entries: Mapping[str, Entry]) -> None: ...

    async def transact(
        self, keys: Sequence[str], change: Callable[[Sequence[bytes | None]], Mapping[str, bytes]]
    ) -> None:
        """Atomically reads the keys and writes what `change` makes of them."""

    async def clear(self) -> None: ...

    async def close(self) -> None: ...
