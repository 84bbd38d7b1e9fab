"""Lines into paragraphs: those set alike, one under another at the usual distance."""

from collections import defaultdict

from fansearch.reading.pdf.lines import SENTENCE_ENDS, bare_text, usual_setting
from fansearch.reading.pdf.model import Block, Line


class _Placed:
    """A line, with what the rules ask of it."""

    def __init__(self, line: Line) -> None:
        self.line = line
        self.size, self.font = usual_setting(line)
        self.baseline = next(word.baseline for word in line if word.size == self.size)
        self.start, self.end, self.turns = line[0].start, line[-1].end, line[0].turns
        self.fonts = {word.font for word in line if word.text[-1].isalnum()} or {self.font}
        self.above: _Placed | None = None
        self.paragraph: list[_Placed] = [self]


def into_paragraphs(lines: list[Line]) -> list[Block]:
    """One block for each paragraph."""
    placed = sorted(map(_Placed, lines), key=lambda line: (line.turns, line.baseline))
    drops: defaultdict[float, list[float]] = defaultdict(list)
    for at, line in enumerate(placed):
        line.above = _line_above(line, placed, at)
        if line.above and line.above.size == line.size and len(line.above.line) > 3:
            drops[line.size].append(line.baseline - line.above.baseline)
    leading = {
        size: sorted(found)[len(found) // 4] for size, found in drops.items() if len(found) > 3
    }
    for line in placed:
        above = line.above
        if (
            above
            and above.paragraph[-1] is above
            and _continues(above, line, leading.get(line.size, 0))
        ):
            line.paragraph = above.paragraph
            line.paragraph.append(line)
    firsts = (line for line in placed if line.paragraph[0] is line)
    return [Block([line.line for line in first.paragraph]) for first in firsts]


def _line_above(line: _Placed, placed: list[_Placed], at: int) -> _Placed | None:
    for other in reversed(placed[max(0, at - 50) : at]):
        drop = line.baseline - other.baseline
        if other.turns != line.turns or drop > 2.6 * line.size:
            break
        if drop > 0.7 * line.size and other.start < line.end and line.start < other.end:
            return other
    return None


def _continues(above: _Placed, line: _Placed, leading: float) -> bool:
    if abs(above.size - line.size) > 0.06 * line.size:
        return False
    if all(word.font.monospaced for word in above.line) and not line.font.monospaced:
        return False
    text = bare_text(above.line)
    runs_on = (
        line.line[0].text[0].islower()
        and text[-1] not in SENTENCE_ENDS
        and len(above.line) > 5
        and above.end > line.end - 4 * line.size
        and abs(above.start - line.start) < 3 * line.size
    )
    if runs_on and line.baseline - above.baseline < 2.1 * line.size:
        return True
    if line.baseline - above.baseline > max(1.15 * leading, (1.25 if leading else 1.5) * line.size):
        return False
    if above.font.monospaced and line.font.monospaced:
        return True
    if not above.fonts & line.fonts and len(above.paragraph) < 4:
        return False
    indented = line.size / 2 < line.start - above.start < 5 * line.size
    hanging = len(above.paragraph) == 1 and above.end > line.end - line.size
    return not (indented and not hanging and text[-1] in SENTENCE_ENDS)
