import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fansearch.reading.passages.excerpts import best_passages, from_offset
from fansearch.reading.passages.preparing import prepare
from fansearch.reading.passages.scoring import pool_of
from fansearch.reading.passages.splitting import GAP, headings
from fansearch.tokens import count_tokens

URL = "https://example.org/a/long/path?with=query"
PARTS = [
    "bees ",
    "Honey. ",
    "蜜蜂",
    "。",
    "\n",
    "\n\n",
    "# ",
    "```\n",
    "| a |",
    "[Page 2]",
    "🐝",
    " ",
]
texts = st.lists(st.sampled_from(PARTS) | st.text(max_size=4), max_size=150).map("".join)
FILLER = [f"Nothing much happened on day {n}, and the day after was the same." for n in range(60)]
PROSE = [
    f"{word} came and went, and" + " nothing changed at all and" * 8 + " so on." for word in "abcde"
]


def excerpt(text, query, max_tokens, offset):
    start = from_offset(text, max_tokens, offset)
    if not query:
        return start
    return best_passages(pool_of(query, [prepare(text, "", query, offset)]), start, max_tokens)


def choose(paragraphs, query, max_tokens):
    return excerpt("\n\n".join(paragraphs), query, max_tokens, 0)


@given(texts, st.integers(4, 90))
def test_continuing_loses_nothing_and_keeps_the_bound(text, budget):
    parts, offset = [], 0
    while offset is not None:
        part = excerpt(text, None, budget, offset)
        parts.append(part.content)
        offset = part.next_offset
    assert "".join(parts) == text
    assert max(map(count_tokens, parts)) <= budget


@given(texts, st.sampled_from(["bee", "蜜蜂", "honey bees", "?"]), st.integers(4, 120))
def test_passages_keep_the_bound(text, query, budget):
    assert count_tokens(excerpt(text, query, budget, 0).content) <= budget


@pytest.mark.parametrize(
    "text", [f"Read all of [the guide]({URL}) now. ", f"请看[指南]({URL})再说"]
)
def test_no_cut_splits_a_url(text):
    for budget in range(40, 120):
        content = excerpt(text * 20, None, budget, 0).content
        assert content.count("](") == content.count(f"]({URL})") > 0


def test_the_best_passages_come_in_document_order_without_link_targets():
    weak = f"A [queen]({URL}) is larger than the workers, and she lives for several years."
    strong = "In summer the queen lays about two thousand eggs in the course of each day."
    part = choose([*FILLER, weak, *FILLER, strong, *FILLER], "How many eggs do queens lay?", 300)
    assert re.search(rf"A queen is larger.*{re.escape(GAP)}.*{strong}", part.content, re.DOTALL)
    assert part.next_offset is None


def test_only_the_opening_and_what_is_near_a_match_are_given():
    content = choose([*FILLER * 3, "Queens lay eggs.", *FILLER * 3], "eggs", 4000).content
    assert "Queens lay eggs." in content
    assert count_tokens(content) < 600


@pytest.mark.parametrize(
    ("first", "second", "chosen"),
    [
        ("The queen lays eggs in spring", "The queen lays eggs in summer", "spring"),
        ("The queen lays eggs in spring", "The queen lays eggs: 900 in May, 2,000 in June", "June"),
    ],
)
def test_of_equal_matches_the_earlier_wins_or_the_one_with_facts(first, second, chosen):
    more = ", and the workers" + " look after them and" * 9 + " after her."
    text = [*map(str.lower, PROSE), first + more, *PROSE[:1], second + more, *PROSE]
    assert chosen in choose(text, "queen eggs", 68).content.partition("\n")[0]


def test_one_mention_deep_in_a_long_text_comes_before_its_opening():
    opening = "It was 1850 in Kent when Ann, Bob and Carl set up 12 hives. " * 14
    assert "eggs" in choose([opening, *FILLER * 50, "It has eggs."], "eggs", 100).content


def test_no_budget_is_topped_up_with_half_a_sentence():
    text = [f"Hive {n} gave honey" + ", and then more" * 9 + ", but not in May." for n in range(30)]
    for budget in range(70, 300, 7):
        passages = choose(text, "honey", budget).content.split(GAP)
        assert all(re.fullmatch(r"Hive.*May\.", one, re.DOTALL) for one in passages)


def test_a_rare_word_counts_for_more_than_a_common_one():
    text = [*PROSE, f"They use it. {PROSE[0]}", *PROSE, f"It is propolis. {PROSE[1]}", *PROSE]
    assert "propolis" in choose(text, "use propolis", 70).content


def test_a_word_of_another_language_matches_in_its_other_forms():
    text = [*FILLER, "Kraliçenin yumurtaları günde iki bini bulur.", *FILLER]
    assert "iki bini" in choose(text, "kraliçe kaç yumurta", 90).content


@pytest.mark.parametrize("budget", [250, 1000, 8000])
@pytest.mark.parametrize("query", [None, "honey 蜂蜜"])
@pytest.mark.parametrize("sentence", ["Hive {} gave more honey than before. ", "第{}箱蜂蜜很多。"])
def test_a_budget_is_filled(budget, query, sentence):
    text = ["".join(map(sentence.format, range(n * 50, n * 50 + n % 30 + 1))) for n in range(90)]
    assert 0.85 * budget <= count_tokens(choose(text, query, budget).content) <= 0.95 * budget


def test_chinese_needs_no_spaces():
    filler = "今天的足球比赛非常精彩，双方都踢得很好。" * 40
    content = choose(
        [f"{filler}固态电池预计在二零二八年量产。{filler}"], "固态电池量产时间", 200
    ).content
    assert "固态电池预计在二零二八年量产。" in content


def test_a_heading_speaks_for_its_section():
    section = [
        "## Swarming",
        FILLER[0],
        "Half of the colony leaves with the old queen in late May.",
    ]
    assert "late May" in choose([*FILLER, *section, "## Other", *FILLER], "swarming", 120).content


def test_a_passage_keeps_its_page_fence_and_table_head():
    code = "```py\n" + "\n".join(f"name_{n} = {n}\n" for n in range(200)) + "```"
    table = "| Hive | Kilos |\n| --- | --- |\n" + "\n".join(f"| h{n} | 1 |" for n in range(200))
    text = ["[Page 1]", *FILLER, "[Page 2]", code, table]
    in_code = choose(text, "150", 150).content
    assert re.search(r"\[Page 2\]\n\n```py\n[^`]*name_150 = 150[^`]*\n```", in_code)
    assert re.search(
        r"2\]\n\n\| Hive \| Kilos \|\n\| ---[^…]*h150", choose(text, "h150", 150).content
    )


def test_code_that_is_cut_keeps_both_fences():
    code = "```py\n" + "\n".join(f"name_{n} = {n}" for n in range(400)) + "\n```"
    for line in range(100, 170):
        for passage in choose([code], f"{line}", 60).content.split(GAP):
            assert re.fullmatch(r"```py\n(name_\d+ = \d+\n)+```", passage)


def test_a_heading_needs_no_blank_line_and_a_comment_is_none():
    assert headings("Bees.\n## Wax\n```\n# not one\n```") == [(2, "Wax", 6)]


def test_no_match_says_so_and_gives_the_start():
    part = choose(FILLER, "zebra", 100)
    assert part.content.startswith(FILLER[0])
    assert part.next_offset and "No passage matches" in part.note


def test_a_large_budget_is_filled_though_its_parts_count_for_less_than_the_whole():
    text = [f"Honey number {n} is sweet and the Bees like it a lot." for n in range(2000)]
    assert 8500 <= count_tokens(choose(text, "honey", 10_000).content) <= 9500
