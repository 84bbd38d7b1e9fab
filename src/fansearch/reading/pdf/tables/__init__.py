"""Finds a page's tables: liteparse says where to look, and the rows there must bear it out."""

from itertools import pairwise, takewhile

from liteparse.types import LayoutBlock

from fansearch.reading.pdf.lines import (
    CAPTION,
    bare_text,
    into_lines,
    is_figure,
    main_word,
    phrases,
    usual_setting,
)
from fansearch.reading.pdf.model import Block, Line, Word
from fansearch.reading.pdf.tables.grid import Grid
from fansearch.reading.pdf.tables.hints import Hints
from fansearch.reading.pdf.tables.lookalikes import is_table
from fansearch.reading.pdf.tables.rows import HEADER_LINES

_MOST_TRIES = 30  # a page


def take_tables(
    lines: list[Line], found: list[LayoutBlock], body_size: float
) -> tuple[list[Block], list[Line]]:
    """The tables, and the lines that are in none. A row of three cells is tried as well."""
    tables, tries = [], 0
    tried: set[Word] = set()
    sources: list[LayoutBlock | Line] = [*found, *filter(_could_be_row, lines)]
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
        if len(cells) >= least and grid.is_regular and is_table(cells, body_size):
            tables.append(Block(rows=cells))
            lines = [
                rest for line in lines if (rest := [word for word in line if word not in inside])
            ]
    return tables, lines


def _could_be_row(line: Line) -> bool:
    parts = phrases(line, 0.7)
    return len(parts) > 2 and (sum(map(is_figure, parts)) > 1 or len(phrases(line, 1)) > 2)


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
    earliest, latest = min(word.number for word in inside), max(word.number for word in inside)
    grid, most = Grid(rows, hints), len(rows) + HEADER_LINES
    for side, edge in ((above, first), (below, last)):
        for row in side:
            main = main_word(row)
            alike = abs(main.size - edge.size) < edge.size / 5
            if abs(main.baseline - edge.baseline) > reach or not alike:
                break
            heads = side is above and grid.lacks_header and len(rows) < most
            heads = heads and grid.could_head(row) and not CAPTION.match(bare_text(row))
            wrapped = earliest < row[0].number < latest and grid.holds(row)  # drawn amid the table
            if not (heads or wrapped or grid.fits(row)):
                break
            rows, edge = [row, *rows] if side is above else [*rows, row], main
            latest = max(latest, row[-1].number)
    return rows
