"""A page's words as blocks in reading order, with liteparse's layout as the guide.

It says where the tables and columns are. Each word goes to exactly one block, so a fault in the
layout can misplace a word, but cannot lose or change it.
"""

from itertools import pairwise

from liteparse.types import LayoutBlock, ParsedPage

from fansearch.reading.pdf.glyphs import UNKNOWN, with_ligatures
from fansearch.reading.pdf.lines import drawn_lines, mended, with_drop_capitals
from fansearch.reading.pdf.model import Block, Line, Word
from fansearch.reading.pdf.order import in_reading_order
from fansearch.reading.pdf.paragraphs import into_paragraphs
from fansearch.reading.pdf.places import Places, box_from
from fansearch.reading.pdf.tables import take_tables


def into_blocks(words: list[Word], page: ParsedPage | None, body_size: float) -> list[Block]:
    """The page's paragraphs and tables."""
    guide = _Guide(page)
    for word in words:
        if UNKNOWN in word.text and (source := guide.holder(word)):
            word.text = with_ligatures(word.text, source.text or "")
    lines = [
        part
        for line in drawn_lines(with_drop_capitals(words))
        for part in guide.split_at_columns(line)
    ]
    found = [block for block in guide.blocks if block.rows]
    blocks, lines = take_tables(lines, found, body_size)
    blocks += into_paragraphs(mended(lines))
    return in_reading_order(blocks)


class _Guide:
    """liteparse's blocks, found by the words in them."""

    def __init__(self, page: ParsedPage | None) -> None:
        self.blocks = (page and page.blocks) or []
        items = page.text_items if page else []
        self._places = Places(
            (box_from(items[at]), block) for block in self.blocks for at in block.text_item_indices
        )

    def holder(self, word: Word) -> LayoutBlock | None:
        return next(iter(self._places.at(word)), None)

    def split_at_columns(self, line: Line) -> list[Line]:
        """Some programs draw each line right across the columns."""
        parts = [[line[0]]]
        for before, word in pairwise(line):
            if word.start - before.end > word.size and self._are_columns(before, word):
                parts.append([])
            parts[-1].append(word)
        return parts

    def _are_columns(self, before: Word, word: Word) -> bool:
        left, right = self.holder(before), self.holder(word)
        if not (left and right and left.bbox and right.bbox):
            return False
        prose = min(len(left.text or ""), len(right.text or "")) > 60
        wide = word.start - before.end > 6 * word.size and before.font != word.font
        return (prose or wide) and box_from(left.bbox).right <= right.bbox.x
