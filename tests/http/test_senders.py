"""Both senders keep the same limits, proxy, TLS and cancellation behaviour."""

import asyncio
import gzip
import socket
import ssl
from base64 import b64encode
from contextlib import asynccontextmanager
from urllib.parse import unquote

import httpx
import pytest
import respx
import trustme

from fansearch.http.body import BadEncoding, TooLarge
from fansearch.http.messages import Request
from fansearch.http.routing import proxy_for, tls_context
from fansearch.http.sender import MAX_REPLY_BYTES, Unreachable
from fansearch.http.senders import open_sender
from fansearch.http.sockets import _Socket

pytestmark = pytest.mark.anyio


@pytest.fixture(params=["httpx", "aiohttp"])
def sending(request):
    @asynccontextmanager
    async def sender(proxy=None, verify=True):
        opened = open_sender(request.param, proxy, verify)
        try:
            yield opened.send
        finally:
            await opened.close()

    return sender


def reply(body=b"hello", status=200, **headers):
    lines = [f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items()]
    head = f"HTTP/1.1 {status} X\r\nContent-Length: {len(body)}\r\n{''.join(lines)}\r\n"
    return head.encode() + body


@asynccontextmanager
async def raw(handle, tls=None):
    """Yields the URL of a server that leaves each connection to `handle`, and then closes it."""

    async def serve(reader, writer):
        try:
            await handle(reader, writer)
        finally:
            writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0, ssl=tls) as server:
        yield f"http{'s' * bool(tls)}://127.0.0.1:{server.sockets[0].getsockname()[1]}"


@asynccontextmanager
async def serving(*replies, tls=None):
    """Answers in turn; None hangs. Yields its URL and what happened."""
    events, waiting = [], list(replies)

    async def handle(reader, writer):
        events.append("connected")
        try:
            while True:
                events.append((await reader.readuntil(b"\r\n\r\n")).decode())
                if (answer := waiting.pop(0)) == b"":
                    break
                writer.write(answer or b"")
        except (asyncio.IncompleteReadError, OSError):
            events.append("closed")

    async with raw(handle, tls) as url:
        yield url, events


@pytest.fixture
def certified(tmp_path):
    """A server's TLS context, and the file of the authority that vouches for it."""
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    return tls, str(tmp_path / "ca.pem")


async def test_it_keeps_connections_but_no_cookies_and_follows_no_redirect(sending):
    moved = reply(status=302, Location="/elsewhere", Set_Cookie="a=b")
    async with serving(moved, reply()) as (url, events), sending() as send:
        first = await send(Request("GET", f"{url}/a?q=%2F%3F%25+b"))
        await send(Request("GET", f"{url}/b"))

        assert (first.status, first.headers["location"]) == (302, "/elsewhere")
        assert [event.split(" HTTP")[0] for event in events] == [
            "connected",
            "GET /a?q=%2F%3F%25+b",
            "GET /b",
        ]
        assert "a=b" not in events[-1]


async def test_it_never_sends_a_request_twice(sending):
    async with serving(reply(), b"", reply()) as (url, _), sending() as send:
        await send(Request("GET", url))
        with pytest.raises(Unreachable):
            await send(Request("GET", url))


async def test_the_size_limit_holds_after_decompression(sending):
    fitting = gzip.compress(b"a" * MAX_REPLY_BYTES)
    bodies = fitting, gzip.compress(b"a" * (MAX_REPLY_BYTES + 1)), fitting[:-20], b"not gzip"
    replies = [reply(body, Content_Encoding="gzip") for body in bodies]
    async with serving(*replies) as (url, _), sending() as send:
        assert len((await send(Request("GET", url))).body) == MAX_REPLY_BYTES
        for error in TooLarge, BadEncoding, BadEncoding:
            with pytest.raises(error):
                await send(Request("GET", url))


async def test_cancelling_closes_the_socket(sending):
    async with serving(None) as (url, events), sending() as send, asyncio.timeout(10):
        task = asyncio.create_task(send(Request("GET", url)))
        while len(events) < 2:
            await asyncio.sleep(0.005)
        task.cancel()
        while events[-1] != "closed":
            await asyncio.sleep(0.005)

    assert task.cancelled()


async def test_a_certificate_is_checked_unless_that_is_switched_off(sending, certified):
    tls, authority = certified
    async with serving(reply(), reply(), tls=tls) as (url, _):
        async with sending() as send:
            with pytest.raises(Unreachable, match="certificate"):
                await send(Request("GET", url))
        async with sending(verify=authority) as send:
            with pytest.raises(Unreachable, match="mismatch"):
                await send(Request("GET", url.replace("127.0.0.1", "localhost")))
        for verify in authority, False:
            async with sending(verify=verify) as send:
                assert (await send(Request("GET", url))).body == b"hello"


async def test_the_usual_variable_names_the_authorities(monkeypatch, certified):
    uncached = tls_context.__wrapped__
    monkeypatch.setenv("SSL_CERT_FILE", certified[1])
    named = uncached(True).get_ca_certs()
    monkeypatch.delenv("SSL_CERT_FILE")
    monkeypatch.delenv("SSL_CERT_DIR", raising=False)

    assert len(named) == 1
    assert len(uncached(True).get_ca_certs()) > 50


async def test_a_request_has_each_header_once_and_no_fragment(sending):
    async with serving(reply(), reply()) as (url, events), sending() as send:
        await send(Request("POST", f"{url}?a=b;c#d", {"accept": "text/xml"}, b""))
        await send(Request("POST", f"{url}/e;f", body=b"four"))

    first, second = (event.lower().splitlines() for event in events[1:3])
    assert (first[0], second[0]) == ("post /?a=b;c http/1.1", "post /e;f http/1.1")
    assert [line for line in first if line.startswith("accept:")] == ["accept: text/xml"]
    assert {f"host: {url[7:]}", "content-length: 0"} <= set(first)
    assert "content-length: 4" in second


@pytest.mark.parametrize("secure", [False, True])
async def test_large_bodies_arrive_whole_on_one_connection(sending, certified, secure):
    body, connections = bytes(range(256)) * 4000, []

    async def echo(reader, writer):
        connections.append(reader)
        for _ in range(2):
            await reader.readuntil(b"\r\n\r\n")
            writer.write(reply(await reader.readexactly(len(body))))
        await reader.read()

    tls, authority = certified
    async with raw(echo, tls if secure else None) as url, sending(verify=authority) as send:
        echoes = [(await send(Request("POST", url, body=body))).body for _ in range(2)]

    assert (echoes == [body] * 2, len(connections)) == (True, 1)


@pytest.mark.parametrize("secure", [False, True])
@pytest.mark.parametrize("last_words", [b"", reply(b"", 408, Connection="close")])
async def test_a_connection_that_the_server_gave_up_is_not_used(
    sending, certified, secure, last_words
):
    answered = asyncio.Event()

    async def answer_once(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(reply())
        await answered.wait()
        writer.write(last_words)

    tls, authority = certified
    async with raw(answer_once, tls if secure else None) as url, sending(verify=authority) as send:
        await send(Request("GET", url))
        answered.set()
        await asyncio.sleep(0.05)

        assert (await send(Request("GET", url))).status == 200


@pytest.mark.parametrize("answer", [b"", reply(status=400)])
async def test_a_server_without_tls_is_unreachable(sending, answer):
    async def refuse(reader, writer):
        await reader.read(1000)
        writer.write(answer)

    async with raw(refuse) as url, sending() as send:
        with pytest.raises(Unreachable):
            await send(Request("GET", url.replace("http", "https")))


async def test_cancelling_a_handshake_closes_the_socket(sending):
    greeted, closed = asyncio.Event(), asyncio.Event()

    async def listen(reader, _):
        while await reader.read(1000):
            greeted.set()
        closed.set()

    async with raw(listen) as url, sending() as send, asyncio.timeout(10):
        task = asyncio.create_task(send(Request("GET", url.replace("http", "https"))))
        await greeted.wait()
        task.cancel()
        await closed.wait()

    assert task.cancelled()


async def test_a_names_next_address_is_tried(sending, monkeypatch, dead_url):
    def two_addresses(host, port, family=0, type=0, proto=0, flags=0):
        if flags & socket.AI_NUMERICHOST:
            raise socket.gaierror
        ports = int(dead_url.rpartition(":")[2]), port
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", it)) for it in ports]

    async with serving(reply()) as (url, _), sending() as send:
        monkeypatch.setattr(socket, "getaddrinfo", two_addresses)

        assert (await send(Request("GET", url.replace("127.0.0.1", "localhost")))).status == 200


@pytest.mark.parametrize("from_environment", [False, True])
async def test_a_proxy_gets_the_request_and_its_login(
    sending, monkeypatch, dead_url, from_environment
):
    monkeypatch.setattr("fansearch.http.routing.is_loopback", lambda host: False)
    async with serving(reply()) as (url, events):
        proxy = url.replace("//", "//me:pw@")
        monkeypatch.setenv("HTTP_PROXY", proxy if from_environment else dead_url)
        async with sending(None if from_environment else proxy) as send:
            await send(Request("GET", f"{dead_url}/a"))

    assert events[1].startswith(f"GET {dead_url}/a ")
    assert "Basic bWU6cHc=" in events[1]


@pytest.mark.parametrize("password", ["a[1]", "a[1", "a/b#c?d", "a@b c", "100%", "a%40b"])
async def test_a_proxys_password_need_not_be_escaped(sending, monkeypatch, dead_url, password):
    monkeypatch.setattr("fansearch.http.routing.is_loopback", lambda host: False)
    async with serving(reply()) as (url, events), sending() as send:
        monkeypatch.setenv("HTTP_PROXY", url.replace("//", f"//me:{password}@"))
        await send(Request("GET", dead_url))

    assert b64encode(f"me:{unquote(password)}".encode()).decode() in events[1]


@pytest.mark.parametrize(
    ("raised", "seen"),
    [
        (httpx.ConnectError, Unreachable),
        (httpx.RemoteProtocolError, Unreachable),
        (httpx.ReadTimeout, TimeoutError),
        (ZeroDivisionError, ZeroDivisionError),  # which must not be retried
    ],
)
async def test_only_a_mocks_network_errors_count_as_such(dead_url, raised, seen):
    with respx.mock, pytest.raises(seen):
        respx.get(dead_url).mock(side_effect=raised)
        await open_sender("httpx", None, True).send(Request("GET", dead_url))


async def test_a_connection_is_still_watched_after_a_backlog():
    near, far = socket.socketpair()
    loop = asyncio.get_running_loop()
    transport, connection = await loop.create_connection(_Socket, sock=near)
    with far:
        connection.data_received(b"one")
        connection.data_received(b"two")
        assert not transport.is_reading()

        assert (await connection.receive(), transport.is_reading()) == (b"onetwo", True)
    await connection.aclose()


async def test_https_goes_through_a_proxys_tunnel(sending, certified, monkeypatch, dead_url):
    monkeypatch.setattr("fansearch.http.routing.is_loopback", lambda host: False)
    (tls, authority), heard = certified, []

    async def tunnel(reader, writer):
        heard.append(await reader.readuntil(b"\r\n\r\n"))
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await writer.start_tls(tls)
        heard.append(await reader.readuntil(b"\r\n\r\n"))
        writer.write(reply())

    async with raw(tunnel) as url, sending(url.replace("//", "//me:p%40w@"), authority) as send:
        response = await send(Request("GET", f"{dead_url.replace('http', 'https')}/a"))

    assert response.body == b"hello"
    assert heard[0].startswith(f"CONNECT {dead_url[7:]} ".encode())
    assert [b"Basic bWU6cEB3" in head for head in heard] == [True, False]


async def test_respx_sees_a_request_that_would_go_through_a_proxy(monkeypatch, dead_url):
    monkeypatch.setattr("fansearch.http.routing.is_loopback", lambda host: False)
    url = f"{dead_url.replace('http', 'https')}/a"
    with respx.mock:
        respx.get(url).respond(text="hello")
        response = await open_sender("httpx", dead_url, True).send(Request("GET", url))

    assert response.body == b"hello"


async def test_loopback_and_no_proxy_hosts_bypass_the_proxy(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "proxy.example:3128")
    monkeypatch.setenv("NO_PROXY", ".corp.example")
    hosts = "api.example", "search.corp.example", "localhost:8080", "127.0.0.2", "[::1]"

    assert [proxy_for(f"https://{host}", None) for host in hosts] == [
        "http://proxy.example:3128",
        *[None] * 4,
    ]
