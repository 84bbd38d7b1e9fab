"""A table's rows and columns, from where its words stand.

liteparse's cells are only hints: it can run two columns or two rows of figures into one.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from liteparse.types import LayoutBlock

from fansearch.reading.pdf.lines import BULLET, MARKER, bare_text, main_word, pieces
from fansearch.reading.pdf.model import Box, Line, Word
from fansearch.reading.pdf.places import Places, box_from

Row = list[list[Word]]

_HEADER_LINES = 5
_FIGURE = re.compile(r"\W*\d[\d\W]*")
_LEADS = re.compile(rf"[$€£¥]|{BULLET.pattern}")


class _Hint(NamedTuple):
    row: int
    column: int
    letters: str


class Hints:
    """The cell that liteparse has each word in."""

    def __init__(self, found: LayoutBlock | None) -> None:
        rows = [row for row in (found.header, *(found.rows or ())) if row] if found else []
        cells = [
            (box_from(cell.bbox), _Hint(top, left, _letters(cell.text)))
            for top, row in enumerate(rows)
            for left, cell in enumerate(row)
            if cell.bbox
        ]
        self.width = max(map(len, rows), default=0)
        self._box = Box.around(box for box, _ in cells) if cells else None
        self._places = Places(cells)
        self._known: dict[Word, _Hint | None] = {}

    def cover(self, line: Line) -> bool:
        box = self._box
        return bool(box and any(box.distance(*word.box.middle) < 1 for word in line))

    def of(self, word: Word) -> _Hint | None:
        if word not in self._known:
            letters = _letters(word.text)
            cells = self._places.at(word)
            self._known[word] = min(
                cells, key=lambda cell: letters not in cell.letters, default=None
            )
        return self._known[word]


@dataclass(eq=False)
class _Column:
    start: float
    end: float


class Grid:
    """Columns are the stretches that text covers, with the fullest rows counted first."""

    def __init__(self, rows: list[Line], hints: Hints) -> None:
        self._hints = hints
        self._lines = rows
        self._rows = [self._phrases(row) for row in rows]
        self._columns: list[_Column] = []
        for row in sorted(self._rows, key=len)[::-1]:
            for phrase in row:
                start, end = phrase[0].start, phrase[-1].end
                match self._under(phrase):
                    case []:
                        self._columns.append(_Column(start, end))
                        self._columns.sort(key=lambda column: column.start)
                    case [at]:
                        column = self._columns[at]
                        column.start, column.end = min(column.start, start), max(column.end, end)

    @property
    def is_regular(self) -> bool:
        """In prose and plots, the gaps do not line up."""
        crossing = sum(any(len(self._under(part)) > 1 for part in row) for row in self._rows[1:])
        filled = sum(map(len, self._rows)) / len(self._rows) / len(self._columns)
        return crossing <= len(self._rows) / 3 and (
            filled > 0.4 or len(self._columns) <= self._hints.width
        )

    @property
    def lacks_header(self) -> bool:
        first = self._rows[0]
        return 0 not in self._under(first[0]) or any(map(_is_figure, first[1:]))

    def fits(self, line: Line) -> bool:
        """The line could be one more row."""
        row = self._phrases(line)
        under = [tuple(self._under(phrase)) for phrase in row]
        used = [at for columns in under for at in columns]
        if len(used) < 2 or MARKER.fullmatch(bare_text(row[0])):
            return False
        return len(used) == len(set(used)) and all(len(columns) < 2 for columns in under)

    def could_head(self, line: Line) -> bool:
        """The line could be part of a header: it stands over the columns of values."""
        first, *rest = map(self._under, self._phrases(line))
        return len(self._columns) > 2 and (0 not in first or (first == [0] and bool(rest)))

    def cells(self) -> list[Row]:
        lines = [
            self._placed(
                row, header=at < _HEADER_LINES and not any(map(_is_figure, row[:2] if at else ()))
            )
            for at, row in enumerate(self._rows)
        ]
        rows = self._joined_rows(lines)
        columns = _joined_columns([list(column) for column in zip(*rows, strict=True)])
        return _with_one_header([list(row) for row in zip(*columns, strict=True)])

    def _phrases(self, line: Line) -> list[Line]:
        parts = pieces(line)
        hints = [self._hints.of(part[0]) for part in parts]
        crowded = len({hint.column for hint in hints if hint}) == self._hints.width > 2
        phrases = [parts[0]]
        for (before, part), (one, other) in zip(pairwise(parts), pairwise(hints), strict=True):
            widest = 0.7
            if one and other and one.column == other.column:
                justified = len(one.letters) > 25 and not (_is_figure(before) and _is_figure(part))
                widest = 99 if justified and one == other else 1.2
            elif one and other:
                widest = 0 if crowded else 0.45
            leads = len(phrases[-1]) == 1 and _LEADS.fullmatch(before[0].text)
            if leads or part[0].start - before[-1].end < widest * main_word(part).size:
                phrases[-1] = phrases[-1] + part
            else:
                phrases.append(part)
        return phrases

    def _under(self, phrase: Line) -> list[int]:
        start, end = phrase[0].start, max(phrase[-1].end, phrase[0].start + 1)
        return [
            at
            for at, column in enumerate(self._columns)
            if column.start < end and start < column.end
        ]

    def _placed(self, row: list[Line], *, header: bool) -> Row:
        cells: Row = [[] for _ in self._columns]
        for phrase in row:
            under = self._under(phrase) or [0]
            parts = pieces(phrase)
            if len(under) == len(parts) and all(map(_is_figure, parts)):  # they stand close
                for at, part in zip(under, parts, strict=True):
                    cells[at] += part
                continue
            spans = header and 0 not in under
            for at in under if spans else under[:1]:
                cells[at] += phrase
        return cells

    def _joined_rows(self, lines: list[Row]) -> list[Row]:
        """A cell's text may wrap, so a row may have several lines."""
        owners = [
            next((hint.row for word in line if (hint := self._hints.of(word))), None)
            for line in self._lines
        ]
        drops = [main_word(b).baseline - main_word(a).baseline for a, b in pairwise(self._lines)]
        same = [one is not None and one == other for one, other in pairwise(owners)]
        pitch = min(
            (drop for drop, joined in zip(drops, same, strict=True) if not joined), default=1e9
        )
        rows = lines[:1]
        for line, drop, hinted in zip(lines[1:], drops, same, strict=True):
            if _wraps(rows[-1], line, hinted=hinted, tight=drop < 0.95 * pitch):
                rows[-1] = [above + cell for above, cell in zip(rows[-1], line, strict=True)]
            else:
                rows.append(line)
        return rows


def _wraps(row: Row, line: Row, *, hinted: bool, tight: bool) -> bool:
    """A cell is drawn in one go, so the order of drawing tells its next line from a new row."""
    pairs = [(above, cell) for above, cell in zip(row, line, strict=True) if cell]
    if any(_is_figure(above) and _is_figure(cell) for above, cell in pairs):
        return False
    drawn_later = min(cell[0].number for _, cell in pairs) > max(
        cell[-1].number for cell in row if cell
    )
    if (
        drawn_later
        and line[0]
        and row[0]
        and any(above and _is_figure(cell) for above, cell in pairs[1:])
    ):
        return False
    if hinted:
        one_line = all(cell[0].shares_line(cell[-1]) for cell in row if cell)
        return tight or not (drawn_later and one_line and line[0] and row[0] and len(pairs) > 1)
    if not all(
        above and cell[0].baseline - above[-1].baseline < 1.6 * cell[0].size
        for above, cell in pairs
    ):
        return False
    in_one_go = all(cell[0].number == above[-1].number + 1 for above, cell in pairs)
    if in_one_go and not drawn_later:
        return not (all(line) and _by_columns(row))
    reads_on = all(
        cell[0].text[0] == "(" or (cell[0].text[0].islower() and len(above) > 2)
        for above, cell in pairs
    )
    return reads_on and not all(line)


def _by_columns(row: Row) -> bool:
    """Far more was drawn between two cells than a cell holds."""
    return any(
        after[0].number - cell[-1].number > 2 * len(cell) + 2 for cell, after in pairwise(row)
    )


def _joined_columns(columns: list[Row]) -> list[Row]:
    """A header may stand beside its column, or between the two that it spans."""
    kept = []
    for at, (header, *cells) in enumerate(columns):
        beside = [other for other in columns[max(at - 1, 0) : at + 2] if any(other[1:])]
        bare = [other for other in beside if not other[0]]
        if any(cells) or not bare or (at < len(columns) - 1 and not any(columns[at + 1][1:])):
            kept.append(columns[at])
        else:
            for other in bare[1:] if len(bare) > 1 and bare[0] is columns[0] else bare:
                other[0] = header
    return kept


def _with_one_header(rows: list[Row]) -> list[Row]:
    """Markdown has one header row, so a header with gaps or spans takes in the one under it."""
    header, *body = rows
    while len(body) > 1 and len(rows) - len(body) < _HEADER_LINES:
        below = body[0]
        spans = any(cell and cell == other for cell, other in pairwise(header))
        holds_data = below[0] and (not any(below[1:]) or any(map(_is_figure, below[1:])))
        if holds_data or (header[0] and below[0]) or (all(header[1:]) and not spans):
            break
        header = [above + cell for above, cell in zip(header, body.pop(0), strict=True)]
    return [header, *body]


def _is_figure(cell: list[Word]) -> bool:
    return bool(_FIGURE.fullmatch(bare_text(cell)))


def _letters(text: str) -> str:
    return re.sub(r"</?su[bp]>|[\W_]", "", text)
