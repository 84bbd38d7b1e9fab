"""A loopback site of our own, a fake network, and small PDFs."""

import asyncio
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from fansearch.reading.reader import Reader
from fansearch.settings import Settings


class Site(ThreadingHTTPServer):
    """Serves what `add` was given: bytes or text, or a function that writes the reply itself."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.routes, self.requests, self.connections = {}, [], 0
        self.over = threading.Event()

    def add(self, path, body=b"", content_type="text/html", status=200, **headers):
        self.routes[path] = body if callable(body) else (body, content_type, status, headers)
        return f"http://{self.host}{path}"

    def hang(self, path):
        return self.add(path, lambda handler: self.over.wait(20))

    def hits(self, path):
        return sum(request.path == path for request in self.requests)

    async def asked(self, count=1):
        """Waits until so many requests have come."""
        async with asyncio.timeout(20):
            while len(self.requests) < count:
                await asyncio.sleep(0.005)

    def verify_request(self, request, client_address):
        self.connections += 1
        return True

    def handle_error(self, request, client_address):
        """A reader that gives up closes its socket, which is no fault."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
        route = self.server.routes.get(self.path, (b"gone", "text/plain", 404, {}))
        self.server.requests.append(self)
        with suppress(OSError):
            route(self) if callable(route) else self.reply(*route)

    do_POST = do_GET

    def reply(self, body, content_type="text/html", status=200, headers=None):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        fields = {"content_type": content_type, "content_length": len(body), **(headers or {})}
        for name, value in fields.items():
            if value is not None:
                self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def serving():
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=(0.005,), daemon=True).start()
        yield site
        site.over.set()
        site.shutdown()


@pytest.fixture
def site():
    """The reader may reach this one."""
    yield from serving()


@pytest.fixture
def forbidden():
    """And not this one."""
    yield from serving()


@pytest.fixture
def rows():
    """What searches have returned, by id."""
    return {}


class ReaderOfResults(Reader):
    """Its `research()` takes the results of a search that has ended."""

    async def research(self, results, **options):
        ended = asyncio.Future()
        ended.set_result(results)
        search = SimpleNamespace(query=results.query, task=ended, held_up_by_model=False)
        return await super().research(search, **options)


@pytest.fixture
async def make_reader(rows):
    made = []

    async def recall(row_id):
        return rows.get(row_id)

    def make(network=None, **settings):
        made.append(ReaderOfResults(Settings(**settings), recall, **(network or {})))
        return made[-1]

    yield make
    for reader in made:
        await reader.close()


@pytest.fixture
def reader(make_reader, site):
    return make_reader(fansearch_allow_hosts=site.host)


@pytest.fixture(scope="session")
def article():
    def build(*paragraphs, title="Bees"):
        body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
        return f"<!doctype html><title>{title}</title><main><article>{body}</article></main>"

    return build


@pytest.fixture(scope="session")
def make_pdf():
    """A PDF with one page for each text. A page given as bytes is its raw content stream."""

    def build(*pages, trailer=b""):
        kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
        objects = [
            b"<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>".encode(),
            b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        ]
        for page in pages:
            if isinstance(page, str):
                lines = "".join(f"({line}) Tj T* " for line in page.split("\n"))
                page = f"BT /F 10 Tf 12 TL 50 740 Td {lines}ET".encode()
            objects += [
                b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents %d 0 R"
                b"/Resources<</Font<</F 3 0 R>>>>>>" % (len(objects) + 2),
                b"<</Length %d>>stream\n%s\nendstream" % (len(page), page),
            ]
        data, table = bytearray(b"%PDF-1.4\n"), bytearray()
        for number, content in enumerate(objects, 1):
            table += b"%010d 00000 n \n" % len(data)
            data += b"%d 0 obj\n%s\nendobj\n" % (number, content)
        size, start = len(objects) + 1, len(data)
        data += b"xref\n0 %d\n0000000000 65535 f \n%s" % (size, table)
        data += b"trailer\n<</Size %d/Root 1 0 R%s>>\n" % (size, trailer)
        return bytes(data + b"startxref\n%d\n%%%%EOF" % start)

    return build
