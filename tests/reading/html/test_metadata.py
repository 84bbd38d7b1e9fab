"""Title, author, date and encoding."""

import json

import pytest

from fansearch.reading.html import decode_text, read_html


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title> Tides &amp;\n time </title>", "Tides & time"),
        ("<title>Tides | The Post</title><h1>The Post</h1><h1>Tides</h1>", "Tides"),
        ("<title>Tides - The Post</title>" + meta("og:site_name", "The Post"), "Tides"),
        ("<title>Tides - a history</title>", "Tides - a history"),
        ("<svg><title>Icon</title></svg><h1>Tides</h1>", "Tides"),
        ("<p>Text", ""),
    ],
)
def test_title(html, title):
    assert read_html(html).title == title


@pytest.mark.parametrize(
    ("html", "author"),
    [
        (meta("citation_author", "Ng, A") + meta("citation_author", "Roy, B"), "Ng, A; Roy, B"),
        (
            json_ld(
                {"@graph": [{"@type": "Article", "author": {"@id": 1}}, {"@id": 1, "name": "Ann"}]}
            ),
            "Ann",
        ),
        ('<p class="byline">By Ann Ng</p>', "Ann Ng"),
        (meta("article:author", "https://example.org/ann"), None),
        (json_ld([3, {"@type": ["Article"], "author": [None, 4, {"name": []}]}]), None),
        ('<h1>T</h1><p>Text<div id="comments"><p class="author">A reader</div>', None),
    ],
)
def test_author(html, author):
    assert read_html(html).author == author


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-04T23:00:00-08:00", "2024/3/4", "20240304", "2024年3月4日"),
        *("March 4th, 2024", "Mon, 04 Mar 2024 10:00:00 GMT"),
    ],
)
def test_date_spellings(written):
    assert read_html(meta("date", written)).published == "2024-03-04"


@pytest.mark.parametrize("written", ["03/04/2024", "2024-13-45", "0001-01-01", "yesterday"])
def test_an_unclear_date_is_none(written):
    assert read_html(meta("date", written)).published is None


def test_the_date_is_not_taken_from_a_sidebar():
    page = '<aside><time datetime="2020-01-01">Old</time></aside><p>On <time>2024-03-04</time>'
    assert read_html(page).published == "2024-03-04"


def test_meta():
    page = '<html lang="de">' + meta("description", "Kurz") + meta("citation_doi", "10.1/x")
    assert read_html(page).meta == {"description": "Kurz", "doi": "10.1/x", "language": "de"}


TOKYO = "東京の天気"


@pytest.mark.parametrize(
    ("data", "content_type"),
    [
        (f"<meta charset=Shift_JIS><p>{TOKYO}".encode("shift_jis"), "text/html"),
        (f"<p>{TOKYO}".encode("gbk"), 'text/html; Charset="GB2312"'),
        (f"<meta charset=utf-8><p>{TOKYO}".encode("gbk"), "text/html;charset=gbk"),
        (f"<p>{TOKYO}".encode("utf-16"), "text/html; charset=latin1"),
        (f"<p>{TOKYO}".encode(), "text/html; charset=nonsense"),
        (f"\ufeff<meta charset=gbk><p>{TOKYO}", "text/html; charset=gbk"),
    ],
)
def test_page_encodings(data, content_type):
    assert read_html(data, content_type=content_type).markdown == TOKYO


@pytest.mark.parametrize(
    ("text", "codec", "content_type"),
    [
        (TOKYO, "shift_jis", "text/plain; charset=sjis"),
        (TOKYO, "utf-8", "application/json"),
        (TOKYO, "utf-8-sig", "text/plain; charset=gbk"),
        (TOKYO, "utf-16", ""),
        ("“café”", "cp1252", "text/plain; charset=iso-8859-1"),
        ("Write <meta charset=gbk> für das", "utf-8", "text/markdown"),
        ("", "utf-8", ""),
    ],
)
def test_text_encodings(text, codec, content_type):
    assert decode_text(text.encode(codec), content_type) == text


def test_a_papers_pdf_has_an_absolute_address():
    page = meta("citation_pdf_url", "../1.pdf")
    assert read_html(page, "https://b.org/abs/1").meta == {"pdf_url": "https://b.org/1.pdf"}


TEXT = "<p>The tide turns the blades twice a day, and salt wears the seals of the gearbox.</p>"
OLD, NEW = '<time datetime="2021-03-03">Then</time>', '<time datetime="2024-05-06">Now</time>'


@pytest.mark.parametrize(
    "other",
    [
        f'<div class="comment">{NEW}{TEXT}</div>',
        f"<section><h2>Antworten</h2><div>Ann, {NEW}{TEXT}</div></section>",
        f"<article><footer>{NEW}</footer><p>Well said.</p></article>",
        f'<div itemtype="https://schema.org/Comment">{meta("datePublished", "2024-05-06")}</div>',
        '<div id="comments"><time itemprop="datePublished">2024-05-06</time></div>',
        f"<p>The harbour, which has been shut for repairs to its wall, will open again on {NEW}.",
        '<p><time class="updated">2024-05-06</time></p>',
        json_ld([{"@type": "Product"}, {"@type": "Review", "datePublished": "2024-05-06"}]),
    ],
)
@pytest.mark.parametrize(
    ("own", "published"),
    [(OLD, "2021-03-03"), (f'<a href="/1">{OLD}</a>', "2021-03-03"), ("", None)],
)
def test_the_date_is_the_articles_or_none(other, own, published):
    assert read_html(f"<main><h1>Tides</h1>{own}{TEXT}{other}</main>").published == published


def test_a_date_may_end_the_article():
    page = f"<article><h1>Tides</h1>{TEXT * 20}<footer><time>3 March 2021</time></footer></article>"
    assert read_html(page).published == "2021-03-03"


def test_a_thread_has_the_date_of_its_first_post():
    posts = "".join(f'<article class="comment">{day}{TEXT}</article>' for day in (OLD, NEW, NEW))
    assert read_html(f"<h1>Q</h1>{posts}", "https://forum.b.org/").published == "2021-03-03"


@pytest.mark.parametrize(
    ("line", "day"),
    [
        ("Updated {}; published <time>2021-03-03</time>", "2021-03-03"),
        ("The fair opens on {}.", None),
        ("Posted on {}.", "2024-05-06"),
    ],
)
def test_the_words_before_a_date_say_what_it_is(line, day):
    page = f"<h1>Tides</h1><p>{line.format('<time>2024-05-06</time>')}</p>"
    assert read_html(page).published == day
