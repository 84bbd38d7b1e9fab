"""Quotes that have a text's letters and digits, and another meaning."""

import pytest

from fansearch.reading.document import Document
from fansearch.reading.passages.quotes import find_quote


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        ("It grows with height^2 in adults", "height² in adults", "height in adults"),
        ("BMI^1 is weight/height^2 here", "BMI is weight/height^2", "weight/height here"),
        ("Seen^1 in mice^2 too", "Seen in mice too", "mice^3 too"),
        ("Seen in mice.^2 Not in rats", "in mice. Not in rats", "mice 2"),
        ("It gives 5 mW at most", "5 mw at most", "5 MW at most"),
        ("Take:\n\n- 5 mg daily", "- 5 mg daily", "-5 mg daily"),
        ("Net income (500) in all", "income (500) in", "Net income 500"),
        ("| Net | (12) |", "(12)", "12"),
        ("It was $(1,200.50) then", "$(1,200.50)", "1,200.50"),
        ("Net income 500 in all", "income 500", "Net income (500)"),
        ("Lee (2019) saw 9 (45%) in (3)", "Lee 2019 saw 9, 45%, in 3", "Lee 2018"),
        ("It is √2 long", "√2 long", "2 long"),
        ("共三十五人", "三十五人", "十五人"),
        ("价格5万元", "5万元", "价格5"),
    ],
)
def test_only_the_true_quote_is_found(text, true, false):
    assert find_quote(Document(text), true).found
    assert not find_quote(Document(text), false).found
