"""What a page is made of. Lengths are in points, from the top left of the page as it is shown."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple


class Box(NamedTuple):
    """A rectangle on the page."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        """The smallest box that holds them all."""
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def middle(self) -> tuple[float, float]:
        """Its centre, as x and y."""
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def distance(self, x: float, y: float) -> float:
        """How far the point is outside the box."""
        return max(self.left - x, x - self.right, 0) + max(self.top - y, y - self.bottom, 0)


class Font(NamedTuple):
    """How a word is set."""

    name: str = ""
    bold: bool = False
    monospaced: bool = False
    typed: bool = False  # into a form


@dataclass(slots=True, eq=False)
class Word:
    """A word, or the part of one that is set in one way.

    `start`, `end` and `baseline` are measured as if the page were turned to make it upright.
    """

    text: str
    box: Box
    start: float
    end: float
    baseline: float
    size: float
    font: Font
    turns: int = 0  # quarter turns from upright
    attached: bool = False  # no space parts it from the word drawn before it
    moved: bool = False  # a gap parts it from that word, in a file that writes its spaces
    number: int = 0  # its place in the order of drawing

    def absorb(self, rest: "Word") -> bool:
        """Takes in the next letters, if they are set in the same way."""
        if (self.size, self.font) != (rest.size, rest.font):
            return False
        if abs(self.baseline - rest.baseline) > self.size / 12:
            return False
        self.text += rest.text
        self.end, self.box = max(self.end, rest.end), Box.around((self.box, rest.box))
        return True

    def carries(self, mark: "Word") -> bool:
        """The other is a small mark just after this word, however high."""
        rise, gap = self.baseline - mark.baseline, mark.start - self.end
        return (
            mark.size < 0.85 * self.size and 0 < rise < 0.8 * self.size and abs(gap) < self.size / 3
        )

    def shares_line(self, other: "Word") -> bool:
        """Whether both run the same way, on about the same baseline."""
        reach = 0.6 * max(self.size, other.size)
        return self.turns == other.turns and abs(self.baseline - other.baseline) < reach


Line = list[Word]
TableRow = list[list[Word]]  # a table's cells


@dataclass(slots=True, eq=False)
class Block:
    """A paragraph, a heading or a table."""

    lines: list[Line] = field(default_factory=list)
    rows: list[TableRow] = field(default_factory=list)
    level: int = 0  # of a heading

    @property
    def words(self) -> list[Word]:
        """Those of its lines and of its cells."""
        cells = (cell for row in self.rows for cell in row)
        return [word for part in (*self.lines, *cells) for word in part]

    @property
    def box(self) -> Box:
        """The box around its words."""
        return Box.around(word.box for word in self.words)
