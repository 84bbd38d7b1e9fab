"""The manual's table and plugin example. Run as a script, this prints the table."""

import re
from pathlib import Path
from typing import get_args

import pytest

from fansearch import SyncInternetSearch
from fansearch.providers.registry import BUILT_IN, plugins
from fansearch.query.model import Filter
from fansearch.testing import Reply, StandIns, reset

DOCS = Path(__file__).resolve().parents[2] / "docs"


def support_table():
    features = ["news", "scholar", *get_args(Filter)]
    rows = [["Provider", "Supports"], ["---", "---"]]
    for name, provider in BUILT_IN.items():
        has = provider.verticals | provider.filters
        rows.append([f"`{name}`", ", ".join(it for it in features if it in has)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def test_the_support_table_is_current():
    assert f"\n\n{support_table()}\n\n" in (DOCS / "filters.md").read_text(encoding="utf-8")


@pytest.fixture
def installed_plugins(tmp_path, monkeypatch):
    """The manual's example as an installed package, beside three broken entry points."""
    page = (DOCS / "providers.md").read_text(encoding="utf-8")
    (tmp_path / "fansearch_handbook.py").write_text(re.findall(r"(?s)```python\n(.*?)```", page)[0])
    info = tmp_path / "fansearch_handbook-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: fansearch-handbook\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[fansearch.providers]\nabsent = no_such_module:X\nwrong = json:loads\n"
        "taken = fansearch.providers.serper:Serper\nhandbook = fansearch_handbook:Handbook\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    plugins.cache_clear()
    yield
    plugins.cache_clear()
    reset()


def test_broken_plugins_are_logged_and_left_out(installed_plugins, caplog):
    assert list(plugins()) == ["handbook"]
    assert len(caplog.records) == 3


def test_the_example_plugin_searches(installed_plugins):
    pages = [{"url": "https://example.org/leave", "title": "Leave", "date": "Mar 4, 2025"}, {}]
    with StandIns() as stand_ins:
        server = stand_ins["serply"]  # any stand-in whose route ends in /search will do
        server.script(Reply.json({"pages": pages}))
        settings = {"handbook_api_url": f"{server.url}/v1", "handbook_api_key": "secret"}
        with SyncInternetSearch(fansearch_providers="handbook", **settings) as search:
            [row] = search.search("leave", language="de")
        assert server.requests[0].params == {"q": "leave", "limit": "10", "lang": "de"}
    assert (row["source"], row["published"]) == ("handbook", "2025-03-04")


if __name__ == "__main__":
    print(support_table())
