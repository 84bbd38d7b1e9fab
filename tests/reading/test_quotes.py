import random
import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fansearch.reading.document import Document
from fansearch.reading.passages.quotes import Match, find_quote
from fansearch.reading.passages.splitting import GAP
from fansearch.results import Results

TEXT = """# Hives

The [keeper](https://example.org/k_(x)) said it’s **unsafe** to open a non-toxic hive at −5 °C.
Yields rose 3.5% to 1,250 kg in 2019–2021, and the ﬁrst inter-
national buyer can't pay $40. Bees[1] fly far. Output was 10² units of CO₂, with p < 0.05.

[Page 2]

> The café is “very
> busy” in May. 固态电池不会在2027年量产。वह काम करता है।"""


@pytest.mark.parametrize(
    "quote",
    [
        "The keeper said it's unsafe",
        '"the  KEEPER\r\nsaid…"',
        "a nontoxic hive at -5°C",
        "a non toxic hive",
        "rose 3.5 % to 1,250 kg in 2019-2021",
        "the first international buyer",
        "Bees fly far",
        "Bees[1] fly far",
        "units of CO2",
        "p<0.05. The cafe\u0301 is 'very busy'",
        "> The café is",
        "电池不会在 2027 年量产",
        "काम करता है",
    ],
)
def test_typesetting_does_not_matter(quote):
    assert find_quote(Document(TEXT), quote).found


@pytest.mark.parametrize(
    "quote",
    [
        "said it's safe",
        "safe to open",
        "toxic hive",
        "hive at 5 °C",
        "5 °C",
        "rose 35%",
        "rose 3",
        "5% to 1,250",
        "rose 3.5 to",
        "to 1.250 kg",
        "250 kg",
        "in 2019-2022",
        "buyer can",
        "pay €40",
        "Bees[2] fly",
        "was 102 units",
        "p > 0.05",
        "The keeper … hive",
        "example org",
        "固态电池会在2027年量产",
        "कम करता है",
    ],
)
def test_words_and_numbers_do(quote):
    assert not find_quote(Document(TEXT), quote).found


@pytest.mark.parametrize(
    ("text", "same", "different"),
    [
        (
            "We saw 10^6 cells",
            ["10⁶ cells", "10<sup>6</sup> cells", "10^{6}", "saw 10^(6)"],
            ["106 cells", "10 cells", "saw 10", "6 cells", "10 6 cells", "10^-6", "10^60"],
        ),
        ("We saw 10⁻⁶ g", ["10^-6 g", "10^−6"], ["10^6 g", "10-6 g", "-6 g", "10 g"]),
        ("We saw 10<sup>6</sup> cells", ["10^6 cells"], ["106 cells", "10 cells"]),
        ("It takes 2^(n+1) steps", ["2ⁿ⁺¹ steps"], ["2n+1", "2^n+1", "2^(n-1)", "2 steps"]),
        ("有10^(6)个细胞", ["10^6个", "10⁶个细胞"], ["106个", "10个"]),
        ("Add H₂O to x_i", ["H2O", "H<sub>2</sub>O to xi"], ["H3O", "Add H", "HO"]),
        ("Some cells^1 grew.^(2,3) In mice[4] too", ["cells grew. In mice too"], ["cells^2"]),
        ("Some cells¹² grew in 2019³ too", ["cells grew in 2019 too"], ["12 grew", "20193"]),
        ("It is 5 km^2 or 2 miles² wide", ["5 km² or"], ["5 km or", "is 5 km", "2 miles wide"]),
        ("So E = mc^2 holds", ["E=mc²"], ["E = mc holds", "E = mc^3"]),
        ("Of 10[2](#note) hives", ["Of 10 hives", "10[2] hives"], ["102 hives"]),
        ("Give 2.5 mg", ["2.5mg"], ["5 mg", ".5 mg", "25 mg", "2,5 mg", "Give 2", "2. 5 mg"]),
        ("Give 2·5 mg or .5 g", ["2·5 mg"], ["5 mg", "5 g"]),
        ("Give 1 500 mg", ["1\u202f500 mg"], ["500 mg", "Give 1"]),
        ("Give 1½ or ¾ cup", ["1 1/2 or 3/4 cup"], ["11/2", "34 cup", "Give 1"]),
        ("Give 5–10 mg", ["5 - 10 mg"], ["5 10 mg", "510 mg", "10 mg", "Give 5", "5 * 10 mg"]),
        ("It lost -$5 or − 7 °C", ["lost −$5 or -7"], ["$5", "5 or", "7 °C", "or +7"]),
        ("If x - 1 != 1e-5", ["x−1 != 1e−5"], ["x 1", "x + 1", "1 = 1e-5", "1e5"]),
        ("COVID-19 cost 5k", ["Covid 19 cost"], ["COVID-18", "cost 5"]),
        ("Run handlers[i](5) now", ["handlers[i](5)"], ["handlers[i](6)"]),
        (
            "See [it](https://a.org/1)",
            ["See it", "[it](https://a.org/1)"],
            ["[it](https://a.org/2)"],
        ),
        ("- 2 eggs\n- 3 figs", ["2 eggs, 3 figs", "- 2 eggs - 3 figs"], ["2 eggs - 4 figs"]),
        (
            "[Page 1]\n\nBees fly. They\n\n[Page 2]\n\nsting. Bees rest.",
            ["[Page 2] Bees rest", "They sting", "They [Page 2] sting"],
            ["[Page 1] Bees rest", "They [Page 3] sting", "Page 2"],
        ),
        (
            "| In |\n| --- |\n| 1 |\n| 2 |\n\n| Out |\n| --- |\n| 3 |",
            ["| In |\n| --- |\n| 2 |"],
            ["| In |\n| --- |\n| 3 |", "| Out |\n| --- |\n| 2 |"],
        ),
    ],
)
def test_numbers_are_what_a_reader_sees(text, same, different):
    assert [quote for quote in same + different if find_quote(Document(text), quote).found] == same


def test_a_quote_cannot_run_from_the_content_into_the_margins():
    document = Document("[Page 1]\n\nBees are", title="asleep", aside="dangerous")
    assert find_quote(document, "asleep") == Match(True, "asleep", None)
    assert not find_quote(document, "Bees are dangerous").found


def test_the_closest_passage_comes_with_its_page():
    match = find_quote(Document(TEXT), "The café is very quiet in May")
    assert (match.found, match.page) == (False, 2)
    assert "busy” in May." in match.passage
    assert "keeper" not in match.passage
    assert find_quote(Document(TEXT), "fly far").passage == "Bees[1] fly far."


@given(st.lists(st.text("abéß蜜3.,-'$%", min_size=1, max_size=6), max_size=12), st.data())
def test_any_run_of_whole_words_is_found(words, data):
    words = ["one", *words, "end"]
    start = data.draw(st.integers(0, len(words) - 1))
    assert find_quote(Document(" ".join(words)), "  ".join(words[start:])).found


@pytest.mark.anyio
async def test_four_verdicts(reader, site, article):
    footer = "<footer>Honey is not for infants.</footer>"
    url = site.add("/", article("Bees dance to point at flowers. " * 9) + footer)
    down = site.add("/down", status=500)
    asked = [(url, "Bees dance"), (url, "not for infants"), (url, "Bees sing to point")]
    replies = [await reader.check_quote(*one) for one in (*asked, (down, "a"), ("0badc0de00", "a"))]
    verdicts = [reply["verdict"] for reply in replies]
    assert verdicts == ["found", "found", "not_found", "unreachable", "unknown_source"]
    assert "Bees dance to point" in replies[2]["passage"]
    assert site.hits("/") == 1
    with pytest.raises(ValueError, match="quote"):
        await reader.check_quote(url, " “…” ")


@pytest.mark.anyio
async def test_raised_text_on_a_page(reader, site, article):
    url = site.add("/", article("We grew 10<sup>6</sup> cells in mice<sup>3</sup> that year."))
    quotes = ["10^6 cells", "10⁶ cells", "in mice that year", "106 cells", "10 cells"]
    verdicts = [(await reader.check_quote(url, quote))["verdict"] for quote in quotes]
    assert verdicts == ["found"] * 3 + ["not_found"] * 2


def random_document(dice, kind, make_pdf):
    """Its digits are 1 to 4, so a text with a 7 is surely not in it."""

    def sentence():
        words = ["honey", "bees", "wax", "queen", "N", "N.N mg", "-N", "N-N", "N NNN", "$N", "N%"]
        words += {
            "html": ["N<sup>N</sup>", "hive<sup><a href=#N>N</a></sup>", "<a href=/N>a. B</a>"],
            "markdown": ["N²", "[N](/N)", "[a. B](https://a.org/N)", "蜜蜂N只。", "− N", "**N**"],
            "pdf": ["N/N", "[N]", "Source: N"],
        }[kind]
        return "The " + " ".join(dice.choices(words, k=dice.choice([4, 9, 60]))) + "."

    def block():
        lines = [sentence() for _ in range(dice.choice([1, 3, 12]))]
        prose = " ".join(lines)
        if kind == "pdf":
            return "\n".join(textwrap.wrap(prose, 90)[:50])
        shapes = [
            ("<p>{}</p>", "{} "),
            ("<h3>Honey N</h3><ol>{}</ol>", "<li>{}"),
            ("<table><tr><th>Hive N<th>Note{}</table>", "<tr><td>N<td>{}"),
            ("<pre class=language-py>{}</pre>", "{}\n"),
            ("<blockquote>{}</blockquote>", "<p>{}"),
            ("<aside>{}</aside>", "<p>{}"),
        ]
        if kind == "markdown":
            shapes = [
                ("{}\n\n", "{} "),
                ("### Honey N\n\n{}\n", "- {}\n"),
                ("| Hive N | Note |\n| --- | --- |\n{}\n", "| N | {} |\n"),
                ("~~~py\n{}~~~\n\n", "{}\n"),
                ("{}\n", "> {}\n"),
            ]
        whole, line = dice.choice(shapes)
        return whole.format("".join(map(line.format, lines)))

    blocks = [re.sub(r"N(?!ote)", lambda _: dice.choice("1234"), block()) for _ in range(6)]
    return make_pdf(*blocks) if kind == "pdf" else "".join(blocks)


@pytest.mark.anyio
@pytest.mark.parametrize("kind", ["html", "markdown", "pdf"])
async def test_each_passage_is_found_and_no_changed_digit_is(reader, site, make_pdf, kind):
    dice, changed = random.Random(kind), 0
    for number in range(6):
        body = random_document(dice, kind, make_pdf)
        url = site.add(f"/{number}", body, f"text/{kind}; charset=utf-8")
        query, budget = dice.choice(["honey queen", "wax mg"]), dice.choice([150, 400, 900])
        results = Results([{"id": "a", "url": url}], query=query, answered=True, providers={})
        (source,) = (await reader.research(results, max_tokens=budget, deadline=20))["sources"]
        chosen = (await reader.extract(url, query=query, max_tokens=budget))["content"]
        start = await reader.extract(url, max_tokens=budget)
        second = await reader.extract(url, max_tokens=budget, offset=start.get("next_offset"))
        for passage in [*source["passages"], chosen, *chosen.split(GAP), second["content"]]:
            check = await reader.check_quote(url, passage)
            assert check["verdict"] == "found", passage
            assert (await reader.check_quote(url, check["passage"]))["verdict"] == "found", check
            if digits := [digit.start() for digit in re.finditer("[1-4]", passage)]:
                at, changed = dice.choice(digits), changed + 1
                false = f"{passage[:at]}7{passage[at + 1 :]}"
                assert (await reader.check_quote(url, false))["verdict"] == "not_found", false
    assert changed > 20
