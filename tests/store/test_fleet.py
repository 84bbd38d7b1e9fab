"""Four processes of 25 concurrent searches each, counted at the stand-ins."""

import json
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, closing
from itertools import pairwise

import pytest

from fansearch import SyncInternetSearch

WORKER = """
import json, os, sys
from fansearch import SyncInternetSearch

for line in sys.stdin:
    settings, options = json.loads(line)
    queries = [f"bees {os.getpid()} {n}" for n in range(25)]
    with SyncInternetSearch(**settings) as search:
        batch = search.search_many(queries, concurrency=25, **options)
    print(json.dumps([{n: it.status for n, it in r.providers.items()} for r in batch]), flush=True)
"""


@pytest.fixture(scope="module")
def workers(tmp_path_factory):
    with ExitStack() as stack:
        command = [sys.executable, "-I", "-c", WORKER]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        folder = tmp_path_factory.mktemp("fleet")
        yield [
            stack.enter_context(subprocess.Popen(command, cwd=folder, **pipes)) for _ in range(4)
        ]


@pytest.fixture
def settings(stand_ins, store_url):
    return stand_ins.settings | {"fansearch_store": store_url, "fansearch_cache_seconds": 0}


@pytest.fixture
def fleet(workers, settings):
    def run(provider, meanwhile=lambda: None, deadline=None, **more):
        order = [settings | more | {"fansearch_providers": provider}, {"deadline": deadline}]
        for worker in workers:
            print(json.dumps(order), file=worker.stdin, flush=True)
        meanwhile()
        batches = [json.loads(worker.stdout.readline()) for worker in workers]
        return Counter(statuses[provider] for batch in batches for statuses in batch)

    return run


def test_a_limit_of_50_gives_exactly_50_requests(fleet, stand_ins):
    statuses = fleet("searxng", fansearch_daily_limits="searxng=50")

    assert statuses == {"ok": 50, "over_budget": 50}
    assert len(stand_ins["searxng"].requests) == 50


def test_arxiv_never_sees_two_requests_within_its_interval(fleet, stand_ins):
    statuses = fleet("arxiv", deadline=1.2, fansearch_rates="arxiv=1/0.15s")

    times = [request.time for request in stand_ins["arxiv"].requests]
    assert len(times) >= 2
    assert min(late - early for early, late in pairwise(times)) >= 0.15
    assert statuses["rate_limited"] >= 90


def test_a_breaker_is_open_for_all_and_one_probe_goes_through(fleet, stand_ins, settings):
    stand_ins["searxng"].fault = "garbage"

    def open_breaker(key, seconds):
        opened = {"fansearch_breaker_threshold": 1, "fansearch_breaker_recovery_seconds": seconds}
        with SyncInternetSearch(**settings | opened | key) as search:
            search.search("bees", providers="searxng")
        stand_ins["searxng"].clear()

    other_account = {"searxng_instance_url": stand_ins["searxng"].url.replace("//", "//me:pw@")}
    open_breaker(other_account, 300)
    assert fleet("searxng", **other_account) == {"circuit_open": 100}
    assert stand_ins["searxng"].requests == []

    open_breaker({}, 0.001)
    assert fleet("searxng") == {"error": 1, "circuit_open": 99}
    assert len(stand_ins["searxng"].requests) == 1


def test_every_search_returns_when_the_store_dies_in_mid_run(fleet, stand_ins, store_url, request):
    stand_ins["searxng"].delay = 0.3

    with ExitStack() as stack:

        def kill():
            while not stand_ins["searxng"].requests:
                time.sleep(0.001)
            if store_url.startswith("redis"):
                request.getfixturevalue("redis_server").kill()
            else:
                path = store_url.removeprefix("sqlite:///")
                stack.enter_context(closing(sqlite3.connect(path))).execute("BEGIN EXCLUSIVE")

        assert fleet("searxng", meanwhile=kill) == {"ok": 100}
