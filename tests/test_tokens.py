import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fansearch.tokens import count_tokens, cut_to_tokens, fits

PARTS = ["bees ", "Honey. ", "蜜蜂", "\n\n", "🐝", " " * 40, "\ud83d", "<|endoftext|>"]
texts = st.lists(st.sampled_from(PARTS) | st.text(max_size=4), max_size=80).map("".join)


def test_the_count_is_that_of_o200k_base():
    assert count_tokens("The quick brown fox jumps over the lazy dog.") == 10
    assert count_tokens("お誕生日おめでとう") == 8  # 9 in cl100k_base


@pytest.mark.parametrize(
    ("text", "tokens"),
    [("\ud83d", 1), ("<|endoftext|>", 7), (" bee" * 500_000, 500_000)],
    ids=["surrogate", "special", "huge"],
)
def test_text_that_a_tokenizer_may_refuse_is_counted(text, tokens):
    assert count_tokens(text) == tokens


@given(texts, st.integers(-1, 80))
def test_a_cut_fits_and_fills_the_budget(text, budget):
    start = cut_to_tokens(text, budget)
    assert text.startswith(start)
    assert count_tokens(start) <= max(budget, 0)
    assert start == text or count_tokens(start) >= budget - 4
    assert budget < 0 or fits(text, budget) == (count_tokens(text) <= budget)


def test_no_tokenizer_is_loaded_without_a_budget():
    code = (
        "import sys, fansearch, fansearch.tools;"
        "fansearch.Results([dict(title='A', url='http://a', snippet='', id='1')]).to_markdown();"
        "sys.exit('splintr' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
