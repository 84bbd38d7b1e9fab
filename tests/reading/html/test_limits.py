"""Pages that are huge, deep or broken."""

import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fansearch.reading.document import Unreadable
from fansearch.reading.html import read_html


@pytest.mark.parametrize("opening", ["<div>", "<ul><li>", "<b>", "<blockquote>", "<table><tr><td>"])
def test_deep_nesting_keeps_the_text(opening):
    assert "bottom" in read_html(opening * 30_000 + "bottom").markdown


@pytest.mark.parametrize(
    "page",
    [
        "<table>" + "<tr><td colspan=1000 rowspan=65534>x<td>y" * 2000,
        "<table><tr>" + "<td>x" * 3000 + "<td rowspan=3000>y" + "<tr><td>z" * 3000,
    ],
    ids=["huge spans", "wide and long"],
)
def test_a_table_does_not_multiply(page):
    assert len(read_html(page).markdown) < 1_000_000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_unclosed_formatting_does_not_multiply(encoding):
    unclosed = "".join(f"<FONT size={n}>" for n in range(500))
    page = f"<p><code>a_b</code> <s>old</s>{unclosed}" + "<p>x" * 5000
    assert read_html(page.encode(encoding)).markdown == "`a_b` ~~old~~" + "\n\nx" * 5000


def test_a_long_base_does_not_multiply():
    page = f'<base href="https://example.org/{"x" * 2000}/">' + "<a href=y>z</a> " * 10_000
    markdown = read_html(page).markdown
    assert markdown.count("z") == 10_000
    assert len(markdown) < 5_000_000


@pytest.mark.parametrize(("count", "what"), [(150_001, "elements"), (300_001, "tags")])
def test_too_much_markup_is_refused(count, what):
    with pytest.raises(Unreadable, match=what) as refusal:
        read_html("<br>" * count)
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert (copy.error_type, str(copy)) == ("too_large", str(refusal.value))


TAGS = "a div p h1 main nav table tr td th pre sup del ul li form math svg noscript template br"
PIECES = st.one_of(
    st.builds(
        "<{} {}>".format,
        st.sampled_from([*TAGS.split(), "frameset", "title", "base", "section"]),
        st.sampled_from(["", "href=x", "href", "href=javascript:x", "colspan=3", "rowspan=²"]),
    ),
    st.sampled_from([f"</{tag}>" for tag in TAGS.split()]),
    st.sampled_from(["word ", "¶", "&nbsp;", "\ud800", "\0", "a long sentence " * 6]),
)


@given(st.lists(PIECES, min_size=10, max_size=60).map("".join))
def test_any_markup_gives_only_web_links(page):
    document = read_html(page, "https://example.org/")
    assert b"javascript:" not in document.markdown.encode()
    assert all(link.startswith("https://example.org/") for link in document.links)


BLOCKS = "a div p h1 h2 main nav table tr td sup ul li form span aside footer article button dt"
NAMES = ["", "href=x", "class=sidebar", "class=comment", "id=consent", "role=dialog"]
SHOWN = st.one_of(
    st.builds("<{} {}>".format, st.sampled_from(BLOCKS.split()), st.sampled_from(NAMES)),
    st.sampled_from([f"</{tag}>" for tag in BLOCKS.split()]),
    st.sampled_from([" WORD ", " WORD " + "and a long sentence " * 5]),
)


@given(st.lists(SHOWN, min_size=10, max_size=40))
def test_each_visible_word_is_either_kept_or_set_aside(pieces):
    page = "".join(piece.replace("WORD", f"w{n}z") for n, piece in enumerate(pieces))
    document = read_html(page, "https://example.org/")
    written = re.findall(r"w\d+z", document.markdown + document.aside)
    assert sorted(written) == sorted(re.findall(r"w\d+z", page))


def test_threads_get_the_same_results():
    pages = [f"<nav>Menu</nav><h1>Page {n}</h1>" + f"<p>Text {n}" * 200 for n in range(24)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read_html, pages)) == list(map(read_html, pages))
