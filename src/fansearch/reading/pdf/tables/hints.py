"""liteparse's cells. They are only hints: it can run two columns or rows of figures into one."""

import re
from itertools import pairwise
from typing import NamedTuple

from liteparse.types import LayoutBlock

from fansearch.reading.pdf.lines import BULLET, is_figure, main_word, pieces
from fansearch.reading.pdf.model import Box, Line, Word
from fansearch.reading.pdf.places import Places, box_from

_LEADS = re.compile(rf"[$€£¥]|{BULLET.pattern}")
_LONG_CELL = 25  # letters


class _Hint(NamedTuple):
    """One of liteparse's cells: its place in the table, and its letters."""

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
        """Whether any word of the line is inside the table."""
        box = self._box
        return bool(box and any(box.distance(*word.box.middle) < 1 for word in line))

    def of(self, word: Word) -> _Hint | None:
        """The cell that holds this word, if any."""
        if word not in self._known:
            letters = _letters(word.text)
            cells = self._places.at(word)
            self._known[word] = min(
                cells, key=lambda cell: letters not in cell.letters, default=None
            )
        return self._known[word]

    def row(self, line: Line) -> int | None:
        """The row of the line's first word that is in a cell."""
        return next((hint.row for word in line if (hint := self.of(word))), None)

    def phrases(self, line: Line) -> list[Line]:
        """The line, cut where one cell ends and the next begins."""
        parts = pieces(line)
        hints = [self.of(part[0]) for part in parts]
        gaps = [(b[0].start - a[-1].end) / main_word(b).size for a, b in pairwise(parts)]
        spaces: dict[_Hint, float] = {}  # the narrowest in each cell: justified text has even ones
        for gap, (one, other) in zip(gaps, pairwise(hints), strict=True):
            if one and one == other and len(one.letters) > _LONG_CELL:
                spaces[one] = min(gap, spaces.get(one, gap))
        crowded = len({hint.column for hint in hints if hint}) == self.width > 2
        phrases = [parts[0]]
        for at, (gap, (one, other)) in enumerate(zip(gaps, pairwise(hints), strict=True)):
            before, part, widest = parts[at], parts[at + 1], 0.65
            if one and other and one.column != other.column:
                widest = 0 if crowded or part[0].moved else 0.45
            elif one in spaces and one == other and not (is_figure(before) and is_figure(part)):
                widest = max(widest, 1.7 * spaces[one])
            if part[0].moved and gap > 0.2 and is_figure(part) and not is_figure(before):
                widest = 0
            if gap < widest or (len(phrases[-1]) == 1 and _LEADS.fullmatch(before[0].text)):
                phrases[-1] = phrases[-1] + part
            else:
                phrases.append(part)
        return phrases


def _letters(text: str) -> str:
    return re.sub(r"</?su[bp]>|[\W_]", "", text)
