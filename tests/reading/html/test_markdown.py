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


@pytest.mark.parametrize(
    "lines",
    [
        '<pre><span style="display:block">a = 1</span><span style="display: block">b = 2</span>',
        '<pre><code><span class="line"><b>a</b> = 1</span><span class="line">b = 2</span></code>',
        '<pre><span class="line">a = 1</span>\n<span class="line">b = 2</span></pre>',
        '<pre><span class="line"><span class="ln">1</span>a = 1\n</span><span class="line">b = 2',
        '<pre><span class="token-line">a = 1<br></span><span class="token-line">b = 2<br></span>',
        '<pre><span class="r">a = 1</span><span class="r">b = 2</span></pre>',
        '<pre><span class="r">a = 1</span><span class="r lit">b = 2</span></pre>',
        "<pre><code>a = 1</code><code>b = 2</code></pre>",
        "<pre><button>Copy</button><div>a = 1</div><div>b = 2</div></pre>",
        '<code><span style="display:block">a = 1</span><span style="display:block">b = 2</span>',
        '<div style="white-space: pre;"><div>a = 1</div><div>b = 2</div></div>',
    ],
)
def test_code_keeps_its_lines(lines):
    assert read_html(lines).markdown == "```\na = 1\nb = 2\n```"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ('<pre><i class="t a">f</i><i class="t b">()</i></pre>', "```\nf()\n```"),
        ("<pre><span class=n>a</span><span class=o>=</span><b>1</b></pre>", "```\na=1\n```"),
        ('<span style="display:block">1</span><span style="display:block">2</span>', "1\n\n2"),
        ("<p><code>a</code><code>b</code>", "`a` `b`"),
        ("<x-price>12</x-price><x-stock>5 left</x-stock>", "12 5 left"),
        ("<ol reversed><li>a<li>b</ol>", "- (2) a\n- (1) b"),
        ("<ol start=4><li>a<li value=9>b<li>c</ol>", "- (4) a\n- (9) b\n- (10) c"),
        ('<p><span style="text-decoration: line-through">$9</span>$5', "~~$9~~$5"),
        ('<ul><li><svg aria-label="Not included"></svg>Backups</ul>', "- Not included Backups"),
    ],
)
def test_neighbours_and_numbers_keep_their_meaning(html, markdown):
    assert read_html(html).markdown == markdown


@pytest.mark.parametrize(
    ("cell", "meaning"),
    [
        ('<svg aria-hidden="true"></svg><span class="sr-only">Yes</span>', "Yes"),
        ('<span aria-hidden="true">✓</span><div class="visually-hidden">Yes</div>', "Yes"),
        ('<i class="fa fa-xmark"></i><span class="sr-only">No</span> (soon)', "No (soon)"),
        ('<svg></svg><span class="Icon_screenReader__a1">Yes</span>', "Yes"),
        ('<img src="a.png" alt="Supported">', "Supported"),
        ("<svg><title>Partly</title></svg>", "Partly"),
        ('<div role="img" aria-label="4 of 5"></div>', "4 of 5"),
        ('<span class="dot" title="Down"></span>', "Down"),
        ('<div><span aria-hidden="true">✗</span></div>', "✗"),
        ('<i class="fas fa-check"></i>', "✓"),
        ('<svg class="lucide lucide-x"></svg>', "✗"),
        ('<svg><use href="#icon-check"></use></svg>', "✓"),
        ('<img src="/no/tick.gif">', "✓"),
        ('<input type="checkbox" checked disabled>', "[x]"),
        ("<select><option>S<option selected>M</select>", "M"),
        ('<span class="tooltip">12</span>', "12"),
        ("<div><button>Buy</button></div>", "Buy"),
        ('<img alt="Peru"> Peru', "Peru"),
        ('<span style="display:none">0012</span>12', "12"),
        ("<span hidden><img alt=Secret></span>", ""),
    ],
)
def test_a_cell_keeps_its_meaning_however_it_is_drawn(cell, meaning):
    assert cells(f"<tr><th>Plan<th>Backups<tr><td>Basic<td>{cell}")[1] == ["Basic", meaning]


def test_a_table_made_of_roles():
    row = '<div role="row"><div role="{0}">{1}</div><div role="{0}">{2}</div></div>'
    rows = row.format("columnheader", "Plan", "Price") + row.format("cell", "Basic", "$5")
    markdown = read_html(f'<div role="table">{rows}</div>').markdown
    assert markdown == "| Plan | Price |\n| --- | --- |\n| Basic | $5 |"
