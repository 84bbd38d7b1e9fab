import pytest

from fansearch import InternetSearch
from fansearch.testing import StandIns
from tests.reading.conftest import make_pdf, site  # noqa: F401


@pytest.fixture
def stand_ins(monkeypatch):
    """With readable pages, and in the environment too, where the hosts' adapters look."""
    with StandIns(readable=True) as running:
        for name, value in (running.env | {"FANSEARCH_PACING": "false"}).items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("FANSEARCH_ALLOW_HOSTS", "127.0.0.1")
        yield running


@pytest.fixture
def outage(stand_ins):
    for stand_in in stand_ins:
        stand_in.fault = "bad_key"


@pytest.fixture
def client(stand_ins):
    return InternetSearch()
