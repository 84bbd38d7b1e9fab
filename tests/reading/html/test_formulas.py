"""Formulas, and raised and lowered text."""

import pytest

from fansearch.reading.html import read_html

POWER = "<msup><mn>10</mn><mn>5</mn></msup>"
FRACTION = "<mfrac><mn>3</mn><mn>4</mn></mfrac>"
SUM = "<mrow><mi>n</mi><mo>+</mo><mn>1</mn></mrow>"
TEX = '<annotation encoding="application/x-tex">10^5</annotation>'


def read(html):
    return read_html(f"<main><div>{html}</div></main>").markdown


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("10<sup>6</sup> cells on the 4<sup>th</sup>", "10^6 cells on the 4th"),
        ("2<sup>n+1</sup> and 2<sup><i>n</i> + 1</sup>", "2^(n+1) and 2^(n + 1)"),
        ("10<sup>6 </sup>cells, 10<sup>6</sup><b>cells</b>", "10^6 cells, 10^(6)cells"),
        ("10<sup>−</sup><sup>6</sup> m", "10^−6 m"),
        ("2<sup>2<sup>n</sup></sup>", "2^(2^n)"),
        ("H<sub>2</sub>O, x<sub>i</sub>, a<sub>i,j</sub>", "H₂O, x_i, a_(i,j)"),
        ("<sup>14</sup>C", "^(14)C"),
        ("1<sup>3</sup>&frasl;<sub>4</sub> cups", "1 3⁄4 cups"),
        ('1<span class="sr-only">+</span><span>1</span>⁄<span>2</span> in', "1+1⁄2 in"),
        ('10<span style="font-size:70%; vertical-align: super">6</span>', "10^6"),
        ('10<span class="sup">6</span> <span class="sub-title">A</span>', "10^6 A"),
        ('in 2019<sup><a href="#n">12</a>,<a href="#m">13</a></sup>.', "in 2019^(12,13)."),
        ('in 2019<a href="#n"><sup>12</sup></a>.', "in 2019^12."),
        ('in 2019<sup><a href="#n">[12]</a></sup>.', "in 2019[12]."),
        ('in 2019<a class="note" href="#n">12</a>, see <a href="#t">3</a>', "in 2019^12, see 3"),
        ('Fig&nbsp;<a href="#f">1</a> [<a href="#a">1</a>,<a href="#b">2</a>]', "Fig 1 [1,2]"),
        ("5 m<sup>2</sup>/s or 1/<sub>2</sub>", "5 m^2/s or 1/2"),
        ('10<span style="position:relative;top:-4pt">6</span>', "10^6"),
        ('CO<span style="vertical-align:-0.3em">2</span>', "CO₂"),
        ('10<span style="position:relative;top:0">6</span>', "106"),
        ('<style>.a,.c3{vertical-align:super}</style>10<span class="c1 c3">6</span>', "10^6"),
        ("<style>.c{text-decoration:line-through}</style><span class=c>$9</span>", "~~$9~~"),
        ('$7<span class="price-cents">49</span>', "$7 49"),
        ("<span>2023</span><span>45%</span>", "2023 45%"),
        ('5<img alt="×" src="x.gif">3 or 5<img src="y.gif">3', "5×3 or 5 3"),
        ("<code>2<sup>31</sup></code>", "`2^31`"),
        ("<p>x<sup>2</sup></p><p>Next", "x^2\n\nNext"),
    ],
)
def test_raised_and_lowered_text_stays_apart(html, text):
    assert read(html) == text


def test_a_title_keeps_its_exponent():
    assert read_html("<h1>Counting 10<sup>6</sup> cells</h1>").title == "Counting 10^6 cells"


@pytest.mark.parametrize(
    ("mathml", "text"),
    [
        (FRACTION, "3/4"),
        (POWER, "10^5"),
        (f"<mn>2</mn>{FRACTION}", "2 3/4"),
        (f"{FRACTION}<mi>x</mi>", "3/4 x"),
        (f"{POWER}<mi>m</mi>", "10^5 m"),
        ("<mn>2</mn><mo>&InvisibleTimes;</mo><mi>x</mi><mi>y</mi>", "2xy"),
        ("<mi>sin</mi><mo>&ApplyFunction;</mo><mi>x</mi>", "sin x"),
        (f"<mfrac>{SUM}<mn>2</mn></mfrac>", "(n+1)/2"),
        (f"<msup><mn>2</mn>{SUM}</msup><mo>=</mo><mn>8</mn>", "2^(n+1)=8"),
        (f"<msup>{FRACTION}<mn>2</mn></msup>", "(3/4)^2"),
        ("<msubsup><mi>x</mi><mi>i</mi><mn>2</mn></msubsup>", "x_i^2"),
        (f"<msqrt>{SUM}</msqrt>", "√(n+1)"),
        ("<mroot><mn>27</mn><mn>3</mn></mroot>", "27^(1/3)"),
        ("<mmultiscripts><mi>C</mi><mprescripts/><none/><mn>14</mn></mmultiscripts>", "^(14)C"),
        ("<mtable>" + "<mtr><mtd><mn>1</mn></mtd><mtd><mn>0</mn></mtd></mtr>" * 2, "1, 0; 1, 0"),
        (f"<semantics>{POWER}<annotation-xml><cn>5</cn></annotation-xml></semantics>", "10^5"),
    ],
)
def test_mathml_is_a_line_of_text(mathml, text):
    assert read(f"<math>{mathml}</math>") == text


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (
            f'<span class="katex"><span class="katex-mathml"><math><semantics>{POWER}{TEX}'
            '</semantics></math></span><span class="katex-html" aria-hidden="true">105'
            "</span></span>",
            "`$10^5$`",
        ),
        (
            '<mjx-container class="MathJax CtxtMenu_Attached_0"><mjx-math aria-hidden="true">105'
            f"</mjx-math><mjx-assistive-mml><math>{POWER}</math></mjx-assistive-mml></mjx-container>",
            "10^5",
        ),
        (
            '<span class="MathJax_Preview">105</span><span class="MathJax"><nobr>105</nobr>'
            f'<math>{POWER}</math></span><script type="math/tex">10^5</script>',
            "`$10^5$`",
        ),
        (
            '<span class="mwe-math-element"><span style="display: none"><math alttext="10^5">'
            f'{POWER}</math></span><img class="mwe-math-fallback-image-inline" alt="10^5"></span>',
            "`$10^5$`",
        ),
        (f'<span hidden><math>{POWER}</math></span><img src="f.png" alt="">', "10^5"),
        ('<img class="latex" src="f.png" alt="10^5">', "`$10^5$`"),
        (f"<mml:math>{POWER.replace('<m', '<mml:m').replace('</m', '</mml:m')}</mml:math>", "10^5"),
        ('<mjx-container><svg><path d=""/></svg></mjx-container>', "[formula]"),
    ],
)
def test_a_formula_is_said_once(formula, text):
    assert read(f"About {formula} cells") == f"About {text} cells"


def test_a_formula_does_not_fuse():
    assert read(f"2<math>{FRACTION}</math><math>{POWER}</math>cups") == "2 3/4 10^5 cups"
