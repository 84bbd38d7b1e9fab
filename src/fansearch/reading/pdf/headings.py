"""Which paragraphs are headings, and at what level."""

import re
from typing import NamedTuple

from fansearch.reading.pdf.lines import (
    BULLET,
    CAPTION,
    bare_text,
    flowing_text,
    main_word,
    phrases,
    usual_setting,
)
from fansearch.reading.pdf.metadata import Bookmark
from fansearch.reading.pdf.model import Block, Font, Line

_NUMBERING = re.compile(r"(?:\d{1,2}|(?:[A-Z]|[IVX]+)(?=\.))((?:\.\d{1,2})*)\.? +(?=\w)")
_LINES = 3
_WORDS = 20
_TOP_MARGIN = 70  # points


class _Rank(NamedTuple):
    """What decides a heading's level."""

    depth: int | None  # of its bookmark
    size: float
    numbers: int  # 2 for "1.4", and 0 for none
    emphasis: tuple[bool, bool]  # capitals, bold

    def is_over(self, other: "_Rank") -> bool:
        if self.depth is not None and other.depth is not None:
            return self.depth < other.depth
        if self.numbers and other.numbers and self.numbers != other.numbers:
            return self.numbers < other.numbers
        if abs(self.size - other.size) > self.size / 20:
            return self.size > other.size
        return self.emphasis > other.emphasis


class Headings:
    """Marks the headings of one file, page after page.

    `body` is the size and font of its ordinary text; `title` becomes the first page's largest text.
    """

    def __init__(self, bookmarks: dict[int, list[Bookmark]]) -> None:
        self._bookmarks = bookmarks
        self._open: list[_Rank] = []
        self.body = (10.0, Font())
        self.title = ""

    def mark(self, blocks: list[Block], page: int) -> list[Block]:
        """A page's blocks, with its headings marked."""
        depths = {_key(mark.title): mark.depth for mark in self._bookmarks.get(page, ())}
        marked = []
        for at, block in enumerate(blocks):
            count, depth = _bookmarked(block.lines, depths)
            if (
                not count
                and block.lines
                and _looks_like_one(block, blocks[at + 1 : at + 4], *self.body)
            ):
                count = len(block.lines)
            if count:
                lines, block.lines = block.lines[:count], block.lines[count:]
                marked.append(Block(lines, level=self._level(lines, depth)))
            if block.lines or block.rows:
                marked.append(block)
        if page == 1:
            self.title = _largest(marked)
        return marked

    def _level(self, lines: list[Line], depth: int | None) -> int:
        text = bare_text(lines[0])
        numbering = _NUMBERING.match(text)
        numbers = numbering[1].count(".") + 1 if numbering else 0
        main = main_word(lines[0])
        rank = _Rank(depth, main.size, numbers, (text.isupper(), main.font.bold))
        while self._open and not self._open[-1].is_over(rank):
            self._open.pop()
        self._open.append(rank)
        return len(self._open)


def _key(title: str) -> str:
    """A bookmark may lack its heading's number, and differ in case and punctuation."""
    return re.sub(r"[\W\d_]", "", _NUMBERING.sub("", title.strip() + " ", count=1)).casefold()


def _bookmarked(lines: list[Line], depths: dict[str, int]) -> tuple[int, int | None]:
    """How many of the first lines a bookmark names, and its depth. Each is used once."""
    for count in range(1, min(_LINES, len(lines)) + 1) if depths else ():
        key = _key(" ".join(map(bare_text, lines[:count])))
        if key and key in depths and not _has_columns(lines[0]):
            return count, depths.pop(key)
    return 0, None


def _has_columns(line: Line) -> bool:
    """As an entry in a table of contents has, or a table's header."""
    unnumbered = line[1:] if line[1:] and len(line[0].text) < 9 else line
    return len(phrases(unnumbered, 2)) > 1 or "....." in bare_text(line).replace(" ", "")


def _looks_like_one(
    block: Block, following: list[Block], body_size: float, body_font: Font
) -> bool:
    """It is short, is worded like a heading, and is set apart from the ordinary text."""
    if len(block.lines) > _LINES:
        return False
    words, text = block.words, " ".join(map(bare_text, block.lines))
    if words[0].turns or not _is_worded_like_one(text) or any(map(_has_columns, block.lines)):
        return False
    size, font = usual_setting(words)
    size = main_word(words).size if text.isupper() else size  # for small capitals
    leads = any(len(other.words) > 5 for other in following)  # unlike a label in a figure
    if font.typed or size > 1.12 * body_size:
        return not font.typed and (leads or size > 1.4 * body_size or len(following) < 2)
    page_number = words[0].text.isdecimal() or words[-1].text.isdecimal()
    if size < 0.88 * body_size or (page_number and words[0].baseline < _TOP_MARGIN):
        return False
    if text[-1] == "." or not leads:
        return False
    fonts = {word.font for word in words if any(map(str.isalpha, word.text))}
    if all(font.bold for font in fonts) and not body_font.bold:
        return True
    if font.monospaced:
        return False
    if _NUMBERING.match(text):
        return text.isupper() or body_font not in fonts
    alone = len(block.lines) == 1 and words[0].baseline > _TOP_MARGIN
    return alone and text.isupper() and len(text) > 5 and len(following[0].words) > 5


def _is_worded_like_one(text: str) -> bool:
    letters, words = sum(map(str.isalpha, text)), len(text.split())
    if words > _WORDS or letters < max(2, len(text) / 2) or len(text) > 200:
        return False
    sentence = (
        text[-1] in ",;。" or (text[-1] == "." and words > 3) or (text[-1] == ":" and words > 8)
    )
    other = CAPTION.match(text) or BULLET.match(text) or text[0] in "*†" or "=" in text
    return not (sentence or other or text[0].islower())


def _largest(blocks: list[Block]) -> str:
    """The first upright text in the largest type: nearly always the title."""
    upright = [block for block in blocks if block.lines and not block.lines[0][0].turns]
    long = (block for block in upright if len(bare_text(block.lines[0])) > 5)
    largest = max(long, key=lambda block: usual_setting(block.lines[0])[0], default=None)
    title = flowing_text(largest.lines) if largest else ""
    return title if len(title) <= 180 else ""
