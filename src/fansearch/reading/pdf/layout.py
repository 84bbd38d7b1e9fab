"""A page's words as blocks in reading order, with liteparse's layout as the guide.

Only its boxes are used, and each word goes to exactly one block. So a fault in the layout can
misplace a word, but cannot lose or change it.
"""

from collections import Counter
from itertools import pairwise

from liteparse.types import LayoutBlock, ParsedPage

from fansearch.reading.pdf.lines import drawn_lines, mended
from fansearch.reading.pdf.model import Block, Line, Word
from fansearch.reading.pdf.order import in_reading_order
from fansearch.reading.pdf.paragraphs import into_paragraphs
from fansearch.reading.pdf.places import Places, box_from
from fansearch.reading.pdf.tables import take_table


def into_blocks(words: list[Word], page: ParsedPage | None) -> list[Block]:
    guide = _Guide(page)
    lines = [part for line in drawn_lines(words) for part in guide.split_at_columns(line)]
    blocks = []
    for found in guide.blocks:
        if found.rows:
            table, lines = take_table(lines, found)
            blocks += [table] if table else []
    blocks += into_paragraphs(mended(lines))
    ranks = {block: guide.rank(block.words) for block in blocks}
    for block, rank in ranks.items():
        block.suggested = rank is not None and guide.blocks[rank].kind == "heading"
    return in_reading_order(blocks, ranks)


class _Guide:
    """liteparse's blocks, which are in reading order."""

    def __init__(self, page: ParsedPage | None) -> None:
        self.blocks: list[LayoutBlock] = [
            block for block in (page and page.blocks) or () if block.bbox
        ]
        items = page.text_items if page else []
        self._places = Places(
            (box_from(place), rank)
            for rank, block in enumerate(self.blocks)
            for place in (
                [block.bbox] if block.rows else map(items.__getitem__, block.text_item_indices)
            )
            if place
        )

    def rank(self, words: list[Word]) -> int | None:
        """The block that holds most of the first words."""
        ranks = Counter(rank for word in words[:5] for rank in self._places.at(word)[:1])
        return ranks.most_common(1)[0][0] if ranks else None

    def split_at_columns(self, line: Line) -> list[Line]:
        """Some programs draw each line right across the columns."""
        parts = [[line[0]]]
        for before, word in pairwise(line):
            if word.start - before.end > word.size and self._are_columns(before, word):
                parts.append([])
            parts[-1].append(word)
        return parts

    def _are_columns(self, before: Word, word: Word) -> bool:
        ranks = self.rank([before]), self.rank([word])
        left, right = (None if rank is None else self.blocks[rank] for rank in ranks)
        if not (left and right and left.bbox and right.bbox):
            return False
        prose = min(len(left.text or ""), len(right.text or "")) > 60
        wide = word.start - before.end > 6 * word.size and before.font != word.font
        return (prose or wide) and box_from(left.bbox).right <= right.bbox.x
