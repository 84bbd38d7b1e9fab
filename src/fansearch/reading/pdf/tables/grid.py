"""A table's columns, from where its words stand."""

from dataclasses import dataclass

from fansearch.reading.pdf.lines import MARKER, bare_text, is_figure, pieces
from fansearch.reading.pdf.model import Line, TableRow
from fansearch.reading.pdf.tables.hints import Hints
from fansearch.reading.pdf.tables.rows import HEADER_LINES, into_rows


@dataclass(eq=False)
class _Column:
    """The stretch of the page's width that a column takes."""

    start: float
    end: float


class Grid:
    """Columns are the stretches that text covers, with the fullest rows counted first."""

    def __init__(self, rows: list[Line], hints: Hints) -> None:
        self._hints = hints
        self._lines = rows
        self._rows = [self._hints.phrases(row) for row in rows]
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
        """Whether the first row holds figures, or leaves the first column empty."""
        first = self._rows[0]
        return 0 not in self._under(first[0]) or any(map(is_figure, first[1:]))

    def fits(self, line: Line) -> bool:
        """The line could be one more row."""
        row = self._hints.phrases(line)
        under = [tuple(self._under(phrase)) for phrase in row]
        used = [at for columns in under for at in columns]
        if len(used) < 2 or MARKER.fullmatch(bare_text(row[0])):
            return False
        return len(used) == len(set(used)) and all(len(columns) < 2 for columns in under)

    def holds(self, line: Line) -> bool:
        """Each part of the line is within a column."""
        return all(len(self._under(phrase)) == 1 for phrase in self._hints.phrases(line))

    def could_head(self, line: Line) -> bool:
        """The line could be part of a header: it stands over the columns of values."""
        first, *rest = map(self._under, self._hints.phrases(line))
        return len(self._columns) > 2 and (0 not in first or (first == [0] and bool(rest)))

    def cells(self) -> list[TableRow]:
        """A spanning header is put in each of its columns."""
        lines, header = [], True
        for at, row in enumerate(self._rows):
            values = 0 in self._under(row[0]) and any(map(is_figure, row))
            header = at == 0 or (header and at < HEADER_LINES and not values)
            lines.append(self._placed(row, header=header))
        return into_rows(lines, [self._hints.row(line) for line in self._lines])

    def _under(self, phrase: Line) -> list[int]:
        start, end = phrase[0].start, max(phrase[-1].end, phrase[0].start + 1)
        return [
            at
            for at, column in enumerate(self._columns)
            if column.start < end and start < column.end
        ]

    def _placed(self, row: list[Line], *, header: bool) -> TableRow:
        cells: TableRow = [[] for _ in self._columns]
        for phrase in row:
            under = self._under(phrase) or [0]
            parts = pieces(phrase)
            if len(under) == len(parts) and all(map(is_figure, parts)):  # they stand close
                for at, part in zip(under, parts, strict=True):
                    cells[at] += part
                continue
            spans = header and 0 not in under
            for at in under if spans else under[:1]:
                cells[at] += phrase
        return cells
