"""Others' text stays text, and stays between our tags."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from fansearch import Outcome, Results, SearchUnavailable
from fansearch.untrusted import as_text, quoted, unquoted

PIECES = [*"<>![]()\\`'\"=/ x\n", "img", "script", "src", "https://a.example", "\x1b", "\u202e"]
PIECES += ["</untrusted-report>", "<!--", "](", "\U000e0041", "\u200b"]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


def live_markup(markdown):
    """Links, images and tags, less those like `vector<int>`, which name no element."""
    tokens = [
        it for block in MarkdownIt().parse(markdown) for it in (block, *(block.children or ()))
    ]
    return [
        it
        for it in tokens
        if it.type in ("image", "link_open", "html_inline", "html_block")
        and not re.fullmatch(r"(?i)<(?!(img|script)\b)\w+[\w :.]*>", it.content)
    ]


def markdown(text):
    row = {"title": text, "url": "https://a.example/", "snippet": text, "venue": text, "id": "1"}
    return Results([row], answered=True).to_markdown()


@pytest.mark.parametrize(
    "text",
    [
        "std::vector<int> and Map<String, List<T>>, Box<S> or vector<std::string>",
        "a_b * c**2, vec![1, 2], x[0], a<b, AT&T, p < 0.05, C# #1",
        "if a < b and c > d",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert as_text(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "![x](https://a.example/p.png)",
        r"\[x\\](https://a.example)",
        "see<script>alert(1)</script>",
        "see<SCRIPT>",
        "see<x onfocus=alert(1)>",
        '<img src="x" alt="',
        "<https://a.example>",
        "<!-- hidden -->",
        "<\u200bscript> [x]\u200b(y)",
    ],
)
def test_markup_in_a_row_is_not_live(text):
    assert live_markup(text.replace("\u200b", "").lstrip("\\") + '">')
    assert not live_markup(markdown(text))


@given(texts)
def test_no_row_becomes_markup_or_hides_anything(text):
    shown = markdown(text)
    assert not live_markup(shown)
    assert not set(shown) & set("\x1b\u202e\U000e0041\u200b")


@given(texts)
def test_no_report_can_close_its_tags(text):
    outcomes = {"searxng": Outcome("error", "upstream", f"START {text} END")}
    results = Results(providers=outcomes)
    for message in (results.to_markdown(), str(SearchUnavailable(results.failures))):
        ours, theirs = unquoted(message)
        assert message.count("</untrusted-report>") == 1
        assert re.search("START.*END", theirs)
        assert "START" not in ours
        assert "END" not in ours


def test_no_message_needs_no_tags():
    assert quoted("") == ""
