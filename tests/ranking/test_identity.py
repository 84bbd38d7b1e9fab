from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fansearch.ranking.identity import (
    arxiv_id,
    arxiv_pdf,
    doi_in_key,
    row_id,
    url_key,
    without_tracking,
)

SAME = [
    ("https://docs.example/", "https://docs.example/#/"),
    ("https://docs.example/#/a b", "https://docs.example#!/a%20b/?utm_source=x#top"),
    ("https://example.org/p", "http://www.example.org/p/?utm_source=x#top"),
    ("https://example.org", "HTTPS://Example.ORG:443/"),
    ("https://example.org/p", "http://example.org.:80/a/../p?gclid=1&FBCLID=2"),
    ("https://example.org/p?a=1&b=2", "https://example.org/p/?b=2&srsltid=x&a=1"),
    ("https://example.org/s?q=a+b", "https://example.org/s?q=a%20b"),
    ("https://bücher.example/Café_(x)", "https://xn--bcher-kva.example/Caf%c3%a9_%28x%29"),
    ("https://en.wikipedia.org/wiki/Tide", "https://en.m.wikipedia.org/wiki/Tide"),
    ("https://www.example.co.uk/p", "https://m.example.co.uk/p"),
    ("https://example.org/p", "https://amp.example.org/p?amp=1"),
    ("https://example.org/p", "https://www.google.com/amp/s/example.org/p"),
    ("https://example.org/p", "https://example-org.cdn.ampproject.org/c/s/www.example.org/p"),
]
DIFFERENT = [
    ("https://docs.example/#/install", "https://docs.example/#/upgrade"),
    ("https://docs.example/?v=2#!install", "https://docs.example/?v=2"),
    ("https://docs.example/#/item?id=1", "https://docs.example/#/item?id=2"),
    ("https://example.org/map?utm_zone=32", "https://example.org/map?utm_zone=33"),
    ("https://example.org/watch?v=aa", "https://example.org/watch?v=bb"),
    ("https://example.org/Doc", "https://example.org/doc"),
    ("https://example.org/p", "https://example.org:8443/p"),
    ("https://example.org/p", "https://docs.example.org/p"),
    ("https://example.org/a%2Fb", "https://example.org/a/b"),
    ("https://example.org/a%3Fb", "https://example.org/a?b"),
    ("https://example.org/s?q=c%2B%2B", "https://example.org/s?q=c++"),
    ("https://example.org/s?q=a%26b=1", "https://example.org/s?q=a&b=1"),
    ("https://example.org/%B0%A1", "https://example.org/%B0%A2"),
    ("https://example.org/f?ref=main", "https://example.org/f?ref=dev"),
    ("https://example.org/f?a=1&a=2", "https://example.org/f?a=2&a=1"),
    ("https://mobile.de/", "https://amp.de/"),
    ("https://mobile.co.uk/", "https://amp.co.uk/"),
]

labels = st.text("bcdxyz019", min_size=1, max_size=5)
segments = st.text("abZ09-_~(),é中 ", min_size=1, max_size=6).filter(lambda s: s == s.strip())


@pytest.mark.parametrize(("one", "other"), SAME)
def test_spellings_of_one_page_share_a_key_and_an_id(one, other):
    assert url_key(one) is not None
    assert url_key(one) == url_key(other)
    assert row_id(one) == row_id(other)


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_different_pages_stay_apart(one, other):
    assert url_key(one) != url_key(other)
    assert row_id(one) != row_id(other)


@pytest.mark.parametrize(
    "url",
    [
        "",
        "example.org",
        "http://",
        "http://[::1",
        "https://a b.org/",
        "javascript:x",
        "ftp://a.org",
    ],
)
def test_what_is_no_web_address_has_no_key(url):
    assert url_key(url) is None


@given(st.text() | st.text().map("https://example.org/".__add__) | st.just("http://a.org/\ud800"))
def test_no_text_raises(text):
    for function in (url_key, row_id, without_tracking, arxiv_id, arxiv_pdf, doi_in_key):
        assert isinstance(function(text), str | None)


def test_nested_amp_caches_do_not_recurse_without_end():
    assert url_key("https://" + "google.com/amp/s/" * 3000 + "example.org/p")


@given(labels, st.lists(segments, max_size=3))
def test_the_key_ignores_decoration_and_is_its_own_key(label, path):
    key = url_key(f"https://{label}.org/" + "/".join(path))
    encoded = "/".join(map(quote, path))
    assert key == url_key(f"http://WWW.{label.upper()}.org:80/{encoded}/?utm_medium=a#part")
    assert key == url_key(f"https://{key}")


@given(st.lists(st.sampled_from(["a=1", "b=%20", "utm_id=3", "gclid=", "c", ""]), max_size=4))
def test_removing_tracking_keeps_the_page(pairs):
    url = f"https://example.org/P/?{'&'.join(pairs)}#top"
    clean = without_tracking(url)
    assert "utm_" not in clean and "gclid" not in clean
    assert clean.startswith("https://example.org/P/") and clean.endswith("#top")
    assert url_key(clean) == url_key(url)
    assert without_tracking(clean) == clean


@pytest.mark.parametrize(
    ("url", "paper"),
    [
        ("https://arxiv.org/abs/2403.01234v2", "2403.01234"),
        ("http://export.arxiv.org/pdf/2403.01234v1.pdf", "2403.01234"),
        ("https://ar5iv.labs.arxiv.org/html/2403.01234", "2403.01234"),
        ("https://arxiv.org/abs/math.GT/0309136?context=math", "math/0309136"),
        ("https://doi.org/10.48550/arXiv.2403.01234", "2403.01234"),
        ("https://notarxiv.org/abs/2403.01234", None),
        ("https://arxiv.org/list/cs.AI/2403", None),
    ],
)
def test_arxiv_identifiers(url, paper):
    assert arxiv_id(url) == paper


def test_the_open_pdf_keeps_the_version():
    assert arxiv_pdf("http://arxiv.org/abs/2403.01234v2") == "https://arxiv.org/pdf/2403.01234v2"
    assert arxiv_pdf("https://example.org/abs/2403.01234") is None


@pytest.mark.parametrize(
    ("url", "doi"),
    [
        ("https://dx.doi.org/10.1234%2FAbC", "10.1234/abc"),
        ("https://dl.acm.org/doi/pdf/10.1145/123.456?download=true", "10.1145/123.456"),
        ("https://link.springer.com/content/pdf/10.1007/s1-2.pdf", "10.1007/s1-2"),
        ("https://www.frontiersin.org/articles/10.3389/fx.2020.1/full", "10.3389/fx.2020.1"),
        ("https://journals.plos.org/plosone/article?id=10.1371/j.pone.1", "10.1371/j.pone.1"),
        ("https://www.biorxiv.org/content/10.1101/2020.01.123v2.full.pdf", "10.1101/2020.01.123"),
        ("https://www.nature.com/articles/s41586-021-03819-2", "10.1038/s41586-021-03819-2"),
        ("https://pubs.acs.org/doi/suppl/10.1021/ab1/suppl_file/ab1_si.pdf", None),
        ("https://link.springer.com/article/10.1007/s1-2/figures/3", None),
        ("https://journals.plos.org/plosone/article/comments?id=10.1371/j.pone.1", None),
        ("https://www.altmetric.com/details/doi/10.1234/abc", None),
        ("https://example.org/search?q=10.1234/abc", None),
        ("https://example.org/docs/10.2/install", None),
    ],
)
def test_dois(url, doi):
    assert doi_in_key(url_key(url)) == doi


def test_the_id_of_an_ordinary_page_is_the_released_one():
    assert row_id("https://example.org/p?a=1#top") == "ed9b6ca085"
