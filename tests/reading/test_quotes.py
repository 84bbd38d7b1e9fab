import pytest
from hypothesis import given
from hypothesis import strategies as st

from fansearch.reading.document import Document
from fansearch.reading.passages.quotes import find_quote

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
