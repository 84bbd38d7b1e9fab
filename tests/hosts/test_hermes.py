"""Through Hermes's own tools and plugin loader, with the manual's config."""

import asyncio
import json
from importlib import import_module

import pytest


@pytest.fixture
def home(example, monkeypatch, tmp_path):
    home = tmp_path / "hermes"
    home.mkdir()
    blocklist = "security:\n  website_blocklist:\n    enabled: true\n    domains: [blocked.test]\n"
    (home / "config.yaml").write_text(example("Hermes") + blocklist)
    monkeypatch.setenv("HERMES_HOME", str(home))
    monkeypatch.setenv("HERMES_ALLOW_PRIVATE_URLS", "true")
    return home


@pytest.fixture
def web(home):
    return import_module("tools.web_tools")  # late, because importing it reads the config


def search(web, query="honey bees", limit=3):
    return json.loads(web.web_search_tool(query, limit))


def test_search(web):
    reply = search(web)
    assert reply["success"]
    assert [row["position"] for row in reply["data"]["web"]] == [1, 2, 3]
    assert all(row["title"] and row["url"] and row["description"] for row in reply["data"]["web"])


def test_a_partial_failure_gets_through(web, stand_ins):
    stand_ins["serper"].fault = "bad_key"
    assert "No answer from serper" in search(web)["notice"]


def test_outage(web, outage):
    reply = search(web)
    assert not reply["success"]
    assert reply["error"].startswith("SEARCH UNAVAILABLE")


def test_keys_come_from_hermes_and_not_from_the_working_folder(web, home, stand_ins, monkeypatch):
    monkeypatch.delenv("SERPER_API_KEY")
    (home / ".env").write_text("SERPER_API_KEY=kept-by-hermes\n")
    (home.parent / ".env").write_text("FANSEARCH_PROVIDERS=wikipedia\n")
    search(web)
    assert stand_ins["serper"].requests[0].headers["x-api-key"] == "kept-by-hermes"


def test_extract_gives_one_entry_each_in_order(web, site, make_pdf):
    urls = [
        site.add("/a.pdf", make_pdf("Bees see polarised light."), "application/pdf"),
        site.add("/gone", status=404),
        site.add("/page", "<title>Dance</title><p>Bees dance to give directions.</p>"),
    ]
    paper, gone, page = json.loads(asyncio.run(web.web_extract_tool(urls, "markdown")))["results"]
    assert "Bees see polarised light." in paper["content"]
    assert "404" in gone["error"]
    assert (page["url"], page["title"]) == (urls[2], "Dance")
    assert "Bees dance" in page["content"]


def test_the_blocklist_holds(web):
    search(web)  # loads the plugin
    provider = import_module("agent.web_search_registry").get_provider("fansearch")
    [entry] = asyncio.run(provider.extract(["http://blocked.test/"]))
    assert "policy" in entry["error"]
