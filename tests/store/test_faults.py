import os
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from fansearch import SyncInternetSearch
from fansearch.store import redis, shared, sqlite
from fansearch.testing import reset


@pytest.fixture
def make(stand_ins):
    return lambda url, **more: SyncInternetSearch(
        **stand_ins.settings, fansearch_store=url, fansearch_providers="serper,searxng", **more
    )


@pytest.fixture(params=["corrupt", "locked", "newer", "foreign", "no folder", "down", "silent"])
def broken_url(request, tmp_path, dead_url, monkeypatch):
    monkeypatch.setattr(shared, "STALL_SECONDS", 0.2)
    monkeypatch.setattr(sqlite, "_LOCK_SECONDS", 0.05)
    path = tmp_path / "store.db"
    statement = {
        "locked": "BEGIN EXCLUSIVE",
        "newer": "PRAGMA user_version = 2",
        "foreign": "CREATE TABLE accounts (name)",
    }.get(request.param)
    if statement:
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            database.execute(statement)
            yield f"sqlite:///{path}"
    elif request.param == "down":
        yield dead_url.replace("http", "redis")
    elif request.param == "silent":
        with socket.create_server(("127.0.0.1", 0)) as listener:
            yield f"redis://127.0.0.1:{listener.getsockname()[1]}"
    else:
        path.write_bytes(b"not a database" * 100)
        yield f"sqlite:///{path}" + "/below" * (request.param == "no folder")


def test_a_broken_store_warns_once_and_memory_takes_over(make, broken_url, caplog):
    search = make(broken_url, fansearch_daily_limits="serper=50")

    first, second = search.search("bees"), search.search("bees")

    assert (first.answered, second.providers["searxng"].cached) == (True, True)
    serper = second.providers["serper"]
    assert (serper.status, serper.reason) == ("skipped", "uncounted")
    assert not search.search("bees", providers="serper").answered
    assert [record.levelname for record in caplog.records] == ["WARNING"]


def test_a_store_that_comes_back_is_used_again(make, tmp_path, monkeypatch):
    monkeypatch.setattr(shared, "RECHECK_SECONDS", 0)
    path = tmp_path / "store.db"
    path.write_bytes(b"not a database" * 100)
    search = make(f"sqlite:///{path}", fansearch_daily_limits="serper=50")
    assert search.search("bees").providers["serper"].status == "skipped"

    path.unlink()

    statuses = (search.search(f"ants {n}").providers["serper"].status for n in range(200))
    assert "ok" in statuses


def test_a_damaged_entry_is_a_miss(make, tmp_path):
    search = make(f"sqlite:///{tmp_path}/store.db")
    search.search("bees")
    with closing(sqlite3.connect(tmp_path / "store.db")) as database, database:
        database.execute("UPDATE entries SET value = x'7b22'")

    assert [(it.status, it.cached) for it in search.search("bees").providers.values()] == [
        ("ok", False)
    ] * 2


def test_a_process_killed_in_mid_probe_leaves_nothing_stuck(make, stand_ins, store_url):
    stand_ins["serper"].script("garbage", "hang")
    search = make(store_url, fansearch_breaker_threshold=1, fansearch_breaker_recovery_seconds=0.01)
    search.search("bees")
    env = stand_ins.env | {"FANSEARCH_STORE": store_url, "RESEARCH_SEARCH_TIMEOUT_SECONDS": "1"}
    command = [sys.executable, "-m", "fansearch", "ants", "--providers", "serper"]
    with subprocess.Popen(command, env=os.environ | env) as prober:
        while not stand_ins["serper"].in_flight:
            assert prober.poll() is None
            time.sleep(0.005)
        prober.kill()

    assert search.search("wasps").providers["serper"].status == "circuit_open"
    time.sleep(2)  # the probe's timeout, and a margin
    assert search.search("wasps").providers["serper"].status == "ok"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_the_file_is_private_and_has_a_format_version(make, tmp_path):
    make(f"sqlite:///{tmp_path}/new/store.db").search("bees")

    assert {path.stat().st_mode & 0o777 for path in (tmp_path / "new").iterdir()} == {0o600}
    with closing(sqlite3.connect(tmp_path / "new/store.db")) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)


def test_nothing_of_geminis_reply_is_stored(stand_ins, tmp_path):
    stand_ins["google_grounded"].rows = [
        {"title": "T", "url": "https://example.org/only-gemini", "snippet": "Words of a model."}
    ]
    settings = stand_ins.settings | {"fansearch_store": f"sqlite:///{tmp_path}/store.db"}
    with SyncInternetSearch(**settings) as search:
        assert search.search("words", providers="google_grounded")

    stored = (tmp_path / "store.db").read_bytes()
    assert b"google_grounded" in stored
    assert b"only-gemini" not in stored
    assert b"Words of" not in stored


def test_a_full_store_drops_old_answers_and_keeps_spend(make, store_url, monkeypatch):
    monkeypatch.setattr(sqlite, "MAX_BYTES", 200_000)
    monkeypatch.setattr(redis, "MAX_ENTRIES", 100)
    search = make(store_url, fansearch_pacing=False)
    for number in range(30):
        search.search(f"bees {number}")
    reset()

    assert search.search("bees 29").providers["serper"].cached
    assert not search.search("bees 0").providers["serper"].cached
    search.clear_cache()
    assert {it.name: it.requests_today for it in search.providers()}["serper"] == 31


def test_a_store_that_only_half_works_warns_once(make, monkeypatch, caplog):
    async def refuse(*_):
        raise OSError("no transactions")

    monkeypatch.setattr(shared, "RECHECK_SECONDS", 0)
    monkeypatch.setattr(sqlite.SqliteBackend, "transact", refuse)
    search = make("sqlite:///store.db")

    assert all(search.search(f"bees {n}").answered for n in range(5))
    assert [record.levelname for record in caplog.records] == ["WARNING"]


def test_a_locked_store_does_not_use_up_a_short_deadline(make, stand_ins):
    with closing(sqlite3.connect("store.db", isolation_level=None)) as database:
        database.execute("BEGIN EXCLUSIVE")
        search = make("sqlite:///store.db", fansearch_daily_limits="serper=50")

        assert search.search("bees", deadline=0.8).providers["searxng"].status == "ok"
        assert stand_ins["serper"].requests == []
