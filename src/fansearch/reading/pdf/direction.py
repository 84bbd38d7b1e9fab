"""Right-to-left text. A PDF holds glyphs and not their order, so their places decide it."""

import re
import unicodedata
from itertools import groupby

from fansearch.reading.pdf.model import Box, Word

_LETTERS = "\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")

_LATIN = rf"[^\W\d_{_LETTERS}]"
_NUMBER = r"[$€£]?\d+(?:[-.,:/٫٬]\d+)*%?"
# As seen from the left, what keeps its order in a right-to-left line, and the reverse.
_FORWARD = re.compile(rf"(?:{_NUMBER})?{_LATIN}(?:[^{_LETTERS}]*(?:{_LATIN}|\d))?|{_NUMBER}")
_BACKWARD = re.compile(rf"[{_LETTERS}](?:(?:[\W\d]|[{_LETTERS}])*[{_LETTERS}])?")
_LIGATURE_BACKWARDS = re.compile("[اأإآ]|هلل")  # no ligature starts so
_BRACKETS = {bracket: pair for pair in ("()", "[]", "{}") for bracket in pair}


def is_right_to_left(text: str) -> bool:
    """Whether it has right-to-left letters, and no fewer of them than Latin ones."""
    backward = len(RIGHT_TO_LEFT.findall(text))
    return backward > 0 and backward >= len(re.findall(_LATIN, text))


def in_visual_order(glyphs: list[Word]) -> list[Word]:
    """A line's glyphs as words, spelt and ordered from left to right."""
    letters: list[Word] = []
    marks: list[Word] = []
    for _, same in groupby(glyphs, key=lambda glyph: (glyph.start, glyph.baseline)):
        first, *rest = same
        text = first.text + "".join(glyph.text for glyph in rest)
        forward = RIGHT_TO_LEFT.search(text) and not _LIGATURE_BACKWARDS.match(text)
        first.text = text[::-1] if forward else text
        (marks if all(map(unicodedata.combining, text)) else letters).append(first)
    for mark in marks if letters else ():
        under = min(letters, key=lambda letter: letter.box.distance(*mark.box.middle))
        under.text = mark.text + under.text
    words: list[Word] = []
    for letter in sorted(letters, key=lambda letter: letter.start):
        last = words[-1] if words else None
        letter.attached = last is not None and letter.start - last.end < letter.size / 8
        if last and letter.attached and letter.size == last.size and letter.shares_line(last):
            last.text += letter.text
            last.end, last.box = max(last.end, letter.end), Box.around((last.box, letter.box))
        else:
            words.append(letter)
    return words


def in_reading_order(line: str, *, right_to_left: bool) -> str:
    """A line that was spelt from left to right, as it is read."""
    if not right_to_left:
        return _BACKWARD.sub(lambda run: in_reading_order(run[0], right_to_left=True), line)
    text = _FORWARD.sub(lambda run: run[0][::-1], line)[::-1]
    # Some programs mirror their brackets and some do not, so the spaces tell which way they face.
    text = re.sub(r"(?<!\S)[)\]}](?=\w)", lambda found: _BRACKETS[found[0]][0], text)
    return re.sub(r"(?<=\S)[(\[{](?!\w)", lambda found: _BRACKETS[found[0]][1], text)
