from datetime import UTC, datetime
from urllib.parse import parse_qsl, urlsplit

import pytest

from fansearch import json_codec
from fansearch.http.messages import Response
from fansearch.providers.registry import BUILT_IN
from fansearch.query.parse import parse_query
from fansearch.settings import Settings

NOW = datetime(2026, 6, 15, 12, 34, 56, 789, tzinfo=UTC)
KEYS = {name: "test-key" for name in Settings.model_fields if name.endswith("_api_key")}


class Asked:
    """One query at one provider: the request that it builds, and its reading of any reply."""

    def __init__(self, provider, query):
        self.provider, self.query = provider, query
        self.request = provider.request(query)
        self.applied = provider.applies(query)
        self.path = urlsplit(self.request.url).path
        body = self.request.body or urlsplit(self.request.url).query.encode()
        is_json = self.request.headers.get("Content-Type") == "application/json"
        self.fields = json_codec.loads(body) if is_json else dict(parse_qsl(body.decode()))

    def parse(self, body, status=200):
        raw = body if isinstance(body, bytes) else json_codec.dumps(body)
        return self.provider.parse(Response(status, raw), self.query)

    def follow(self, page):
        return Asked(self.provider, page.next)


@pytest.fixture
def ask():
    """Nothing is sent: these tests only build requests and parse bytes."""
    usual = Settings(None, **KEYS)

    def ask(name, text="tides", settings=usual, **options):
        return Asked(BUILT_IN[name](settings), parse_query(text, **{"now": NOW, **options}))

    return ask


@pytest.fixture
def default_urls(monkeypatch):
    """For tests that look at a provider's real address, and send nothing."""
    for name in Settings.model_fields:
        if name.endswith("_url"):
            monkeypatch.delenv(name.upper(), raising=False)
