import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fansearch.reading.passages.choosing import GAP, excerpt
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
        for query in (None, "guide 指南"):
            content = excerpt(text * 20, query, budget, 0).content
            assert content.count("](") == content.count(f"]({URL})") > 0


def test_the_best_passages_come_in_document_order():
    weak = "A queen is larger than the workers, and she lives for several years in all."
    strong = "In summer the queen lays about two thousand eggs in the course of each day."
    part = choose([*FILLER, weak, *FILLER, strong, *FILLER], "How many eggs do queens lay?", 90)
    assert part.content == weak + GAP + strong
    assert part.next_offset is None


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
    assert re.fullmatch(r"\[Page 2\]\n\n```py\n[^`]*name_150 = 150[^`]*\n```", in_code)
    assert choose(text, "h150", 150).content.startswith("[Page 2]\n\n| Hive | Kilos |\n| --- |")


def test_no_match_says_so_and_gives_the_start():
    part = choose(FILLER, "zebra", 100)
    assert part.content.startswith(FILLER[0])
    assert part.next_offset and "No passage matches" in part.note
