import ssl

import httpx
import pytest

from fansearch.testing import StandIns

UNUSED_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # spares loading the CA bundle each time


@pytest.fixture
def stand_ins():
    with StandIns() as running:
        yield running


@pytest.fixture
def http():
    with httpx.Client(verify=UNUSED_TLS, trust_env=False, timeout=5) as client:
        yield client


@pytest.fixture
def ask(http):
    """Searches a Serper stand-in."""

    def post(url, query="bees", route="search", timeout=5, **fields):
        headers = {"X-API-KEY": "key"}
        body = {"q": query, **fields}
        return http.post(f"{url}/{route}", json=body, headers=headers, timeout=timeout)

    return post
