"""Which connections a later read may use."""

import asyncio

import pytest

from fansearch.reading import limits

pytestmark = pytest.mark.anyio


@pytest.fixture(autouse=True)
def keep_alive(site, monkeypatch):
    monkeypatch.setattr(site.RequestHandlerClass, "protocol_version", "HTTP/1.1")
    for path in "abc":
        site.add(f"/{path}", "Text", "text/plain", set_cookie="seen=1")


async def read(reader, *urls):
    for url in urls:
        assert (await reader.extract(url, fresh=True))["content"] == "Text"


async def test_anonymous_reads_share_a_connection_and_no_cookie(reader, site):
    moved = site.add("/moved", "Moved", status=301, location="/c")
    await read(reader, f"http://{site.host}/a", f"http://{site.host}/b", moved)
    assert site.connections == 1
    assert [request.headers["cookie"] for request in site.requests[-1:]] == [None]


async def test_a_connection_that_carried_a_cookie_or_a_login_ends_with_its_read(reader, site):
    gate = site.add("/gate", status=302, location="/a", set_cookie="session=1")
    await read(reader, gate, f"http://me:secret@{site.host}/a", f"http://{site.host}/b")
    assert site.connections == 3


async def test_the_guard_is_asked_again_though_a_connection_is_open(make_reader, site):
    addresses = ["127.0.0.1"]

    async def resolve(_):
        return addresses

    reader = make_reader({"resolver": resolve}, fansearch_allow_hosts="127.0.0.1/32")
    url = f"http://site.test:{site.server_port}/a"
    await read(reader, url, url.replace("site.test", "other.test"))
    assert site.connections == 2
    addresses = ["127.0.0.2"]
    assert (await reader.extract(url, fresh=True))["error_type"] == "private_address"


async def test_a_connection_that_the_server_drops_costs_no_read(reader, site):
    def drop_once(handler):
        site.add("/b", "Text", "text/plain")
        handler.close_connection = True

    await read(reader, f"http://{site.host}/a", site.add("/b", drop_once))
    assert site.connections == 2


@pytest.mark.parametrize("limit", ["IDLE_SECONDS", "IDLE_CONNECTIONS"])
async def test_idle_connections_are_bounded(reader, site, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 0)
    await read(reader, f"http://{site.host}/a")
    await asyncio.sleep(0.01)
    await read(reader, f"http://{site.host}/b")
    assert site.connections == 2
