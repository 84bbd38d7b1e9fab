"""The command itself, as an operator runs it."""

import asyncio
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx
import mcp
import pytest
from prometheus_client.parser import text_string_to_metric_families

from fansearch.server.metrics import Metrics
from tests.server.running import SIGNED, TOKEN, Command, wait_for

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGTERM")


@pytest.fixture
def http():
    with httpx.Client(timeout=30, headers=SIGNED | {"Connection": "close"}) as client:
        yield client


def total(text, name, **labels):
    samples = [it for family in text_string_to_metric_families(text) for it in family.samples]
    return sum(
        it.value for it in samples if it.name == name and labels.items() <= it.labels.items()
    )


def refuses_connections(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", httpx.URL(url).port)) != 0


def test_two_servers_on_one_redis_share_cache_breakers_and_limits(
    stand_ins, held, redis_url, tmp_path, http
):
    env = stand_ins.env | {
        "SEARXNG_INSTANCE_URL": held.url,
        "FANSEARCH_STORE": redis_url,
        "FANSEARCH_BREAKER_THRESHOLD": "1",
        "FANSEARCH_DAILY_LIMITS": "serper=2",
    }

    def outcome(server, query, provider):
        asked = {"query": query, "providers": provider}
        return http.post(f"{server.url}/v1/search", json=asked).json()["providers"][provider]

    async def by_mcp(server, query):
        async with mcp.Client(f"{server.url}/mcp") as client:
            await client.list_tools()  # or it would ask for them after the call
            return await client.call_tool("search", {"query": query, "providers": "searxng"})

    with Command(tmp_path, env=env) as one, Command(tmp_path, env=env) as two:
        assert not outcome(one, "bees", "serper")["cached"]
        assert outcome(two, "bees", "serper")["cached"]
        assert outcome(two, "wasps", "serper")["status"] == "ok"
        assert outcome(one, "ants", "serper")["status"] == "over_budget"
        assert stand_ins["serper"].request_count == 2

        stand_ins["serply"].fault = "garbage"
        assert outcome(one, "bees", "serply")["status"] == "error"
        stand_ins["serply"].clear()
        assert outcome(two, "wasps", "serply")["status"] == "circuit_open"
        assert stand_ins["serply"].request_count == 0

        with ThreadPoolExecutor() as pool:
            call = pool.submit(asyncio.run, by_mcp(one, "bees"))
            wait_for(lambda: held.searches)
            one.process.terminate()
            two.process.terminate()
            wait_for(partial(refuses_connections, one.url))
            held.open.set()
            assert call.result().structured_content["results"][0]["title"] == "Secret bees"
        assert (one.process.wait(), two.process.wait()) == (0, 0)
        assert "ERROR" not in one.process.stderr.read()


def test_workers_share_an_env_file_and_a_store_add_up_their_metrics_and_drain(
    stand_ins, held, tmp_path, http
):
    env = stand_ins.env | {"FANSEARCH_API_TOKEN": TOKEN, "FANSEARCH_PROVIDERS": "searxng"}
    env["SEARXNG_INSTANCE_URL"] = held.url
    held.open.set()
    (tmp_path / "team.env").write_text("\n".join(map("=".join, env.items())))
    flags = "--workers", "2", "--access-log", "--env-file", "team.env"
    with Command(tmp_path, *flags, env={}) as server:

        def search(query):
            return http.get(f"{server.url}/search", params={"q": query, "api_key": TOKEN})

        def counted(name):
            return total(http.get(f"{server.url}/metrics").text, name, provider="searxng")

        assert [search("secret bees").status_code for _ in range(12)] == [200] * 12
        assert len(held.searches) == 1
        wait_for(lambda: counted("fansearch_provider_outcomes_total") == 12)

        held.open.clear()
        with ThreadPoolExecutor(8) as pool:
            replies = pool.map(search, [f"secret {number}" for number in range(8)])
            wait_for(lambda: len(held.searches) == 1 + 8)
            server.process.terminate()
            wait_for(partial(refuses_connections, server.url))
            held.open.set()
            assert [len(reply.json()["results"]) for reply in replies] == [1] * 8
        log = server.process.stderr.read()
        assert server.process.wait() == 0
    assert log.count("GET /search 200") == 20
    assert TOKEN not in log and "secret" not in log


def test_the_totals_keep_a_worker_that_has_ended(tmp_path, monkeypatch):
    for process, seconds in enumerate((1, 7)):
        monkeypatch.setattr("os.getpid", lambda process=process: process)
        metrics = Metrics(tmp_path)
        meter = metrics.provider.get_meter("test")
        meter.create_histogram("wait").record(seconds, {"on": "a"})
        for labels in ({"on": "a"}, {"on": "a"}, {"on": "b"}):
            meter.create_counter("calls").add(seconds, labels)
        text = metrics.text().decode()
    assert text.count("wait_count") == 1
    assert (total(text, "wait_count"), total(text, "wait_sum")) == (2, 8)
    assert total(text, "wait_bucket", le="5.0") == 1
    assert (total(text, "calls_total", on="a"), total(text, "calls_total", on="b")) == (16, 8)
