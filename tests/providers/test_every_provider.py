"""What must hold for all providers, whatever the query and whatever the reply."""

from datetime import timedelta
from urllib.parse import quote_plus, urlsplit

import httpx
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from fansearch import json_codec
from fansearch.providers.base import Failure
from fansearch.providers.common.requests import get
from fansearch.providers.registry import BUILT_IN
from fansearch.query.dates import span
from fansearch.query.parse import parse_query
from fansearch.settings import Settings
from fansearch.testing import StandIns

CASES = [(name, vertical) for name, it in BUILT_IN.items() for vertical in sorted(it.verticals)]
every_provider = pytest.mark.parametrize("name", BUILT_IN)
junk = st.recursive(
    st.none() | st.booleans() | st.integers(-5, 10**12) | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=3,
)


@pytest.fixture(scope="module")
def replies():
    """A good reply for each provider and vertical, fetched over loopback."""
    bodies = {}
    with StandIns() as stand_ins, httpx.Client(trust_env=False) as client:
        for name, vertical in CASES:
            provider = BUILT_IN[name](Settings(None, **stand_ins.settings))
            request = provider.request(parse_query("tidal power", vertical=vertical))
            reply = client.request(
                request.method, request.url, headers=request.headers, content=request.body
            )
            bodies[name, vertical] = reply.content
            assert set(provider.destinations()) == {urlsplit(stand_ins[name].url).netloc}
    return bodies


def check(page):
    for hit in page.hits:
        assert hit.url.startswith(("http://", "https://")) and hit.url.isascii()
        assert 0 < len(hit.title) <= 300 and len(hit.snippet) <= 1000
        assert all(isinstance(author, str) for author in hit.authors)
        assert hit.published is None or span(hit.published)
    json_codec.dumps(page.answer)


def places(value):
    """Each container within a JSON value, with each of its keys."""
    keys = value if isinstance(value, dict) else range(len(value))
    for key in list(keys)[: None if isinstance(value, dict) else 2]:
        yield value, key
        if isinstance(value[key], dict | list) and key != "abstract_inverted_index":
            yield from places(value[key])


@pytest.mark.parametrize(("name", "vertical"), CASES)
def test_any_field_may_have_any_type(name, vertical, ask, replies):
    asked, body = ask(name, vertical=vertical), replies[name, vertical]
    rows = len(asked.parse(body).hits)
    assert rows >= 10
    if not body.startswith(b"{"):
        return
    data = json_codec.loads(body)
    for container, key in list(places(data)):
        original = container[key]
        for wrong in (None, 7, "x", [[]], {"a": None}):
            container[key] = wrong
            try:
                page = asked.parse(data)
            except Failure:
                assert isinstance(original, dict | list), f"a bad {key} lost the whole reply"
            else:
                check(page)
                assert len(page.hits) >= rows - 1 or isinstance(original, dict | list)
                if len(page.hits) < rows and isinstance(original, str) and key != "uri":
                    assert page.partial  # Gemini has sources that are no pages, and have no "uri"
        container[key] = original


@every_provider
@settings(max_examples=20)
@given(
    status=st.sampled_from([200, 200, 200, 202, 302, 400, 401, 403, 429, 500]),
    cut=st.tuples(st.floats(0, 1), st.integers(0, 30_000)),
    patch=st.binary(max_size=20) | junk.map(json_codec.dumps),
)
def test_damaged_replies_raise_only_failure(name, ask, replies, status, cut, patch):
    body = replies[name, "web"]
    start = int(cut[0] * len(body))
    for damaged in (patch, body[:start] + patch + body[start + cut[1] :]):
        try:
            check(ask(name).parse(damaged, status))
        except Failure as failure:
            assert 0 < len(failure.message) < 500


@every_provider
@pytest.mark.parametrize(
    "body",
    [b"", b"{}", b"[]", b"\xff\x00", b"[" * 5000, b"<html><title>Log in</title><p>" + b"x" * 900],
    ids=["empty", "object", "list", "binary", "deep", "html"],
)
def test_a_reply_that_is_no_search_is_never_empty(name, body, ask):
    with pytest.raises(Failure) as caught:
        ask(name).parse(body)
    assert caught.value.reason == "bad_reply"
    assert "<" not in caught.value.message


@every_provider
@settings(max_examples=20)
@given(
    st.lists(st.sampled_from(["&num=1", "#", "%", "?", "\r\nX: 1", '","a":"', " ", "é", "\ud800"]))
)
def test_query_text_changes_one_field_and_no_header(name, ask, pieces):
    plain, odd = ask(name, "tides"), ask(name, "tides " + "".join(pieces))
    assume(not odd.query.filters)
    assert (odd.path, odd.request.headers) == (plain.path, plain.request.headers)
    assert odd.fields.keys() == plain.fields.keys()
    assert sum(odd.fields[field] != plain.fields[field] for field in plain.fields) <= 1
    assert odd.request.url.isascii()


@given(st.text('a1 ,.:()"-+&é'))
def test_values_are_encoded_as_the_standard_library_does(text):
    assert get("", {"q": text}, {}).url == f"?q={quote_plus(text, ',:')}"


FILTERS = {
    "site": {"include_domains": "example.org"},
    "exclude_site": {"exclude_domains": "example.org"},
    "filetype": {"text": "spring tides filetype:pdf"},
    "phrase": {"text": '"spring tides"'},
    "exclude_word": {"text": "spring tides -moon"},
    "intitle": {"text": "spring intitle:tides"},
    "inurl": {"text": "spring tides inurl:docs"},
    "date": {"recency": "week"},
    "country": {"country": "DE"},
    "language": {"language": "de"},
}


@pytest.mark.parametrize(("name", "vertical"), CASES)
def test_a_filter_called_native_is_declared_and_is_in_the_request(name, vertical, ask):
    plain = ask(name, "spring tides", vertical=vertical)
    for kind, options in FILTERS.items():
        asked = ask(name, **{"text": "spring tides", **options}, vertical=vertical)
        assert asked.applied <= asked.provider.filters & {kind}
        assert not asked.applied or asked.fields != plain.fields, kind


@every_provider
def test_a_recency_request_repeats_and_extreme_dates_build(name, ask):
    first = ask(name, recency="week")
    later = ask(name, recency="week", now=first.query.now + timedelta(seconds=2))
    assert (first.request.url, first.request.body) == (later.request.url, later.request.body)
    for day in ("0001-01-01", "9999-12-31"):
        for options in ({"after": day}, {"before": day}, {"after": day, "before": day}):
            for vertical in first.provider.verticals:
                assert ask(name, vertical=vertical, **options).request.url
