"""Plain fields stay as they are, and markup becomes the text that a reader sees."""

import pytest

from fansearch import SyncInternetSearch, rank
from fansearch.providers.common.markup import without_markdown, without_markup
from fansearch.providers.common.text import plain
from fansearch.testing import StandIns

TITLE = 'Why <meta charset="utf-8"> comes first'
SNIPPET = "Write <b>bold</b>, <br/> or &lt; in <title>a page</title>."


def math(formula):
    return f"<math>{formula}</math>".replace("<m", "<mml:m").replace("</m", "</mml:m")


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("std::vector<int> where a < b > c", "std::vector<int> where a < b > c"),
        ("The <b> tag, ?a=1&copy=2", "The <b> tag, ?a=1&copy=2"),
        ("<b>Tide</b>s &amp; moons&#x27;&nbsp;pull", "Tides & moons' pull"),
        ("<jats:p>H<jats:sub>2</jats:sub>O</jats:p><jats:p>x &lt;y&gt;</jats:p>", "H₂O x <y>"),
        ('R&amp;amp;D<br>cut <span class="a">off', "R&D cut off"),
        ("&amp;lt; is &lt;", "&lt; is <"),
        ("10<sup>6</sup> cells, 2<sup><i>n</i>+1</sup>", "10^6 cells, 2^(n+1)"),
        ("<jats:sup>13</jats:sup><i>C</i> in the 2<sup>nd</sup>", "^(13)C in the 2nd"),
        (math("<msup>\n <mn>10</mn>\n <mn>5</mn>\n</msup>") + " K", "10^5 K"),
        (math("<mn>1</mn><mfrac><mn>3</mn><mn>4</mn></mfrac>"), "1 3/4"),
        (math("<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></mfrac>"), "(a+b)/2"),
        (math("<msubsup><mi>x</mi><mi>i</mi><mn>2</mn></msubsup>"), "x_i^2"),
        (math("<msqrt><mn>2</mn></msqrt><mroot><mi>x</mi><mn>3</mn></mroot>"), "√(2) x^(1/3)"),
        (
            math("<mmultiscripts><mi>C</mi><mprescripts/><none/><mn>14</mn></mmultiscripts>"),
            "^(14)C",
        ),
        (math("<semantics><mi>x</mi><annotation>\\x</annotation></semantics>"), "x"),
        (f"<alternatives><tex-math>$x$</tex-math> {math('<mi>x</mi>')}</alternatives>", "x"),
        (" a\n\tb\x1b[0m\u202e c ", "a b[0m c"),
        ("word " * 30, "word " * 19 + "word…"),
        (["list"], ""),
    ],
)
def test_markup(raw, text):
    assert plain(without_markup(raw), 100) == text


def test_markdown_goes_and_code_stays():
    assert without_markdown("## A **b** [c](https://x.org)![d](/e.png)") == "A b c"
    code = "f(**kwargs) or 2**8 in C# with a[0](x)"
    assert without_markdown(code) == code


@pytest.mark.parametrize(
    "name", ["searxng", "serper", "serply", "tavily", "youcom", "brave", "duckduckgo", "arxiv"]
)
def test_text_that_looks_like_markup_arrives_whole(name):
    with StandIns() as stand_ins:
        url = "https://arxiv.org/abs/2403.01234"
        stand_ins[name].rows = [{"url": url, "title": TITLE, "snippet": SNIPPET}]
        with SyncInternetSearch(**stand_ins.settings, fansearch_providers=name) as search:
            [row] = search.search("meta charset")
    assert (row["title"], row["snippet"]) == (TITLE, SNIPPET)


def test_searxng_relays_crossrefs_markup(ask):
    row = {"url": "https://example.org", "content": "<jats:p>Kelp</jats:p>", "engine": "crossref"}
    assert ask("searxng").parse({"results": [row]}).hits[0].snippet == "Kelp"


def test_a_callers_own_rows_are_plain_text():
    [row] = rank("meta charset", {"own": [{"url": "https://example.org", "title": TITLE}]})
    assert row["title"] == TITLE
