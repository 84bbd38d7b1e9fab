"""Fills liteparse's tables with the page's own words, and turns down those that are not tables."""

import re
from itertools import pairwise, takewhile
from statistics import median
from typing import NamedTuple

from liteparse.types import LayoutBlock

from fansearch.reading.pdf.lines import (
    bare_text,
    into_lines,
    main_word,
    phrases,
    pieces,
    usual_setting,
)
from fansearch.reading.pdf.model import Block, Box, Line, Word
from fansearch.reading.pdf.places import Places, box_from

Row = list[list[Word]]

CAPTION = re.compile(r"(?:fig(?:ure|\.)|table|diagram|chart|exhibit) ?[A-Z]?\.?\d", re.IGNORECASE)
_SPACE = 0.45  # of the type's size: the widest within a phrase
_TICK = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_NUMBER = re.compile(r"\W*\d[\d\W]*")


def take_table(lines: list[Line], found: LayoutBlock) -> tuple[Block | None, list[Line]]:
    """The table, if it is one, and the lines that are not in it."""
    grid = _Grid(found)
    inside = [line for line in lines if grid.holds(line)]
    inside = _without_captions(inside)
    cuts = sum(grid.fill(line) for line in inside)
    columns = filter(any, zip(*filter(any, grid.rows), strict=True))
    rows = _unwrapped(_unfolded([list(row) for row in zip(*columns, strict=True)]))
    if cuts > len(rows) / 2 + 1 or not _is_table(rows):
        return None, lines
    taken = set(map(id, inside))
    return Block(rows=rows), [line for line in lines if id(line) not in taken]


class _Grid:
    """The cells, with a column more on each side for what liteparse left out of its rows."""

    def __init__(self, found: LayoutBlock) -> None:
        source = [row for row in (found.header, *(found.rows or ())) if row]
        width = max(map(len, source)) + 2
        self.rows: list[Row] = [[[] for _ in range(width)] for _ in source]
        self._cells = [
            _Cell(box_from(cell.bbox), _letters(cell.text), top, left)
            for top, row in enumerate(source)
            for left, cell in enumerate(row, 1)
            if cell.bbox
        ]
        self._places = Places((cell.box, cell) for cell in self._cells)
        self._box = Box.around(cell.box for cell in self._cells) if self._cells else None

    def holds(self, line: Line) -> bool:
        box = self._box
        return bool(box and any(box.distance(*word.box.middle) < 1 for word in line))

    def fill(self, line: Line) -> int:
        """Puts each phrase in a cell, and counts those that liteparse had cut in two."""
        cuts = 0
        for phrase in phrases(line, _SPACE):
            parts = pieces(phrase)
            cells = [self._cell(part[0]) for part in parts]
            figures = all(_NUMBER.fullmatch(part[0].text) for part in parts)
            crowded = (
                figures or len(set(cells)) == len(self.rows[0]) - 2 > 2
            )  # cells may stand close
            cuts += len(set(cells)) > 1 and not figures
            for part, cell in zip(parts, cells, strict=True):
                top, left = cell if crowded else cells[0]
                self.rows[top][left] += part
        return cuts

    def _cell(self, word: Word) -> tuple[int, int]:
        letters, (x, y) = _letters(word.text), word.box.middle
        cell = next(
            (cell for cell in self._places.at(word) if letters in cell.letters), None
        ) or min(
            self._cells,
            key=lambda cell: cell.box.distance(x, y) + word.size * (letters not in cell.letters),
        )
        if self._box and word.box.right < self._box.left:
            return cell.row, 0
        return cell.row, len(
            self.rows[0]
        ) - 1 if self._box and word.box.left > self._box.right else cell.column


class _Cell(NamedTuple):
    box: Box
    letters: str
    row: int
    column: int


def _without_captions(lines: list[Line]) -> list[Line]:
    """Leaves out a title or caption that liteparse took for the first rows."""
    words = [word for line in lines for word in line]
    if not words:
        return lines
    size = usual_setting(words)[0]

    def is_title(row: Line) -> bool:
        apart = CAPTION.match(bare_text(row)) or abs(main_word(row).size - size) > size / 10
        return len(phrases(row, _SPACE)) == 1 and len(row) > 4 and (bool(apart) or len(row) > 9)

    above = {word for row in takewhile(is_title, into_lines(words)) for word in row}
    return [line for line in lines if line[0] not in above]


def _unwrapped(rows: list[Row]) -> list[Row]:
    """A cell's text is drawn in one go, which tells a cell's next line from a new row."""
    whole = rows[:1]
    for row in rows[1:]:
        pairs = [(above, cell) for above, cell in zip(whole[-1], row, strict=True) if cell]
        runs_on = all(
            above
            and cell[0].number == above[-1].number + 1
            and cell[0].baseline - above[-1].baseline < 1.5 * cell[0].size
            and not (_NUMBER.fullmatch(bare_text(cell)) and _NUMBER.fullmatch(above[-1].text))
            for above, cell in pairs
        )
        if runs_on:
            for above, cell in pairs:
                above += cell
        else:
            whole.append(row)
    return whole if len(whole) > 1 else rows


def _letters(text: str) -> str:
    return re.sub(r"</?su[bp]>|[\W_]", "", text)


def _unfolded(rows: list[Row]) -> list[Row]:
    """Parts a header from a row of figures that was taken for its second line."""
    if len(rows) < 2:
        return rows
    lines = into_lines([word for cell in rows[0] for word in cell])
    below = into_lines([word for cell in rows[1] for word in cell])[0]
    if len(lines) < 2:
        return rows
    above, last, following = (main_word(line).baseline for line in (*lines[-2:], below))
    second = [[word for word in cell if word in lines[-1]] for cell in rows[0]]
    figures = any(_NUMBER.fullmatch(bare_text(cell)) for cell in second[1:])
    if not (second[0] and figures and last - above > 0.95 * (following - last)):
        return rows
    first = [[word for word in cell if word not in lines[-1]] for cell in rows[0]]
    return [first, second, *rows[1:]]


def _is_table(rows: list[Row]) -> bool:
    columns = list(zip(*rows, strict=True))
    if len(rows) < 2:
        return False
    texts = [[bare_text(cell) for cell in column] for column in columns]
    if (
        not any(map(str.isalnum, "".join(texts[0]))) and len(columns) < 4
    ):  # bullets, or a comment's stars
        return False
    if CAPTION.match(texts[0][0] or texts[0][1]) or CAPTION.match(texts[0][-1]):
        return False
    return not _is_plot(texts) and _has_gutters(columns)


def _has_gutters(columns: list[tuple[list[Word], ...]]) -> bool:
    """In justified prose, the wide spaces do not line up."""
    crossed = 0
    for left, right in pairwise(columns):
        starts = [min(word.start for word in cell) for cell in right if cell]
        ends = [max(word.end for word in cell) for cell in left[1:] if cell]
        crossed += sum(end > median(starts) for end in ends) > len(left) / 4
    return crossed <= (len(columns) - 1) / 3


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
