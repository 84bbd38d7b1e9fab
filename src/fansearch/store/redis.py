"""Redis or Valkey (extra `redis`), which many machines share."""

import asyncio
import random
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from redis.asyncio import Redis
from redis.exceptions import WatchError

from fansearch.store.protocol import FORMAT_VERSION, STATE_SECONDS, Entry

PREFIX = f"fansearch:{FORMAT_VERSION}:"
MAX_ENTRIES = 1_000_000
_INDEX = f"{PREFIX}shelved"  # the cache's keys by time of writing, to bound and clear them


class RedisBackend:
    """Transactions are optimistic: one that another process overtook is run again."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._client: Any = None

    @property
    def _redis(self) -> Any:
        self._client = self._client or Redis.from_url(self._url, socket_timeout=5)
        return self._client

    async def get(self, keys: Sequence[str]) -> Sequence[bytes | None]:
        return list(await self._redis.mget([PREFIX + key for key in keys]))

    async def put(self, entries: Mapping[str, Entry]) -> None:
        async with self._redis.pipeline(transaction=False) as pipe:
            for key, (data, seconds) in entries.items():
                pipe.set(PREFIX + key, data, px=max(1, int(seconds * 1000)))
            pipe.zadd(_INDEX, {PREFIX + key: time.time() for key in entries})
            pipe.expire(_INDEX, STATE_SECONDS)
            pipe.zcard(_INDEX)
            *_, count = await pipe.execute()
        if count > MAX_ENTRIES:
            await self._drop_oldest(count - MAX_ENTRIES)

    async def transact(
        self, keys: Sequence[str], change: Callable[[Sequence[bytes | None]], Mapping[str, bytes]]
    ) -> None:
        names = [PREFIX + key for key in keys]
        async with self._redis.pipeline() as pipe:
            while True:
                try:
                    await pipe.watch(*names)
                    changed = change(await pipe.mget(names))
                    pipe.multi()
                    for key, data in changed.items():
                        pipe.set(PREFIX + key, data, ex=STATE_SECONDS)
                    await pipe.execute()
                    return
                except WatchError:  # another process wrote first
                    await asyncio.sleep(random.uniform(0, 0.005))

    async def clear(self) -> None:
        while await self._drop_oldest(1000):
            pass

    async def _drop_oldest(self, count: int) -> bool:
        if oldest := await self._redis.zpopmin(_INDEX, count):
            await self._redis.unlink(*(key for key, _ in oldest))
        return bool(oldest)

    async def close(self) -> None:
        if self._client:
            await self._client.connection_pool.disconnect(inuse_connections=False)
