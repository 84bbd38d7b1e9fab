import asyncio
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from click.testing import CliRunner

from fansearch import InternetSearch
from fansearch.cli.serve import command
from fansearch.server import admission
from tests.server.running import SIGNED, TOKEN, app_for, in_thread, wait_for

BEES = {"query": "bees"}
SPENDING = [
    ("GET", "/?q=bees&format=json", {}),
    ("GET", "/search?q=bees", {}),
    ("POST", "/", {"data": {"q": "bees"}}),
    ("POST", "/search", {"data": {"q": "bees"}}),
    ("POST", "/search", {"json": BEES}),
    ("POST", "/v1/search", {"json": BEES}),
    ("POST", "/open-webui/search", {"json": BEES}),
    ("POST", "/mcp", {"json": {}}),
    ("GET", "/metrics", {}),
    ("GET", "/v1/providers", {}),
]


def statuses(api, headers):
    return {api.request(*call, headers=headers, **body).status_code for *call, body in SPENDING}


def test_another_sites_page_cannot_spend(api, stand_ins):
    for headers in (
        {"Host": "rebound.example:8765"},
        {"Host": "127.0.0.1.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},  # an image or a link sends no Origin
        {"Sec-Fetch-Site": "same-site"},
        {"Referer": "https://other.example/page"},
    ):
        assert statuses(api, headers) == {403}, headers
    assert not any(stand_in.request_count for stand_in in stand_ins)
    assert api.get("/", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200
    for host in ("localhost:8765", "[::1]:8765", "LOCALHOST"):
        ours = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
        assert api.post("/v1/search", json=BEES, headers=ours).status_code == 200


def test_the_token_guards_all_but_health_and_the_pages_files(connect, stand_ins):
    api = connect(fansearch_api_token=TOKEN)
    for wrong in ("", "Bearer", f"Bearer {TOKEN}x", "Basic !", "Basic /w==", b"Bearer \xe9", TOKEN):
        assert statuses(api, {"Authorization": wrong}) == {401}
    for body in (BEES | {"api_key": "wrong"}, BEES | {"api_key": [TOKEN]}, [TOKEN], None):
        assert api.post("/search", json=body).status_code == 401
    assert api.get("/v1/providers").headers["www-authenticate"] == "Bearer"
    assert not any(stand_in.request_count for stand_in in stand_ins)
    for path in ("/", "/healthz", "/openapi.json", "/static/main.js"):
        assert api.get(path).status_code == 200
    for reply in (
        api.post("/v1/search", json=BEES, headers={"Authorization": f"bearer  {TOKEN}"}),
        api.post("/search", json=BEES | {"api_key": TOKEN}),
        api.get("/search?q=bees", headers={"X-API-Key": TOKEN}),
        api.get("/search?q=bees", auth=("anyone", TOKEN)),
        api.get("/search?q=bees", auth=(TOKEN, "")),
    ):
        assert reply.json()["results"]


def test_host_names_beyond_loopback(connect):
    def status(api, host, **more):
        return api.get("/v1/providers", headers=SIGNED | {"Host": host} | more).status_code

    assert status(connect(fansearch_api_token=TOKEN), "fansearch:8765") == 403
    anywhere = connect(address="0.0.0.0", fansearch_api_token=TOKEN)
    assert status(anywhere, "fansearch:8765") == 200
    assert status(anywhere, "fansearch:8765", Origin="https://other.example") == 403
    names = "https://Search.Example/, fansearch:8765"
    listed = connect(address="0.0.0.0", fansearch_api_token=TOKEN, fansearch_server_hosts=names)
    hosts = ("search.example", "fansearch", "127.0.0.1:8765", "other.example")
    assert [status(listed, host) for host in hosts] == [200, 200, 200, 403]
    assert status(listed, "127.0.0.1:8765", Origin="https://search.example") == 200  # by a proxy


@pytest.mark.parametrize(
    ("flags", "env", "named"),
    [
        ("--host 0.0.0.0", {}, "FANSEARCH_API_TOKEN"),
        ("--host ::", {}, "FANSEARCH_API_TOKEN"),
        ("--host=", {}, "FANSEARCH_API_TOKEN"),
        ("--host 0.0.0.0 --demo", {}, "FANSEARCH_API_TOKEN"),
        ("", {"FANSEARCH_SERVER_HOSTS": "search.example"}, "FANSEARCH_API_TOKEN"),
        ("", {"FANSEARCH_SERVER_HOSTS": "*", "FANSEARCH_API_TOKEN": TOKEN}, "full name"),
        ("", {"FANSEARCH_PROVIDERS": "gogle"}, "FANSEARCH_PROVIDERS"),
        ("--workers 2", {"FANSEARCH_STORE": "memory"}, "FANSEARCH_STORE"),
        ("--workers 2 --demo", {}, "--workers"),
        ("", {}, "Cannot listen"),
    ],
)
def test_it_refuses_to_start_and_says_why(flags, env, named):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = CliRunner().invoke(command, [*flags.split(), "--port", port], env=env)
    assert (result.exit_code, named in result.stderr) == (2, True), result.stderr


def test_bodies_and_concurrency_are_bounded(stand_ins, held, monkeypatch):
    monkeypatch.setattr(admission, "BODY_SECONDS", 0.3)
    provider = {"fansearch_providers": "searxng", "searxng_instance_url": held.url}
    app = app_for(stand_ins, **provider, fansearch_server_concurrency=2)
    with in_thread(app) as url, httpx.Client(base_url=url) as api, ThreadPoolExecutor() as pool:
        too_much = b" " * (admission.BODY_BYTES + 1)
        assert api.post("/v1/search", content=too_much).status_code == 413
        assert api.post("/mcp", content=iter([too_much])).status_code == 413  # of no stated length

        stalled = socket.create_connection(("127.0.0.1", api.base_url.port))
        stalled.sendall(b"POST /search HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
        waiting = [pool.submit(api.post, "/v1/search", json={"query": it}) for it in ("a", "b")]
        wait_for(lambda: len(held.searches) == 2)
        refused = api.post("/v1/search", json=BEES)
        assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
        assert api.get("/healthz").status_code == 200
        assert 'requests_total{route="/v1/search",status="429"} 1' in api.get("/metrics").text
        held.open.set()
        assert [reply.result().status_code for reply in waiting] == [200, 200]
        assert api.get("/v1/providers").status_code == 200
        with stalled:
            assert stalled.recv(100).startswith(b"HTTP/1.1 408")


def test_leaving_nobody_to_ask_is_the_callers_mistake_and_no_outage(connect):
    reply = connect(fansearch_providers="arxiv").post("/search", json=BEES | {"topic": "news"})
    assert reply.status_code == 400
    assert reply.json()["detail"]["error"].startswith("No provider is left to ask")


CALL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("search", "/v1/search", BEES),
        ("search", "/search", BEES),
        ("search", "/mcp", CALL | {"params": {"name": "search", "arguments": BEES}}),
        ("research", "/v1/research", BEES),
        ("extract_content", "/v1/read", {"url": "0123456789"}),
        ("extract_many", "/extract", {"urls": "0123456789"}),
    ],
)
def test_a_client_that_hangs_up_has_its_call_cancelled(stand_ins, monkeypatch, method, path, body):
    events = []

    async def never_ends(*_, **__):
        events.append("started")
        try:
            await asyncio.Event().wait()
        finally:
            events.append("cancelled")

    monkeypatch.setattr(InternetSearch, method, never_ends)
    app = app_for(stand_ins, fansearch_server_concurrency=1)
    with in_thread(app) as url:
        with post_by_hand(url, path, body):
            wait_for(lambda: events == ["started"])
        wait_for(lambda: events == ["started", "cancelled"])
        wait_for(lambda: f'route="{path}",status="499"' in httpx.get(f"{url}/metrics").text)
        assert httpx.get(f"{url}/v1/providers").status_code == 200


def post_by_hand(url, path, body):
    content = json.dumps(body)
    connection = socket.create_connection(("127.0.0.1", httpx.URL(url).port))
    connection.sendall(
        f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        "Accept: application/json, text/event-stream\r\n"
        f"Content-Length: {len(content)}\r\n\r\n{content}".encode()
    )
    return connection
