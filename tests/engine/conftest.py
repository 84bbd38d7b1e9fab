import time

import pytest

from fansearch import SyncInternetSearch


@pytest.fixture
def make(stand_ins):
    """Builds a client of the stand-ins. Pacing and the cache are off unless asked for."""
    plain = {"fansearch_pacing": False, "fansearch_cache_seconds": 0}
    return lambda **overrides: SyncInternetSearch(**stand_ins.settings | plain | overrides)


@pytest.fixture
def eventually():
    def wait(condition):
        give_up_at = time.monotonic() + 10
        while not condition():
            assert time.monotonic() < give_up_at, "it never happened"
            time.sleep(0.005)

    return wait


@pytest.fixture
def status_of():
    return lambda search, name: next(it for it in search.providers() if it.name == name)
