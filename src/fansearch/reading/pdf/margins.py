"""Running headers, footers and page numbers."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise

from fansearch.reading.pdf.lines import bare_text, into_lines, main_word, usual_setting
from fansearch.reading.pdf.model import Line, Word

_MARGIN = 0.16  # of the page's height
_LINES = 2
_PAGE = r"\b(?:p|pag\w*|pág\w*|seite|side|sida|strona|стр)\b\.?|第"
_PAGE_NUMBER = re.compile(
    rf"(?:{_PAGE}|\||^\W*) ?(\d{{1,5}})(?=\W*$| ?[|/页]| of )|\b(\d{{1,5}}) ?(?:/|of) ?\d+$",
    re.IGNORECASE,
)


class Margins:
    """Finds lines that stand apart at a page's edge, and that other pages have there too.

    Such a line is the same on each page, or has a page number that goes up with the pages.
    """

    def __init__(self, pages: int) -> None:
        self._needed = 2 if pages < 6 else 3
        self._pages: defaultdict[Hashable, set[int]] = defaultdict(set)
        self._said: set[str] = set()

    def note(self, words: list[Word], number: int, height: float) -> list[Line]:
        """The lines of this page that may prove to be running ones."""
        upright = [word for word in words if not word.turns]
        body_size = usual_setting(words)[0] if words else 0
        top = [word for word in upright if word.baseline < 2 * _MARGIN * height]
        bottom = [word for word in upright if word.baseline > (1 - 2 * _MARGIN) * height]
        lines = [
            line
            for edge in (into_lines(top), into_lines(bottom)[::-1])
            for line in _set_apart(edge)
            if not _MARGIN < main_word(line).baseline / height < 1 - _MARGIN
            and main_word(line).size < 1.25 * body_size
        ]
        for line in lines:
            for sign in _signs(line, number):
                self._pages[sign].add(number)
        return lines

    def running(self, lines: list[Line], number: int) -> set[Word]:
        """The words to drop from a page, given what `note` returned for it."""
        return {word for line in lines if self._is_running(line, number) for word in line}

    def _is_running(self, line: Line, number: int) -> bool:
        """Words that only repeat are kept once, since they may matter: "in thousands"."""
        text, *numbered = (len(self._pages[sign]) >= self._needed for sign in _signs(line, number))
        if any(numbered) or bare_text(line) == str(number):
            return True
        said = bare_text(line) in self._said
        self._said.add(bare_text(line))
        return text and said


def _set_apart(lines: list[Line]) -> list[Line]:
    """The outermost lines, if a gap parts them from the rest. A table's even gaps do not."""
    mains = [main_word(line) for line in lines[: _LINES + 2]]
    gaps = [abs(one.baseline - other.baseline) for one, other in pairwise(mains)]
    for count in range(min(_LINES, len(lines)), 0, -1):
        gap, following = [*gaps[count - 1 :], math.inf, 0][:2]
        even = math.isclose(gap, following, abs_tol=0.5) and mains[0].size == mains[count].size
        if gap > 1.8 * mains[count - 1].size and not even:
            return lines[:count]
    return []


def _signs(line: Line, page: int) -> Iterator[Hashable]:
    """What the line would share with its like: its text, or the offset of a page number in it."""
    text, height = bare_text(line), round(main_word(line).baseline / 4)
    yield height, text
    for found in _PAGE_NUMBER.finditer(text):
        yield height, text[: found.start()], int(found[found.lastindex or 0]) - page
    for word, inner in ((line[0], line[1:2]), (line[-1], line[-2:-1])):
        alone = all(word.box.distance(*other.box.middle) > 4 * word.size for other in inner)
        if alone and word.text.isdecimal() and len(word.text) < 6:
            yield height, int(word.text) - page
        elif alone and re.fullmatch("[ivx]+", word.text):
            yield height, "roman"
