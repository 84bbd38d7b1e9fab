"""The SQLite file that separate runs on one machine share."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar
from weakref import WeakSet

from anyio import to_thread

from fansearch.store.protocol import FORMAT_VERSION, STATE_SECONDS, Entry

T = TypeVar("T")

MAX_BYTES = 100_000_000
_LOCK_SECONDS = 0.9
_SCHEMA = (
    "CREATE TABLE entries (key TEXT PRIMARY KEY, value BLOB NOT NULL, expires REAL NOT NULL)",
    "CREATE INDEX by_expiry ON entries (expires)",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_CACHED = "(key LIKE 'pages:%' OR key LIKE 'sources:%')"


class SqliteBackend:
    """One connection, used from a thread so that a lock never stalls the loop."""

    def __init__(self, path: str) -> None:
        self._path = Path(path).expanduser().absolute()
        self._connection: sqlite3.Connection | None = None
        self._in_use = threading.Lock()
        _backends.add(self)

    async def get(self, keys: Sequence[str]) -> Sequence[bytes | None]:
        return await self._run(lambda database: _read(database, keys))

    async def put(self, entries: Mapping[str, Entry]) -> None:
        def work(database: sqlite3.Connection) -> None:
            with _transaction(database):
                _write(database, entries)
                _prune(database)

        await self._run(work)

    async def transact(
        self, keys: Sequence[str], change: Callable[[Sequence[bytes | None]], Mapping[str, bytes]]
    ) -> None:
        def work(database: sqlite3.Connection) -> None:
            with _transaction(database):
                changed = change(_read(database, keys))
                _write(database, {key: (data, STATE_SECONDS) for key, data in changed.items()})

        await self._run(work)

    async def clear(self) -> None:
        script = f"DELETE FROM entries WHERE {_CACHED}; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"
        await self._run(lambda database: database.executescript(script))

    async def close(self) -> None:
        if self._connection:
            await self._run(lambda _: self._disconnect())

    async def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        def connected() -> T:
            with self._in_use:
                try:
                    self._connection = self._connection or _connect(self._path)
                    return work(self._connection)
                except (sqlite3.Error, OSError) as error:
                    self._disconnect()  # the file may be replaced before the next try
                    raise OSError(f"{self._path}: {error}") from None

        return await to_thread.run_sync(connected, abandon_on_cancel=True)

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None


_backends: WeakSet[SqliteBackend] = WeakSet()
_forking = ExitStack()


def _disconnect_for_fork() -> None:
    """A child would take its parent's locks on the file for its own, and lose what it writes."""
    for backend in list(_backends):
        _forking.enter_context(backend._in_use)
        backend._disconnect()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_disconnect_for_fork, after_in_parent=_forking.close, after_in_child=_forking.close
    )


def _connect(path: Path) -> sqlite3.Connection:
    if not path.exists():  # closing any handle to an open database would drop its locks
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)  # the cache tells what was searched for
    database = sqlite3.connect(
        path, timeout=_LOCK_SECONDS, isolation_level=None, check_same_thread=False
    )
    try:
        _prepare(database)
    except sqlite3.Error:
        database.close()
        raise
    return database


def _prepare(database: sqlite3.Connection) -> None:
    if _number(database, "PRAGMA user_version") == 0:
        with _transaction(database):
            if not _number(database, "SELECT count(*) FROM sqlite_master"):
                for statement in _SCHEMA:
                    database.execute(statement)
    if (version := _number(database, "PRAGMA user_version")) != FORMAT_VERSION:
        raise sqlite3.DatabaseError(f"it has format {version}, not fansearch's {FORMAT_VERSION}")
    _insist(database, "PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = NORMAL")


def _insist(database: sqlite3.Connection, statement: str) -> None:
    """SQLite does not wait for a lock that a change of journal mode needs."""
    give_up_at = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            database.execute(statement)
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up_at:
                raise
            time.sleep(0.005)


@contextmanager
def _transaction(database: sqlite3.Connection) -> Iterator[None]:
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def _number(database: sqlite3.Connection, statement: str) -> int:
    return int(database.execute(statement).fetchone()[0])


def _read(database: sqlite3.Connection, keys: Sequence[str]) -> list[bytes | None]:
    marks = ",".join("?" * len(keys))
    statement = f"SELECT key, value FROM entries WHERE key IN ({marks}) AND expires > ?"
    found = dict(database.execute(statement, (*keys, time.time())))
    return [found.get(key) for key in keys]


def _write(database: sqlite3.Connection, entries: Mapping[str, Entry]) -> None:
    now = time.time()
    rows = [(key, data, now + seconds) for key, (data, seconds) in entries.items()]
    database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)


def _prune(database: sqlite3.Connection) -> None:
    """Drops what has expired and then, while the file is too full, the oldest answers and ids."""
    expired = "SELECT rowid FROM entries WHERE expires <= ? LIMIT 2000"
    database.execute(f"DELETE FROM entries WHERE rowid IN ({expired})", (time.time(),))
    used = (
        "SELECT (page_count - freelist_count) * page_size"
        " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    )
    for section in "pages", "sources":  # an id has to outlast the answer that it came in
        oldest = f"SELECT rowid FROM entries WHERE key GLOB '{section}:*' ORDER BY rowid LIMIT 20"
        while _number(database, used) > MAX_BYTES:
            if not database.execute(f"DELETE FROM entries WHERE rowid IN ({oldest})").rowcount:
                break
