"""Address ranges are tried on a fake resolver and transport: no socket is opened for them."""

import asyncio
import datetime
import socket
import ssl
from contextlib import nullcontext

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fansearch.reading.document import Unreadable
from fansearch.reading.fetching.connections import Connections
from fansearch.reading.fetching.download import File
from fansearch.reading.fetching.guard import Guard, parse_url
from fansearch.reading.fetching.session import Request, Session
from fansearch.reading.reader import Reader
from fansearch.settings import Settings

pytestmark = pytest.mark.anyio

PUBLIC, OTHER_PUBLIC = "93.184.216.34", "2606:2800:220:1::1"


class Network:
    def __init__(self):
        self.names = {"example.org": [PUBLIC], "localhost": ["127.0.0.1"]}
        self.redirects, self.down = {}, set()
        self.sent, self.proxies = [], []

    async def resolve(self, host):
        if not (found := self.names.get(host.rstrip("."))):
            raise socket.gaierror
        return found() if callable(found) else found

    def transport(self, verify, proxy):
        self.proxies.append(proxy)
        return httpx.MockTransport(self.answer)

    def answer(self, request):
        self.sent.append(request)
        if request.url.host in self.down:
            raise httpx.ConnectError("down")
        if target := self.redirects.get(request.url.path):
            return httpx.Response(302, headers=[("location", target)])
        return httpx.Response(200, stream=httpx.ByteStream(b"Hello"))


@pytest.fixture
def network():
    return Network()


@pytest.fixture
def read(make_reader, network):
    async def extract(url, allow="", **options):
        fakes = {"resolver": network.resolve, "transports": network.transport}
        return await make_reader(fakes, fansearch_allow_hosts=allow).extract(url, **options)

    return extract


PRIVATE = """
    127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1 127.0.0.1. １２７。０。０。１ %31%32%37.0.0.1
    0 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.7 100.64.0.1 192.0.0.9 198.18.0.1
    224.0.0.1 255.255.255.255 [::1] [::] [fe80::1] [fc00::1] [fec0::1] [ff02::1] [::10.0.0.1]
    [::ffff:10.0.0.1] [64:ff9b::10.0.0.1] [64:ff9b:1::1] [2002:a00:1::] [2001::1] LocalHost
    localhost. example.org@10.0.0.1 10.0.0.1\\@example.org 10.0.0.1#@example.org
"""


async def test_private_addresses_are_refused_however_spelled(read, network):
    for host in PRIVATE.split():
        network.redirects["/hop"] = f"http://{host}/".encode()
        for url in (f"http://{host}/", "https://example.org/hop"):
            assert (await read(url))["error_type"] == "private_address", host
    assert {request.url.host for request in network.sent} == {PUBLIC}


async def test_one_private_answer_refuses_a_name(read, network):
    network.names["mixed.example"] = [PUBLIC, "10.0.0.1"]
    page = await read("mixed.example")
    assert "FANSEARCH_ALLOW_HOSTS" in page["error"]
    assert not network.sent


async def test_the_request_goes_to_the_address_that_was_checked(read, network):
    answers = iter([[PUBLIC], ["10.0.0.1"]])
    network.names["shifty.example"] = lambda: next(answers)
    assert (await read("https://shifty.example:8443/a b?c=é"))["success"]
    (request,) = network.sent
    assert str(request.url) == f"https://{PUBLIC}:8443/a%20b?c=%C3%A9"
    assert request.headers["host"] == "shifty.example:8443"
    assert request.extensions["sni_hostname"] == "shifty.example"


async def test_the_next_address_is_tried(read, network):
    network.names["example.org"] = [OTHER_PUBLIC, PUBLIC]
    network.down = {PUBLIC}
    assert (await read("example.org"))["success"]
    assert [request.url.host for request in network.sent] == [PUBLIC, OTHER_PUBLIC]


async def test_names_at_one_address_share_no_connection(read, network):
    network.names["other.example"] = [PUBLIC]
    network.redirects["/hop"] = "https://other.example/"
    assert (await read("example.org/hop"))["url"] == "https://other.example/"
    assert len(network.proxies) == 2


@pytest.mark.parametrize(
    ("allow", "url", "opens"),
    [
        ("Wiki.Corp", "http://wiki.corp:81/", True),
        ("https://wiki.corp/", "http://WIKI.corp./", True),
        ("*.corp", "http://wiki.corp/", True),
        ("10.0.0.0/8", "http://wiki.corp/", True),
        ("wiki.corp:443", "https://wiki.corp/", True),
        ("[::1]", "http://[0::1]/", True),
        ("wiki.corp:443", "http://wiki.corp/", False),
        ("corp", "http://wiki.corp/", False),
        ("wiki.corp", "http://10.0.0.5/", False),
        ("127.0.0.1", "http://localhost/", False),
        ("*", "http://wiki.corp/", False),
    ],
)
async def test_allowed_hosts(read, network, allow, url, opens):
    network.names["wiki.corp"] = ["10.0.0.5"]
    assert (await read(url, allow))["success"] == opens == bool(network.sent)


@pytest.mark.parametrize(
    "typed",
    [
        "example.org/a",
        " <HTTPS://Example.org/a>\r\n",
        '\ufeff"example.org:443/a"',
        "//example.org/a",
        "[a page](https://example.org/a)",
    ],
)
async def test_urls_as_people_type_them(read, typed):
    assert (await read(typed))["url"] == "https://example.org/a"


async def test_only_http_is_read(read, network):
    others = ["file:///notes.txt", "FILE:notes.txt", "ftp://example.org/", "data:text/html,hi"]
    junk = [
        "javascript:go()",
        "/notes.txt",
        "",
        "http://",
        "a b c",
        "http://a\0b/",
        "a.org/" * 9999,
    ]
    for url in (*others, *junk, "http://\ud800/"):
        assert (await read(url))["error_type"] == "bad_url", url
    assert (await read("nowhere.example"))["error_type"] == "unknown_host"
    assert not network.sent


async def test_through_a_proxy_the_name_is_checked_here_and_sent_on(read, network, dead_url):
    network.names["inside.example"] = ["10.0.0.1"]
    for host in ("inside.example", "10.0.0.1", "intranet", "db.internal"):
        assert (await read(f"http://{host}/", proxy=dead_url))["error_type"] == "private_address"
    for host in ("example.org", "only-the-proxy-knows.example"):
        assert (await read(host, proxy=dead_url))["success"]
        assert (network.sent[-1].url.host, network.proxies[-1]) == (host, dead_url)


async def test_a_redirect_to_a_forbidden_server_sends_it_nothing(reader, site, forbidden):
    page = await reader.extract(site.add("/", status=307, location=forbidden.add("/")))
    assert (page["error_type"], forbidden.connections) == ("private_address", 0)


async def test_a_searxng_on_loopback_does_not_open_loopback(make_reader, site):
    url = site.add("/")
    page = await make_reader(searxng_instance_url=url).extract(url)
    assert (page["error_type"], site.connections) == ("private_address", 0)


async def test_a_real_proxy_gets_the_request(make_reader, network, site):
    site.add("http://example.org/a", "By proxy", "text/plain")
    reader = make_reader({"resolver": network.resolve}, fansearch_proxy=f"http://{site.host}")
    assert (await reader.extract("http://example.org/a"))["content"] == "By proxy"


async def test_the_certificate_must_be_for_the_name(make_reader, network, site, tmp_path):
    pem = tmp_path / "site.pem"
    pem.write_bytes(certificate_for("right.test"))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    accept = site.get_request
    site.get_request = lambda: (tls.wrap_socket(accept()[0], server_side=True), ("127.0.0.1", 0))
    site.add("/", "Secure", "text/plain")
    network.names = {"right.test": ["127.0.0.1"], "wrong.test": ["127.0.0.1"]}
    reader = make_reader(
        {"resolver": network.resolve}, fansearch_allow_hosts="*.test", fansearch_verify=str(pem)
    )
    assert (await reader.extract(f"right.test:{site.server_port}"))["content"] == "Secure"
    assert (await reader.extract(f"wrong.test:{site.server_port}"))["error_type"] == "tls"


def certificate_for(host):
    x509 = pytest.importorskip("cryptography.x509")
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(f"CN={host}")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)


@pytest.mark.parametrize(("page", "opens"), [("example.org", False), ("wiki.corp", True)])
async def test_only_a_private_pages_scripts_reach_allowed_hosts(network, page, opens):
    pytest.importorskip("playwright")
    from fansearch.reading.fetching.tab import Tab

    network.names["wiki.corp"] = ["10.0.0.5"]
    connections = Connections(Settings(), network.transport)
    session = Session(Settings(), Guard({"wiki.corp"}, network.resolve), connections)
    async with session.open(Request(parse_url(page))) as (url, _):
        Tab(File(url.href, b"", "text/html", 200), session)
    with nullcontext() if opens else pytest.raises(Unreadable, match="private"):
        async with session.open(Request(parse_url("wiki.corp/api"))):
            pass


@given(st.lists(st.sampled_from([*"/:@.[]%{}^|\\_ \n?#aé1", "xn--", "%00"])).map("".join))
def test_no_url_or_redirect_raises(junk):
    async def recall(row_id):
        return None

    async def resolver(host):
        return [PUBLIC]

    network = Network()
    network.redirects["/hop"] = f"//{junk}".encode()
    reader = Reader(Settings(), recall, resolver=resolver, transports=network.transport)
    urls = [junk, f"http://{junk}", f"example.org/{junk}", "example.org/hop"]
    for page in asyncio.run(reader.extract_many(urls)):
        assert page["content"] == "Hello" or page["error"]
