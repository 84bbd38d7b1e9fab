"""Reading order. Most files are drawn in it, so it is changed only where it cannot be right."""

from typing import NamedTuple

from fansearch.reading.pdf import direction
from fansearch.reading.pdf.model import Block, Box

_MOST_BLOCKS = 300  # a map has more, and no order to mend


class _Placed(NamedTuple):
    """A block, with where it stands."""

    block: Block
    box: Box
    prose: bool  # not a label in a figure


def in_reading_order(blocks: list[Block]) -> list[Block]:
    """The order of drawing, but that each block waits for those that it must follow."""
    blocks = sorted(blocks, key=lambda block: min(word.number for word in block.words))
    if len(blocks) > _MOST_BLOCKS:
        return blocks
    after = _followers(blocks)
    waits = dict.fromkeys(blocks, 0)
    for later in after.values():
        for block in later:
            waits[block] += 1
    order = []
    while waits:
        order.append(ready := min(waits, key=waits.__getitem__))
        del waits[ready]
        for block in waits.keys() & after.get(ready, ()):
            waits[block] -= 1
    return order


def _followers(blocks: list[Block]) -> dict[Block, list[Block]]:
    backward = direction.is_right_to_left("".join(block.words[0].text for block in blocks))
    placed = []
    for block in blocks:
        words, box = block.words, block.box
        prose = words[0].font.typed or sum(word.text.isalpha() for word in words[:40]) >= 5
        if not words[0].turns:
            mirrored = Box(-box.right, box.top, -box.left, box.bottom)
            placed.append(_Placed(block, mirrored if backward else box, prose))
    if not placed:
        return {}
    edges = _edge_lines(placed)
    return {
        one.block: [
            other.block
            for other in placed
            if _is_over(one, other, edges) or _is_column_before(one, other, placed)
        ]
        for one in placed
    }


def _edge_lines(placed: list[_Placed]) -> set[Block]:
    """Headers and footers: lone lines at the top or bottom, with nothing close to them."""
    page = Box.around(one.box for one in placed)
    return {
        block
        for block, box, _ in placed
        if len(block.lines) == 1
        and (box.top < page.top + 5 or box.bottom > page.bottom - 5)
        and not any(
            other.block is not block
            and other.prose
            and other.box.distance(*box.middle) < 3 * (box.bottom - box.top)
            for other in placed
        )
    }


def _is_over(one: _Placed, other: _Placed, edges: set[Block]) -> bool:
    """Directly over it; or anywhere above it, where either is a header or footer."""
    upper, lower = one.box, other.box
    if upper.bottom > lower.top + 2 or upper.top >= lower.top:
        return False
    in_line = (one.prose or other.prose) and upper.left < lower.right and lower.left < upper.right
    return in_line or one.block in edges or other.block in edges


def _is_column_before(one: _Placed, other: _Placed, placed: list[_Placed]) -> bool:
    """To its left, with no block across both columns between them."""
    left, right = one.box, other.box
    if not (one.prose and other.prose and left.right < right.left and right.top < left.bottom):
        return False
    if left.top < right.bottom:
        return True
    return min(len(one.block.lines), len(other.block.lines)) > 1 and not any(
        box.left < left.right and right.left < box.right and right.top < box.top < left.top
        for _, box, _ in placed
    )
