"""A table's lines into its rows: a cell's text may wrap, and a header may have several lines."""

import math
import re
from itertools import pairwise

from fansearch.reading.pdf.lines import bare_text, is_figure, main_word
from fansearch.reading.pdf.model import Line, TableRow

HEADER_LINES = 5


def into_rows(lines: list[TableRow], hinted_rows: list[int | None]) -> list[TableRow]:
    """`lines` are already cut into columns. `hinted_rows` has liteparse's row for each."""
    baselines = [main_word([word for cell in line for word in cell]).baseline for line in lines]
    drops = [below - above for above, below in pairwise(baselines)]
    same = [one is not None and one == other for one, other in pairwise(hinted_rows)]
    between_rows = (drop for drop, hinted in zip(drops, same, strict=True) if not hinted)
    pitch = min(between_rows, default=math.inf)
    rows = lines[:1]
    for line, drop, hinted in zip(lines[1:], drops, same, strict=True):
        if _wraps(rows[-1], line, hinted=hinted, tight=drop < 0.95 * pitch):
            rows[-1] = _stacked(rows[-1], line)
        else:
            rows.append(line)
    return _with_one_header(_with_placed_headers(rows))


def _stacked(row: TableRow, below: TableRow) -> TableRow:
    return [above + cell for above, cell in zip(row, below, strict=True)]


def _figures_meet(row: TableRow, below: TableRow) -> bool:
    """Two figures never share a cell."""
    return any(is_figure(above) and is_figure(cell) for above, cell in zip(row, below, strict=True))


def _wraps(row: TableRow, line: TableRow, *, hinted: bool, tight: bool) -> bool:
    """A cell is drawn in one go, so the order of drawing tells its next line from a new row."""
    pairs = [(above, cell) for above, cell in zip(row, line, strict=True) if above and cell]
    last_drawn = max(cell[-1].number for cell in row if cell)
    drawn_later = all(cell[0].number > last_drawn for cell in line if cell)
    starts_row = drawn_later and row[0] and line[0] and any(row[1:]) and any(line[1:])
    if _figures_meet(row, line) or (starts_row and any(map(is_figure, line[1:]))):
        return False
    if hinted:
        return tight or not (starts_row and all(c[0].shares_line(c[-1]) for c in row if c))
    if not pairs or not all(_is_next_line(above, cell) for above, cell in pairs):
        return False
    in_one_go = all(cell[0].number == above[-1].number + 1 for above, cell in pairs)
    if in_one_go and not drawn_later:
        return not _is_drawn_by_columns(row)
    reads_on = all(
        cell[0].text[0] == "(" or (cell[0].text[0].islower() and (in_one_go or len(above) > 2))
        for above, cell in pairs
    )
    return (
        reads_on
        and not (all(row) and all(line))
        and (in_one_go or not line[0] or len(pairs) == sum(map(bool, line)))
    )


def _is_next_line(above: Line, cell: Line) -> bool:
    return cell[0].baseline - above[-1].baseline < 1.6 * cell[0].size


def _is_drawn_by_columns(row: TableRow) -> bool:
    """Far more was drawn between each two cells than a cell holds."""
    cells = [cell for cell in row if cell]
    return all(b[0].number - a[-1].number > 2 * len(a) + 2 for a, b in pairwise(cells)) and all(row)


def _with_placed_headers(rows: list[TableRow]) -> list[TableRow]:
    """A header may stand beside its column, or between the two that it spans."""
    columns = [list(column) for column in zip(*rows, strict=True)]
    kept = []
    for at, (header, *cells) in enumerate(columns):
        around = columns[max(at - 1, 0) : at + 2]
        bare = [other for other in around if any(other[1:]) and not other[0]]
        value = is_figure(header) and not re.fullmatch(r"(19|20)\d\d", bare_text(header))
        to_fill_in = at < len(columns) - 1 and not any(columns[at + 1][1:])
        if any(cells) or not bare or value or to_fill_in:
            kept.append(columns[at])
            continue
        for other in bare[1:] if len(bare) > 1 and bare[0] is columns[0] else bare:
            other[0] = header
    return [list(row) for row in zip(*kept, strict=True)]


def _with_one_header(rows: list[TableRow]) -> list[TableRow]:
    """Markdown has one header row, so a header with gaps or spans takes in the one under it."""
    header, *body = rows
    while len(body) > 1 and len(rows) - len(body) < HEADER_LINES:
        below = body[0]
        spans = any(cell and cell == other for cell, other in pairwise(header))
        complete = (all(header[1:]) and not spans) or (header[0] and below[0])
        holds_data = below[0] and (not any(below[1:]) or any(map(is_figure, below[1:])))
        if complete or holds_data or _figures_meet(header, below):
            break
        header = _stacked(header, body.pop(0))
    return [header, *body]
