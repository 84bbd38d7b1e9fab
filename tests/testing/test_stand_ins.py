import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from fansearch.settings import Settings
from fansearch.testing import Reply, StandIns

SEARCH = b"GET /search?q=bees&format=json HTTP/1.1\r\nHost: here\r\n\r\n"


def connect(one):
    return socket.create_connection(("127.0.0.1", httpx.URL(one.url).port), timeout=5)


def wait_until(condition):
    deadline = time.monotonic() + 5
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def links(response):
    return [row["link"] for row in response.json()["organic"]]


def test_settings_point_every_provider_at_a_port_of_its_own(stand_ins):
    urls = {name for name in Settings.model_fields if name.endswith(("_api_url", "_instance_url"))}
    settings = Settings(**stand_ins.settings)
    assert {settings.text(name) for name in urls} == {one.url for one in stand_ins}
    assert len({one.url for one in stand_ins}) == len(urls)
    assert all(one.url.startswith("http://127.0.0.1:") for one in stand_ins)
    assert stand_ins.env["SERPER_API_KEY"] == settings.text("serper_api_key")


def test_mistakes_are_named(stand_ins):
    with pytest.raises(KeyError, match="google_grounded"):
        stand_ins["gemini"]
    with pytest.raises(ValueError, match="'hung' is not a fault"):
        stand_ins["serper"].fault = "hung"
    with pytest.raises(ValueError, match="'hung' is not a fault"):
        stand_ins["serper"].script(None, "hung")
    with pytest.raises(RuntimeError, match="with StandIns"):
        _ = StandIns().settings


def test_a_bug_in_a_callable_does_not_pass_for_an_outage(ask):
    with pytest.raises(RuntimeError) as raised, StandIns(lambda request: 1 / 0) as stand_ins:
        with pytest.raises(httpx.TransportError):
            ask(stand_ins["serper"].url)
        assert stand_ins["serper"].in_flight == 0
    assert isinstance(raised.value.__cause__, ZeroDivisionError)


def test_searches_and_other_requests_are_logged_apart(stand_ins, http, ask):
    one, before = stand_ins["serper"], time.time()
    ask(one.url, "ünï & code", gl="de")
    http.get(f"{one.url}/elsewhere?a=1")
    [search], [other] = one.requests, one.other_requests
    assert (search.method, search.path, search.query) == ("POST", "/search", "ünï & code")
    assert (search.headers["x-api-key"], search.json["gl"]) == ("key", "de")
    assert before <= search.time <= other.time
    assert other.params == {"a": "1"}


@pytest.mark.parametrize(("keep", "kept"), [(0, []), (2, ["b", "c"]), (None, ["a", "b", "c"])])
def test_the_log_can_be_bounded(ask, keep, kept):
    with StandIns(keep=keep) as stand_ins:
        one = stand_ins["serper"]
        for query in "abc":
            ask(one.url, query)
    assert [request.query for request in one.requests] == kept
    assert one.request_count == 3


def test_a_script_comes_before_the_standing_fault(stand_ins, ask):
    one = stand_ins["serper"]
    one.fault = "bad_key"
    one.script("server_error", Reply(429, b"wait", {"Retry-After": "1"}), None)
    replies = [ask(one.url) for _ in range(4)]
    assert [reply.status_code for reply in replies] == [500, 429, 200, 403]
    assert (replies[1].text, replies[1].headers["retry-after"]) == ("wait", "1")


def test_fault_and_delay_may_depend_on_the_request(stand_ins, ask):
    one = stand_ins["serper"]
    one.fault = lambda request: "rate_limit" if request.query == "busy" else None
    one.delay = lambda request: 60 if request.query == "slow" else 0
    assert [ask(one.url, query).status_code for query in ("busy", "calm")] == [429, 200]
    with pytest.raises(httpx.ReadTimeout):
        ask(one.url, "slow", timeout=0.05)


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ("hang", httpx.ReadTimeout),
        ("reset", httpx.ReadError),
        ("cut_off", httpx.RemoteProtocolError),
    ],
)
def test_connections_break_to_order_and_recover(stand_ins, ask, fault, error):
    one = stand_ins["serper"]
    one.script(fault)
    with pytest.raises(error):
        ask(one.url, timeout=0.1 if fault == "hang" else 5)
    wait_until(lambda: one.in_flight == 0)
    assert len(links(ask(one.url))) == 10


@pytest.mark.parametrize(("fault", "enough"), [("drip", 2), ("huge", 20 * 2**20)])
def test_endless_replies_end_when_the_client_leaves(stand_ins, http, fault, enough):
    one, size = stand_ins["searxng"], 0
    one.fault = fault
    with http.stream("GET", f"{one.url}/search?q=bees&format=json") as reply:
        chunks = reply.iter_raw()
        while size < enough:
            size += len(next(chunks))
        assert one.in_flight == 1
    wait_until(lambda: one.in_flight == 0)


def test_leaving_closes_hung_connections_ports_and_the_thread():
    threads = set(threading.enumerate())
    with ExitStack() as sockets:
        with StandIns() as stand_ins:
            one = stand_ins["searxng"]
            one.fault = "hang"
            clients = [sockets.enter_context(connect(one)) for _ in range(100)]
            for client in clients:
                client.sendall(SEARCH)
            wait_until(lambda: one.in_flight == 100)
        assert {client.recv(1) for client in clients} == {b""}
    assert (one.in_flight, one.peak_concurrency) == (0, 100)
    assert set(threading.enumerate()) <= threads


def test_leaving_while_clients_connect_is_quiet(caplog):
    with ExitStack() as sockets:
        for _ in range(20):
            with StandIns() as stand_ins:
                for _ in range(3):
                    sockets.enter_context(connect(stand_ins["searxng"])).sendall(SEARCH)
    assert caplog.text == ""


def test_one_connection_carries_many_requests_until_told_to_close(stand_ins):
    with connect(stand_ins["searxng"]) as client, client.makefile("rb") as replies:
        client.sendall(SEARCH * 2 + SEARCH.replace(b"Host", b"Connection: close\r\nHost"))
        assert replies.read().count(b"HTTP/1.1 200 OK") == 3


def test_what_is_not_http_or_not_a_search_is_refused(stand_ins, http):
    with connect(stand_ins["searxng"]) as client:
        client.sendall(b"hello\r\n\r\n")
        assert client.recv(12) == b"HTTP/1.1 400"
    for body in (b"{", b"[]", b"{}", b'{"q": 1}', b'{"q": "bees", "page": "x"}'):
        reply = http.post(f"{stand_ins['serper'].url}/search", content=body)
        assert reply.json()["statusCode"] == 400


def test_requests_wait_side_by_side(stand_ins, ask):
    one = stand_ins["serper"]
    one.delay = 0.4
    with ThreadPoolExecutor(4) as pool:
        assert [len(links(reply)) for reply in pool.map(ask, [one.url] * 4)] == [10] * 4
    assert one.peak_concurrency == 4


def test_generated_rows_echo_the_words_of_a_query_and_repeat(stand_ins, ask):
    url = stand_ins["serper"].url
    rows = ask(url, '"honey bees" -wasps site:x.com').json()["organic"]
    assert all(row["title"].startswith("Honey bees: ") for row in rows)
    assert all(httpx.URL(row["link"]).host.endswith(".example.org") for row in rows)
    assert len({row["title"] for row in rows}) == 10
    assert ask(url, "honey bees").json()["organic"] == rows
    assert not set(links(ask(url, "wasps"))) & {row["link"] for row in rows}
    assert "bees" not in str(links(ask(url, "蜜蜂")))
    assert "蜜蜂" in ask(url, "蜜蜂").json()["organic"][0]["snippet"]


def test_own_rows_are_served_whatever_the_query_and_paged(stand_ins, ask):
    one = stand_ins["serper"]
    one.rows = [{"title": str(n), "url": f"https://example.com/{n}"} for n in range(12)]
    pages = [links(ask(one.url, "site:example.net", page=page)) for page in (1, 2, 3)]
    assert [len(page) for page in pages] == [10, 2, 0]
    assert pages[0] + pages[1] == [row["url"] for row in one.rows]


def test_readable_rows_link_to_pages_on_loopback(http, ask):
    with StandIns(readable=True) as stand_ins:
        row = ask(stand_ins["serper"].url, "<b>bees</b>").json()["organic"][0]
        assert row["link"].startswith("http://127.0.0.1:")
        assert "<h1>&lt;b&gt;bees&lt;/b&gt;: " in http.get(row["link"]).text
        assert http.get(row["link"] + "x").status_code == 404
        assert stand_ins.settings["fansearch_allow_hosts"].startswith("127.0.0.1:")
