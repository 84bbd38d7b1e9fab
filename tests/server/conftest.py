from contextlib import ExitStack

import pytest
from starlette.testclient import TestClient

from fansearch.testing import StandIns
from tests.server.running import HeldSearxng, app_for


@pytest.fixture
def stand_ins():
    """Their rows link to pages on loopback, so that nothing else is ever read."""
    with StandIns(readable=True) as running:
        yield running


@pytest.fixture
def held():
    with HeldSearxng() as provider:
        yield provider


@pytest.fixture
def connect(stand_ins):
    with ExitStack() as stack:

        def client(**settings):
            app = app_for(stand_ins, **{"fansearch_providers": "serper,searxng"} | settings)
            return stack.enter_context(TestClient(app, "http://127.0.0.1:8765"))

        yield client


@pytest.fixture
def api(connect):
    return connect()


@pytest.fixture
def outage(stand_ins):
    for stand_in in stand_ins:
        stand_in.fault = "bad_key"
