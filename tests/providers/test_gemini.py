"""Gemini by key, and on Vertex with a made-up credentials file and a loopback token URL."""

import json
import sys
from urllib.parse import urlsplit

import anyio
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from fansearch.providers.base import Failure
from fansearch.settings import Settings
from fansearch.testing import StandIns

NAME = "google_grounded"
REDIRECT = "https://vertexaisearch.cloud.google.com/grounding-api-redirect/abc"


def reply(**grounding):
    parts = [{"text": "Hmm.", "thought": True}, {"text": "**Tides** rise."}, {"toolCall": {}}]
    return {"candidates": [{"content": {"parts": parts}, "groundingMetadata": grounding}]}


def test_hits_are_marked_and_the_answer_is_unchanged(ask):
    page = ask(NAME).parse(
        reply(
            groundingChunks=[
                {},
                {"web": {"uri": REDIRECT, "title": "example.org"}},
                {"web": {"uri": "https://www.google.com/search?q=a b", "title": "Weather"}},
            ],
            groundingSupports=[
                {"segment": {"text": "**Tides** rise."}, "groundingChunkIndices": [1]}
            ],
            webSearchQueries=["tides"],
            searchEntryPoint={"renderedContent": "<div>chips</div>"},
        )
    )
    [hit] = page.hits
    assert (hit.url, hit.snippet, hit.generated, hit.unresolved) == (REDIRECT, "Tides rise.", 1, 1)
    assert page.answer["text"] == "**Tides** rise."
    assert page.answer["citations"][0]["supports"] == ["**Tides** rise."]
    assert page.answer["search_suggestions"] == "<div>chips</div>"
    assert page.answer["search_queries"] == ["tides"]


@pytest.mark.parametrize(
    ("status", "body", "reason", "advice"),
    [
        (200, reply(), "no_search", "does not show"),
        (200, reply(webSearchQueries=["tides"]), "no_search", "does not show"),
        (400, {"error": {"details": [{"reason": "API_KEY_INVALID"}]}}, "bad_key", "GEMINI_"),
        (404, {"error": {"message": "No such model"}}, "misconfigured", "GEMINI_GROUNDING_MODEL"),
        (429, {"error": {"message": "free_tier_requests, limit: 0"}}, "quota", "enable billing"),
        (429, {"error": {"message": "quota", "details": [{"retryDelay": "7s"}]}}, "rate_limit", ""),
    ],
)
def test_failures(status, body, reason, advice, ask):
    with pytest.raises(Failure) as caught:
        ask(NAME).parse(body, status)
    assert caught.value.reason == reason
    assert advice in caught.value.advice
    assert caught.value.retry_after == (7 if reason == "rate_limit" else None)


def test_only_its_own_links_are_resolved(ask, dead_url, default_urls):
    local = ask(NAME).provider
    assert local.may_resolve(f"{dead_url}/grounding-api-redirect/abc")
    assert not any(map(local.may_resolve, [REDIRECT, f"{dead_url}0/a", f"{dead_url}@x.test/"]))
    real = ask(NAME, settings=Settings(None, gemini_api_key="k")).provider
    assert real.may_resolve(REDIRECT)
    assert not real.may_resolve(REDIRECT.replace(".com/", ".com.x.test/"))
    assert urlsplit(REDIRECT).netloc in real.destinations()


def test_each_path_gets_only_its_own_filter(ask):
    options = {"after": "2025-03-01", "before": "2025-03-31", "exclude_domains": "x.org"}
    by_key = ask(NAME, **options)
    period = {"startTime": "2025-03-01T00:00:00Z", "endTime": "2025-03-31T23:59:59Z"}
    assert by_key.fields["tools"] == [{"googleSearch": {"timeRangeFilter": period}}]
    vertex = ask(NAME, settings=Settings(None, google_cloud_project="p"), **options)
    assert vertex.fields["tools"] == [{"googleSearch": {"excludeDomains": ["x.org"]}}]
    assert (by_key.applied, vertex.applied) == (set(), {"exclude_site"})


@pytest.mark.parametrize(
    ("location", "host"),
    [("global", "aiplatform"), ("us-east1", "us-east1-aiplatform"), ("eu", "aiplatform.eu.rep")],
)
def test_vertex_hosts(location, host, ask, default_urls):
    settings = Settings(None, google_cloud_project="p", google_cloud_location=location)
    assert ask(NAME, settings=settings).request.url.startswith(
        f"https://{host}.googleapis.com/v1beta1/projects/p/locations/{location}/publishers/google/"
    )


@pytest.fixture
def vertex(ask, tmp_path, monkeypatch):
    """The file is always named, so google-auth never looks for a metadata server."""
    file = tmp_path / "account.json"
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(file))
    monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "p")
    monkeypatch.setenv("GOOGLE_CLOUD_QUOTA_PROJECT", "payer")

    def build(token_url=None):
        if token_url:
            key = rsa.generate_private_key(65537, 1024).private_bytes(
                serialization.Encoding.PEM,
                serialization.PrivateFormat.PKCS8,
                serialization.NoEncryption(),
            )
            account = {"type": "service_account", "client_email": "a@example.org"}
            account |= {"private_key": key.decode(), "token_uri": token_url}
            file.write_text(json.dumps(account))
        return ask(NAME, settings=Settings(None)).provider

    return build


@pytest.mark.anyio
async def test_many_callers_share_one_token(vertex, dead_url):
    with StandIns() as stand_ins:
        server = stand_ins[NAME]
        provider = vertex(f"{server.url}/token")
        async with anyio.create_task_group() as group:
            for _ in range(8):
                group.start_soon(provider.authorize)
        headers = await provider.authorize()
        assert len(server.other_requests) == 1
    assert headers == {"Authorization": "Bearer stand-in-token", "x-goog-user-project": "payer"}
    assert set(provider.destinations()) == {urlsplit(url).netloc for url in (server.url, dead_url)}


@pytest.mark.anyio
async def test_a_missing_file_or_token_server_is_named(vertex, dead_url):
    with pytest.raises(Failure, match="No usable Google credentials") as caught:
        await vertex().authorize()
    assert "gcloud auth" in caught.value.advice
    with pytest.raises(Failure) as caught:
        await vertex(f"{dead_url}/token").authorize()
    assert caught.value.reason == "unreachable"


@pytest.mark.anyio
async def test_a_missing_extra_is_named(vertex, monkeypatch):
    monkeypatch.setitem(sys.modules, "google.auth", None)
    with pytest.raises(Failure) as caught:
        await vertex().authorize()
    assert "fansearch[vertex]" in caught.value.advice
