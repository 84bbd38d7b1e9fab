from functools import partial

import httpx
import pytest

from fansearch.reading import reader
from tests.server.running import TOKEN, app_for, in_thread

ARTICLE = (
    f"<title>Bees</title><article><p>{'Bees dance to show where flowers are. ' * 40}</article>"
)


@pytest.fixture
def made_up_web(monkeypatch):
    """Reading opens no socket and looks up no name, whatever URL a client invents."""

    async def resolve(host):
        return ["93.184.215.14"]

    def answer(request):
        status = 404 if "missing" in request.url.path else 200
        stream = httpx.ByteStream(ARTICLE.encode())
        return httpx.Response(status, headers={"Content-Type": "text/html"}, stream=stream)

    def transports(**_):
        return httpx.MockTransport(answer)

    offline = partial(reader.Reader, resolver=resolve, transports=transports)
    monkeypatch.setattr(reader, "Reader", offline)


@pytest.fixture
def url(stand_ins, made_up_web):
    app = app_for(stand_ins, fansearch_api_token=TOKEN, fansearch_sender="aiohttp")
    with in_thread(app) as running:
        yield running
