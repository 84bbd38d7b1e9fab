"""Beside the snippet, a hit keeps all that the provider sent of the page."""

import pytest

from fansearch.engine.cache import StoredPage
from fansearch.providers.common.rows import MAX_SNIPPET, MAX_TEXT
from fansearch.store.codec import decode

URL = "https://example.org/tides"
FILLER = "The sea rises and falls. " * 60
END = "Spring tides come twice a month."


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("tavily", {"results": [{"url": URL, "content": FILLER + END}]}),
        ("exa", {"results": [{"url": URL, "text": FILLER + END}]}),
        ("searxng", {"results": [{"url": URL, "content": FILLER + END}]}),
        ("youcom", {"results": {"web": [{"url": URL, "snippets": [FILLER, END]}]}}),
        ("youcom", {"results": {"web": [{"url": URL, "snippets": [*"abcdef", END]}]}}),
        ("brave", {"web": {"results": [{"url": URL, "extra_snippets": [f"<b>{END}</b>"]}]}}),
    ],
)
def test_text_beyond_the_snippet_is_kept(ask, name, body):
    (hit,) = ask(name).parse(body).hits
    assert hit.text.endswith(END)
    assert END not in hit.snippet
    assert len(hit.snippet) <= MAX_SNIPPET


@pytest.mark.parametrize(("sent", "kept"), [(END, 0), (FILLER * 100, MAX_TEXT)])
def test_a_short_text_is_not_kept_twice_and_a_long_one_is_bounded(ask, sent, kept):
    (hit,) = ask("tavily").parse({"results": [{"url": URL, "content": sent}]}).hits
    assert len(hit.text) == kept


def test_a_stored_hit_without_text_opens():
    page = decode(b'{"depth":10,"hits":[{"url":"u","title":"t","snippet":"s"}]}', StoredPage)
    assert (page.hits[0].snippet, page.hits[0].text) == ("s", "")
