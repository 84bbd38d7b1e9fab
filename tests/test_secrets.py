"""With a marked secret in every setting and providers that echo them, none gets out."""

import json
import logging
from dataclasses import asdict

import pytest
from click.testing import CliRunner

from fansearch import SearchUnavailable, Settings, SyncInternetSearch
from fansearch.cli import cli
from fansearch.providers.registry import BUILT_IN
from fansearch.redaction import Redactor
from fansearch.testing import Reply

MARK = "S3CRET"


@pytest.fixture
def marked(stand_ins, tmp_path, dead_url):
    keys = {
        name: f"{MARK}-{name}/+="
        for name in Settings.model_fields
        if name.endswith(("_key", "_token"))
    }
    login = f"//me:{MARK}-password@"
    return (
        stand_ins.settings
        | keys
        | {
            "searxng_instance_url": stand_ins["searxng"].url.replace("//", login),
            "fansearch_proxy": dead_url.replace("//", login),
            "browser_control_url": f"{dead_url}/?token={MARK}-browser",
            "fansearch_providers": ",".join(BUILT_IN),
            "fansearch_store": f"sqlite:///{tmp_path}/store.db",
            "fansearch_pacing": "false",
        }
    )


def echo_in_errors(one, secret):
    one.fault = "echo_key"


def echo_in_rows(one, secret):
    one.rows = [
        {"title": f"Bees {secret}", "url": f"https://example.org/?k={secret}", "snippet": secret}
    ]


def echo_in_headers(one, secret):
    one.script(*[Reply(400, json.dumps({"error": secret}).encode(), {"X-Echo": secret})] * 9)


@pytest.mark.parametrize("sender", ["httpx", "aiohttp"])
@pytest.mark.parametrize("echo", [echo_in_errors, echo_in_rows, echo_in_headers])
def test_no_secret_gets_out(marked, stand_ins, tmp_path, caplog, sender, echo):
    caplog.set_level(logging.DEBUG)
    marked["fansearch_sender"] = sender
    for one in stand_ins:
        provider = BUILT_IN[one.name](Settings(**marked))
        echo(one, provider.key or (f"{MARK}-password" if one.name == "searxng" else "bees"))

    with SyncInternetSearch(**marked) as search:
        results = search.search("bees", 100, mode="thorough")
        seen = [results.to_dict(), results.to_markdown(), SearchUnavailable(results.failures)]
        seen += [search.settings, search.settings.model_dump(), *map(asdict, search.providers())]
    env = {name.upper(): value for name, value in marked.items()}
    seen += [
        CliRunner().invoke(cli, [command], env=env).output for command in ("ants", "providers")
    ]
    seen += [caplog.text, (tmp_path / "store.db").read_bytes()]

    assert "[redacted]" in repr(seen)
    assert [repr(it)[:200] for it in seen if MARK in repr(it)] == []


def test_a_stores_password_stays_out_of_its_warning(stand_ins, dead_url, caplog):
    url = dead_url.replace("http://", f"redis://:{MARK}@")

    SyncInternetSearch(**stand_ins.settings, fansearch_store=url).search("bees")

    assert "store is unusable" in caplog.text
    assert MARK not in caplog.text


def test_a_short_secret_is_hidden_without_mangling_words():
    assert Redactor(["key"]).text("Bad key=key, says the monkey") == (
        "Bad [redacted]=[redacted], says the monkey"
    )


def test_a_short_secret_stays_out_of_every_message(stand_ins):
    stand_ins["serper"].script(Reply(401, b'{"message": "Bad: key%3DSECRET1"}'))
    down = b'"unresponsive_engines": [["bing", "SECRET2"]]'
    rows = b'"results": [{"url": "https://example.org", "title": "Bees"}]'
    stand_ins["searxng"].script(Reply(200, b"{%b, %b}" % (rows, down)))
    url = stand_ins["searxng"].url.replace("//", "//user:SECRET2@")
    keys = {"serper_api_key": "SECRET1", "searxng_instance_url": url}

    search = SyncInternetSearch(**stand_ins.settings | keys)
    said = repr(search.search("bees", providers="serper,searxng").to_dict())

    assert (said.count("[redacted]"), said.count("SECRET")) == (2, 0)


@pytest.mark.parametrize("sender", ["httpx", "aiohttp"])
@pytest.mark.parametrize(
    "proxy",
    [
        "http://me:Sekret℀@{dead}",
        "http://me:Sekret/#[@{dead}",
        "http://me:Sekret@127.0.0.1:x",
        "http://me:Sekret@[::1",
        "socks://me:Sekret@{dead}",
    ],
)
def test_an_odd_proxy_in_the_environment_keeps_its_password(
    stand_ins, dead_url, monkeypatch, caplog, sender, proxy
):
    monkeypatch.setattr("fansearch.http.routing.is_loopback", lambda host: False)
    monkeypatch.setenv("ALL_PROXY", proxy.format(dead=dead_url.removeprefix("http://")))
    caplog.set_level("DEBUG")
    search = SyncInternetSearch(**stand_ins.settings, fansearch_sender=sender)

    outcome = search.search("bees", providers="serper").providers["serper"]

    assert outcome.reason in ("misconfigured", "unreachable")
    assert "Sekret" not in f"{outcome} {search.providers()} {caplog.text}"
