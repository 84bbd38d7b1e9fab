"""Finds a page's tables: liteparse says where to look, and the rows there must bear it out."""

import re
from itertools import pairwise, takewhile

from liteparse.types import LayoutBlock

from fansearch.reading.pdf.glyphs import UNKNOWN
from fansearch.reading.pdf.grid import Grid, Hints
from fansearch.reading.pdf.lines import (
    bare_text,
    into_lines,
    main_word,
    phrases,
    usual_setting,
)
from fansearch.reading.pdf.model import Block, Line, Word

CAPTION = re.compile(r"(?:fig(?:ure|\.)|table|diagram|chart|exhibit) ?[A-Z]?\.?\d", re.IGNORECASE)

_TICK = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_MOST_TRIES = 30  # a page


def take_tables(
    lines: list[Line], found: list[LayoutBlock], body_size: float
) -> tuple[list[Block], list[Line]]:
    """The tables, and the lines that are in none. A row of three cells is tried as well."""
    tables, tries = [], 0
    seeds = [line for line in lines if len(line) > 2 and len(phrases(line, 1)) > 2]
    tried: set[Word] = set()
    sources: list[LayoutBlock | Line] = [*found, *seeds]
    for source in sources:
        if isinstance(source, LayoutBlock):
            hints, least = Hints(source), 2
            words = [word for line in lines if hints.cover(line) for word in line]
        else:
            hints, least = Hints(None), 3
            words = [] if source[0] in tried or tries >= _MOST_TRIES else source
            tries += bool(words)
        if not (rows := _without_captions(into_lines(words))):
            continue
        rows = _grown(rows, lines, hints)
        inside = {word for row in rows for word in row}
        grid = Grid(rows, hints)
        cells = grid.cells()
        tried |= inside
        if len(cells) >= least and grid.is_regular and _is_table(cells, body_size):
            tables.append(Block(rows=cells))
            lines = [
                rest for line in lines if (rest := [word for word in line if word not in inside])
            ]
    return tables, lines


def _without_captions(rows: list[Line]) -> list[Line]:
    """Leaves out a title or caption that liteparse took for the first rows."""
    size = usual_setting([word for row in rows for word in row])[0] if rows else 0

    def is_title(row: Line) -> bool:
        apart = CAPTION.match(bare_text(row)) or abs(main_word(row).size - size) > size / 10
        return len(phrases(row, 0.45)) == 1 and len(row) > (4 if apart else 9)

    return rows[len(list(takewhile(is_title, rows))) :]


def _grown(rows: list[Line], lines: list[Line], hints: Hints) -> list[Line]:
    """With the rows above and below that keep to the same columns. liteparse often stops short."""
    inside = {word for row in rows for word in row}
    start, end = min(row[0].start for row in rows), max(row[-1].end for row in rows)
    first, last = main_word(rows[0]), main_word(rows[-1])
    near = into_lines(
        [
            word
            for line in lines
            if line[0] not in inside
            and line[0].turns == first.turns
            and line[0].start < end
            and start < line[-1].end
            for word in line
        ]
    )
    above = [row for row in reversed(near) if main_word(row).baseline < first.baseline]
    below = [row for row in near if main_word(row).baseline > last.baseline]
    drops = [main_word(b).baseline - main_word(a).baseline for a, b in pairwise(rows)]
    reach = max(1.3 * sorted(drops)[len(drops) // 2] if drops else 0, 2.3 * first.size)
    grid, most = Grid(rows, hints), len(rows) + 5
    for side, edge in ((above, first), (below, last)):
        for row in side:
            main = main_word(row)
            alike = abs(main.size - edge.size) < edge.size / 5
            headless = side is above and grid.lacks_header and len(rows) < most
            fits = grid.fits(row) or (
                headless and grid.could_head(row) and not CAPTION.match(bare_text(row))
            )
            if abs(main.baseline - edge.baseline) > reach or not alike or not fits:
                break
            rows, edge = [row, *rows] if side is above else [*rows, row], main
    return rows


def _is_table(rows: list[list[list[Word]]], body_size: float) -> bool:
    """Not a list, a caption, a pair of headings, code, a formula or a plot."""
    words = [word for row in rows for cell in row for word in cell]
    columns = [[bare_text(cell) for cell in column] for column in zip(*rows, strict=True)]
    texts = ["".join(row) for row in zip(*columns, strict=True)]
    size = usual_setting(words)[0]
    if len(columns) == 1:
        return len(rows) > 3 and not any(word.font.monospaced for word in words)
    return not (
        not any(map(str.isalnum, "".join(columns[0])))
        or any(
            CAPTION.match(cell) for column in columns[: 1 if rows[2:] else None] for cell in column
        )
        or (
            len(rows) == 2
            and (size > 1.12 * body_size or sum(map(bool, rows[1])) <= len(columns) / 2)
        )
        or (len(rows) < 4 and not any(map(str.isalpha, "".join(texts))))
        or all(word.font.monospaced for word in words)
        or sum("=" in text or UNKNOWN in text for text in texts) >= len(rows) / 2
        or (
            sum("....." in text.replace(" ", "") for text in texts) >= len(rows) / 2
            and len(columns) < 4
        )
        or _is_plot(columns)
    )


def _is_plot(columns: list[list[str]]) -> bool:
    """Ticks fall evenly down an axis, or rise along it, and no header stands over them."""
    lines = [(" ".join(column), -1) for column in columns]
    if len(columns[0]) < 4:
        lines.append((" ".join(column[0] for column in columns), 1))
    return any(_are_ticks(text, sign) for text, sign in lines)


def _are_ticks(text: str, sign: int) -> bool:
    tokens = text.replace("−", "-").replace(",", "").replace("%", "").split()
    ticks = [float(token) for token in takewhile(_TICK.fullmatch, tokens)][:4]
    if len(ticks) < 3 or all(1900 < tick < 2100 for tick in ticks):
        return False
    steps = {round(sign * (after - tick), 6) for tick, after in pairwise(ticks)}
    return (len(steps) == 1 and min(steps) > 0) or all(
        str(tick).strip("0.") == "1" for tick in ticks
    )
