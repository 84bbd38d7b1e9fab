"""Where breakers, pacing, spend and the cache live: memory, a SQLite file, or Redis."""

from fansearch.store.memory import MemoryStore
from fansearch.store.protocol import Store


def default_file_url() -> str:
    from platformdirs import user_cache_path

    return f"sqlite:///{user_cache_path('fansearch', appauthor=False) / 'store.sqlite3'}"


def open_store(url: str) -> Store:
    if url == "memory":
        return MemoryStore()
    from fansearch.store.shared import SharedStore

    if url.startswith("sqlite:///"):
        from fansearch.store.sqlite import SqliteBackend

        return SharedStore(SqliteBackend(url.removeprefix("sqlite:///")))
    from fansearch.store.redis import RedisBackend

    return SharedStore(RedisBackend(url))
