"""report.pdf and scripts.pdf were printed by Chromium, and form.pdf was made with ReportLab."""

import random
import re
from collections import Counter
from pathlib import Path

import pytest

from fansearch import to_markdown
from fansearch.reading.document import PAGE_MARK, Unreadable

PROSE = "The pump lifts water from the lower basin during the night, when power is cheap."
LEDGER = "| --- | --- | --- |\n| Grant | 900 |  |\n| Seals |  | 900 |\n| Fees | 40 | 15 |"


def sample(name):
    return (Path(__file__).parent / "samples" / name).read_bytes()


def at(x, y, text, size=10):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET ".encode()


def prose(y, lines=3):
    return b"".join(at(72, y - 12 * line, PROSE) for line in range(lines))


@pytest.fixture(scope="module")
def report():
    return to_markdown(sample("report.pdf"))


def test_raised_and_lowered_text_never_fuses(make_pdf):
    assert "Each flask held 10^6 cells at the start." in to_markdown(sample("exponent.pdf"))
    text = to_markdown(sample("scripts.pdf"))
    assert "10^6 cells, H₂O, 2^(n+1) ways," in text
    assert "5 m^−2 s^−1. ^(1)Department." in text
    same_size = b"BT /F 10 Tf 72 700 Td (Add 10) Tj 4 Ts (6) Tj 0 Ts ( cells) Tj ET"
    assert "Add 10^6 cells" in to_markdown(make_pdf(same_size))
    tiny = same_size.replace(b"(6) Tj", b"/F 3.5 Tf (6) Tj /F 10 Tf")
    assert "Add 10^6 cells" in to_markdown(make_pdf(tiny))


def test_raised_text_that_is_drawn_last_goes_back_to_its_place(make_pdf):
    line = at(72, 700, "Add 10") + at(110.5, 700, "cells to it") + prose(688)
    assert "Add 10^6 cells" in to_markdown(make_pdf(line + at(103.7, 704, "6", size=7)))


def test_a_figure_close_to_a_label_keeps_its_own_cell(make_pdf):
    rows = [("Name of the item", "In", "Out"), ("Fees", "40.0", "15"), ("Seals", "54.0", "90")]
    rows += [("Income of the valve", "10.0", "80"), ("Rent of a pump", "12.0", "70")]
    table = b"".join(
        at(x, 600 - 14 * number, cell)
        for number, row in enumerate(rows)
        for x, cell in zip((72, 163, 230), row, strict=True)
    )
    assert "| Income of the valve | 10.0 | 80 |" in to_markdown(make_pdf(prose(700) + table))


def test_columns_are_read_in_turn_however_they_were_drawn(make_pdf):
    _, left, right = to_markdown(sample("columns.pdf")).split("\n\n")
    assert re.fullmatch("The pump lifts water from the lower basin during .* every joint.", left)
    assert re.fullmatch("Fish pass the dam by a ladder of twelve pools, .* late autumn.", right)
    names = ("Alder", "Birch", "Cedar", "Damson")
    paragraphs = [
        at(x, y, f"{name} trees stand along the bank of")
        + at(x, y - 12, "the river and shade its pools.")
        for name, (x, y) in zip(names, [(72, 700), (72, 650), (330, 700), (330, 650)], strict=True)
    ]
    for order in ((2, 3, 0, 1), (3, 2, 1, 0), (0, 2, 1, 3)):
        text = to_markdown(make_pdf(b"".join(paragraphs[place] for place in order)))
        assert tuple(re.findall(r"(\w+) trees", text)) == names


def test_figures_stay_in_their_columns_and_rows(report):
    assert to_markdown(sample("ledger.pdf")).endswith(f"| Item | Paid in | Paid out |\n{LEDGER}")
    assert (
        "| Item | Paid in | Paid out | Balance |\n| --- | --- | --- | --- |\n"
        "| Grant | 900 |  | 900 |\n| Seals and valves |  | 1,250.50 | (350.50) |\n"
        "| Fees | 40 | 15 | −325.50 |"
    ) in report
    for row in range(70):
        loss = "" if row % 3 else row * 1.5
        name = f"Station {chr(65 + row % 26)}{row}"
        assert f"\n| {name} | {row * 37 % 1000} | {loss} | {2000 + row} |" in report
    assert report.count("\n| Station | Flow | Loss | Year |\n| --- |") > 1


def test_spanning_headers_and_wrapped_cells(report):
    assert "| Site | 2023 Flow | 2023 Head | 2024 Flow | 2024 Head |" in report
    assert "\n| North | 10^6 | 12 |  | 14 |\n" in report
    assert re.search(r"\| South basin with .* table here \| 3 \| 4 \| 5 \| 6 \|", report)


def test_a_plot_is_not_a_table_but_a_falling_column_is(report):
    assert "| Depth | Flow |\n| --- | --- |\n| 30 | 1.5 |\n| 20 | 2.5 |\n| 10 | 4 |" in report
    plot = report[report.index("a warning.") : report.index("## Long")]
    assert "Flow rate" in plot
    assert "|" not in plot


def test_headings_have_levels_and_a_bold_paragraph_is_none(report):
    assert re.findall("(?m)^#.*", report) == [
        "# Annual report",
        "## Money",
        "### Ruled",
        "## Two columns",
        "### Inner",
        "## Long",
    ]


def test_a_bookmark_makes_a_heading_of_plain_type(make_pdf):
    page = at(72, 712, "2 Methods") + prose(700)
    outline = b"/Outlines<</First<</Title(Methods)/Dest[4 0 R/Fit]>>>>"
    data = make_pdf(page)
    assert "#" not in to_markdown(data)
    marked = data.replace(b"/Type/Catalog", b"/Type/Catalog" + outline)
    assert "\n\n# 2 Methods\n\nThe pump" in to_markdown(marked)


def test_code_keeps_its_indents():
    code = "```\ndef f(x):\n    if x:\n        return 1  # one\n    return 2\n```"
    assert code in to_markdown(sample("scripts.pdf"))


def test_right_to_left_text_is_in_reading_order():
    assert to_markdown(sample("arabic.pdf")).endswith("المضخة تنقل الماء في الليل")
    text = to_markdown(sample("scripts.pdf"))
    assert "ولا تتوقف إلا عند 250 لترا (حسب Acme Pump 3) في عام 2024." in text
    assert "המשאבה מעבירה 1,250 ליטר (בערך) בלילה, ב-2024." in text
    assert "The word שלום עולם means hello world." in text
    assert "| משאבה גדולה | 12 | 900 |" in text


def test_a_font_with_no_unicode_map_is_a_failure():
    with pytest.raises(Unreadable, match="text cannot be read") as failure:
        to_markdown(sample("glyphs.pdf"))
    assert failure.value.error_type == "unreadable_pdf"


def test_form_values_follow_their_labels_and_notes_are_kept():
    first = PAGE_MARK.split(to_markdown(sample("form.pdf")))[2]
    assert first.strip().split("\n\n") == [
        "Applicant name: Ada Lovelace",
        "Amount: 4,200",
        "[x] I agree [ ] I refuse",
        "Town: Köln",
        "(Note: Check this figure)",
        "(Note: Approved 3 May)",
    ]


def test_turned_pages_read_alike():
    assert to_markdown(sample("form.pdf")).count(LEDGER) == 4


def test_running_lines_go_and_words_that_only_repeat_stay_once(make_pdf):
    pages = [
        at(72, 760, "All sums in thousands")
        + prose(700)
        + at(72, 600, f"Total {page + 1}")
        + at(72, 40, f"Pump report, page {page + 7} of 30")
        for page in range(4)
    ]
    text = to_markdown(make_pdf(*pages))
    assert text.count("All sums in thousands") == 1
    assert "Pump report" not in text
    assert re.findall(r"Total (\d)", text) == ["1", "2", "3", "4"]


def test_pages_that_hold_only_the_same_line_keep_it(make_pdf):
    text = to_markdown(make_pdf(*(f"Invoice {page}" for page in range(1, 5))))
    assert text.count("Invoice") == 4


def test_a_page_cannot_forge_a_mark_or_markup(make_pdf):
    page = prose(700) + at(72, 600, "[Page 7]") + at(72, 560, "# a <b>tag</b>") + prose(500)
    text = to_markdown(make_pdf(page))
    assert PAGE_MARK.findall(text) == ["1"]
    assert r"\# a \<b>tag\</b>" in text


def test_a_page_that_cannot_be_loaded_is_marked(make_pdf):
    data = make_pdf("First", "Second", "Third").replace(b"Kids[4 0 R 6 0 R", b"Kids[4 0 R 0 0 R")
    assert to_markdown(data) == (
        "[Page 1]\n\nFirst\n\n[Page 2]\n\n(This page is damaged and cannot be read.)"
        "\n\n[Page 3]\n\nThird"
    )


def test_no_word_is_lost_wherever_it_stands(make_pdf):
    chance = random.Random(1)
    for _ in range(25):
        places = [
            (x, y) for x in range(40, 540, 62) for y in range(300, 700, chance.choice((12, 20)))
        ]
        words = {
            place: chance.choice(("pump", "Valve", str(chance.randrange(1000))))
            for place in chance.sample(places, chance.randrange(1, 150))
        }
        page = b"".join(
            at(*place, word, chance.choice((10, 10, 10, 12))) for place, word in words.items()
        )
        text = PAGE_MARK.sub("", to_markdown(make_pdf(page)))
        assert not Counter(words.values()) - Counter(re.findall(r"\w+", text))


def test_a_heading_at_the_top_of_the_second_column_waits_for_the_first(make_pdf):
    def column(x, y, name):
        return at(x, y, f"{name} trees stand along the bank of") + at(x, y - 12, "the slow river.")

    page = column(72, 600, "Alder") + at(330, 720, "Methods", 12) + column(330, 700, "Birch")
    assert re.findall("Alder|Methods|Birch", to_markdown(make_pdf(page))) == [
        "Alder",
        "Methods",
        "Birch",
    ]


def test_a_drop_capital_joins_its_word_and_a_watermark_joins_no_line(make_pdf):
    lines = b"".join(at(100, 700 - 12 * line, PROSE[line == 0 :]) for line in range(3))
    mark = b"BT /F 10 Tf .7 .7 -.7 .7 200 688 Tm (DRAFT) Tj ET"
    text = to_markdown(make_pdf(lines + at(75, 676, "T", 40) + mark))
    assert (text.count(PROSE), text.count("DRAFT")) == (3, 1)


def test_a_hyphen_stays_in_a_web_address_and_between_two_words_in_use(make_pdf):
    page = "See https://a.example/pump-\nseals for the water that is water-\nlogged, once logged."
    text = to_markdown(make_pdf(page))
    assert "https://a.example/pump-seals for the water that is water-logged," in text
