"""What is set in rows and columns and is not a table."""

import re
from itertools import pairwise, takewhile

from fansearch.reading.pdf.glyphs import UNKNOWN
from fansearch.reading.pdf.lines import CAPTION, bare_text, usual_setting
from fansearch.reading.pdf.model import TableRow

_TICK = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


def is_table(rows: list[TableRow], body_size: float) -> bool:
    """Whether these rows are better written as a table than as text."""
    words = [word for row in rows for cell in row for word in cell]
    columns = [[bare_text(cell) for cell in column] for column in zip(*rows, strict=True)]
    texts = ["".join(row).replace(" ", "") for row in zip(*columns, strict=True)]
    if len(columns) == 1:  # a box around code, or a boxed list
        return len(rows) > 3 and not any(word.font.monospaced for word in words)

    def in_most_rows(*marks: str) -> bool:
        return sum(any(mark in text for mark in marks) for text in texts) >= len(rows) / 2

    pair, narrow = len(rows) == 2, len(columns) < 4
    bullets = narrow and not any(map(str.isalnum, "".join(columns[0])))
    contents = narrow and in_most_rows(".....")
    caption = any(
        CAPTION.match(cell) for column in columns[: None if pair else 1] for cell in column
    )
    headings = pair and usual_setting(words)[0] > 1.12 * body_size
    labels = pair and sum(map(bool, rows[1])) <= len(columns) / 2
    code = all(word.font.monospaced for word in words)
    formula = (narrow or len(rows) < 4) and in_most_rows("=", UNKNOWN)
    ticks = len(rows) < 4 and not any(map(str.isalpha, "".join(texts)))
    plot = ticks or any(map(_is_axis, columns))
    return not any((bullets, contents, caption, headings, labels, code, formula, plot))


def _is_axis(column: list[str]) -> bool:
    """Ticks fall evenly or by powers of ten, and no header stands over them."""
    tokens = " ".join(column).replace("−", "-").replace(",", "").replace("%", "").split()
    ticks = [float(token) for token in takewhile(_TICK.fullmatch, tokens)][:4]
    if len(ticks) < 3 or all(1900 < tick < 2100 for tick in ticks):
        return False
    steps = {round(tick - after, 6) for tick, after in pairwise(ticks)}
    are_powers = all(str(tick).strip("0.") == "1" for tick in ticks)
    return (len(steps) == 1 and min(steps) > 0) or are_powers
