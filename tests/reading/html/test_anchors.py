"""Where a URL's fragment leads in the Markdown."""

import pytest

from fansearch.reading.html import read_html


@pytest.mark.parametrize(
    ("html", "line"),
    [
        ('<h2 id="a"> Use <a href="#a">¶</a></h2>', "## Use"),
        ('<section id="a">\n<span id="b"></span><header><h2>Use</h2></header></section>', "## Use"),
        ('<section><span id="a"></span><h2>Use</h2></section>', "## Use"),
        ('<a name="a"></a><h3>Use</h3>', "### Use"),
        ('<p><a name="a"></a></p><h3>Use</h3>', "### Use"),
        ('<h2><span id="a">Use</span></h2>', "## Use"),
        ('<h2><a name="a" href="https://b.org/">Use</a></h2>', "## [Use](https://b.org/)"),
        ('<div><h2>Use</h2><a id="user-content-a" href="#a"></a></div>', "## Use"),
        ('<dl><dt id="a"><code>run</code>(x)</dt><dd>Runs.</dd></dl>', "`run`(x)"),
    ],
)
def test_a_name_leads_to_the_line_of_its_heading(html, line):
    document = read_html(f'<h1 id="top">Tides</h1><p>Café 🌊</p>{html}<p>End</p>')
    assert document.anchors["top"] == 0
    assert document.markdown[document.anchors["a"] :].splitlines()[0] == line


def test_other_names_lead_nowhere():
    page = '<nav><h2 id="a">Menu</h2></nav><h1>T</h1><p id="b">Text</p><h2>Use</h2>'
    assert read_html(page).anchors == {}
