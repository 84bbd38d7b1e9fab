"""How the content is written."""

import pytest

from fansearch.reading.html import read_html

URL = "https://example.org/a/b"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ('<h2>Use<a href="#use">¶</a></h2><h3></h3><p>Text', "## Use\n\nText"),
        ("<ol><li>a<ul><li>b<li></ul><li>c</ol>", "1. a\n   - b\n2. c"),
        ("<p>a&nbsp;b<br><br><br>c&shy;d<p>&nbsp;", "a b\n\ncd"),
        ("<p><b>Note:</b>x_y is 4.7 [1] in C:\\tmp", "Note:x_y is 4.7 [1] in C:\\tmp"),
        ("<p>10<sup>6</sup> on the 4<sup>th</sup>", "10^6 on the 4th"),
        ("<p><del>$9</del> $5", "~~$9~~ $5"),
        ("<div><span>Ann</span><time>May 4</time></div>", "Ann May 4"),
        ("<p><ruby>東京<rt>とうきょう</rt></ruby>の天気", "東京の天気"),
        ('<p>So <math alttext="x^2"><mi>x</mi><mn>2</mn></math>', "So `$x^2$`"),
        ('<a href="/x">&nbsp;<div></div></a><a href="/y"><img alt=""></a>Text', "Text"),
        ("<center>a</center><center>b</center>", "a\n\nb"),
        ("<p># a<p>```<p>&lt;b> [x](javascript:y)", "\\# a\n\n\\```\n\n\\<b> [x]\\(javascript:y)"),
        ("<p><code>&lt;b>[x](y)</code>", "`<b>[x](y)`"),
        (
            '<div class="highlight-python"><pre><span class="linenos">1</span>'
            "<b>if</b> a:\n\n    <i>b</i>\n</pre></div>",
            "```python\nif a:\n\n    b\n```",
        ),
        ("<pre>```\nx</pre>", "````\n```\nx\n````"),
        ("<table><tr><td class=gutter>1<td><pre>x = 1</pre></table>", "```\nx = 1\n```"),
    ],
)
def test_blocks_and_text(html, markdown):
    assert read_html(html, URL).markdown == markdown


def cells(html):
    lines = read_html(f"<table>{html}</table>").markdown.splitlines()
    assert set(lines.pop(1)) == set("|- ")
    return [[cell.strip() for cell in line[1:-1].split(" | ")] for line in lines]


def test_spans_keep_values_under_their_headers():
    assert cells(
        "<tr><th>Site<th colspan=2>Output<tr><td rowspan=2>Bay<td>1<td rowspan=2>2<tr><td>3"
        "<tr><td colspan=2>All<td>4"
    ) == [["Site", "Output", "Output"], ["Bay", "1", "2"], ["Bay", "3", "2"], ["All", "", "4"]]


def test_a_cell_stays_on_one_line():
    assert cells("<tr><th>a<th>b<tr><td><p>x<p>y<br>z<td><ul><li>p|q<li>r</ul>") == [
        ["a", "b"],
        ["x y z", "p\\|q r"],
    ]


@pytest.mark.parametrize(
    ("head", "href", "target"),
    [
        ("", "c?d=1#e", "https://example.org/a/c?d=1#e"),
        ("", " //other.org/x y ", "https://other.org/x%20y"),
        ('<base href="/docs/">', "c", "https://example.org/docs/c"),
        ('<base href="javascript:x">', "https://other.org/", "https://other.org/"),
        ("", "JavaScript:go()", None),
        ("", "java&#9;script:go()", None),
        ("", "data:text/html,x", None),
        ("", "#top", None),
        ("", "http://[", None),
    ],
)
def test_links(head, href, target):
    document = read_html(f'{head}<p>See <a href="{href}" title="t">this</a>.', URL)
    assert document.markdown == (f"See [this]({target})." if target else "See this.")
    assert document.links == ((target,) if target else ())


def test_without_a_url_only_absolute_links_stay():
    assert read_html('<a href="/x">a</a> <a href="http://b.org">b</a>').markdown == (
        "a [b](http://b.org/)"
    )


def test_a_card_is_linked_once():
    card = '<a href="/x"><img src="data:,"><div>New</div><h3>Name</h3><p>About</p></a>'
    assert read_html(card, URL).markdown == "New\n\n### [Name](https://example.org/x)\n\nAbout"


def test_links_are_distinct_and_limited():
    page = "".join(f'<p><a href="/{n // 2}">link</a>' for n in range(600))
    assert read_html(page, URL).links == tuple(f"https://example.org/{n}" for n in range(200))
