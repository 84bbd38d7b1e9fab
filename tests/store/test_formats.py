"""What a release stored opens whole."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from fansearch import SyncInternetSearch

SETTINGS = {  # as when the store was written; the addresses are part of its keys
    "fansearch_store": "sqlite:///store.db",
    "fansearch_providers": "serper,searxng,serply",
    "serper_api_key": "a-key",
    "serply_api_key": "a-key",
    "serper_api_url": "http://127.0.0.1:1",
    "searxng_instance_url": "http://127.0.0.1:2",
    "serply_api_url": "http://127.0.0.1:3",
    "research_user_agent": "tests",
}


def test_format_1(monkeypatch):
    with closing(sqlite3.connect("store.db")) as database:
        database.executescript(Path(__file__).with_name("format_1.sql").read_text())
    monkeypatch.setattr(time, "time", lambda: 1728043200.0 + 60)
    monkeypatch.setattr("fansearch.engine.runtime.Runtime.sender", lambda *_: None)  # sends nothing

    with SyncInternetSearch(**SETTINGS) as search:
        engine = search._client._engine
        recalled = engine.runtime.loop.block(lambda: engine.recall("2d45474b2f"))
        results = search.search("honey bees")
        usage = {it.name: it.requests_today for it in search.providers() if it.on}

    assert recalled == dict.fromkeys(("url", "pdf_url"), "https://example.org/bees.pdf")
    assert [(row["id"], row["snippet"]) for row in results] == [("2d45474b2f", "Bees dance.")]
    assert {name: (it.status, it.reason, it.cached) for name, it in results.providers.items()} == {
        "serper": ("ok", None, True),
        "searxng": ("circuit_open", "breaker", False),
        "serply": ("error", "bad_key", False),
    }
    assert usage == {"serper": 1, "searxng": 1, "serply": 1}
