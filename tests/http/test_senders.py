"""Both senders keep the same limits, proxy, TLS and cancellation behaviour."""

import asyncio
import gzip
import ssl
from contextlib import asynccontextmanager

import pytest
import trustme

from fansearch.http.body import BadEncoding, TooLarge
from fansearch.http.messages import Request
from fansearch.http.routing import proxy_for
from fansearch.http.sender import MAX_REPLY_BYTES, Unreachable
from fansearch.http.senders import open_sender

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
        finally:
            writer.close()

    async with await asyncio.start_server(handle, "127.0.0.1", 0, ssl=tls) as server:
        yield f"http{'s' * bool(tls)}://127.0.0.1:{server.sockets[0].getsockname()[1]}", events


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


async def test_a_certificate_is_checked_unless_that_is_switched_off(sending, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    async with serving(reply(), reply(), tls=tls) as (url, _):
        async with sending() as send:
            with pytest.raises(Unreachable, match="certificate"):
                await send(Request("GET", url))
        for verify in str(tmp_path / "ca.pem"), False:
            async with sending(verify=verify) as send:
                assert (await send(Request("GET", url))).body == b"hello"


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


async def test_loopback_and_no_proxy_hosts_bypass_the_proxy(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "proxy.example:3128")
    monkeypatch.setenv("NO_PROXY", ".corp.example")
    hosts = "api.example", "search.corp.example", "localhost:8080", "127.0.0.2", "[::1]"

    assert [proxy_for(f"https://{host}", None) for host in hosts] == [
        "http://proxy.example:3128",
        *[None] * 4,
    ]
