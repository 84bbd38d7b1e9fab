"""Reading order. Most files are drawn in it, and then no guess can do better."""

from fansearch.reading.pdf import direction
from fansearch.reading.pdf.model import Block, Box

_MOST_BLOCKS = 400  # a map has more, and no order to mend


def in_reading_order(blocks: list[Block], ranks: dict[Block, int | None]) -> list[Block]:
    """The order of drawing, or liteparse's `ranks` where the prose was drawn out of order."""
    blocks = sorted(blocks, key=lambda block: min(word.number for word in block.words))
    if len(blocks) > _MOST_BLOCKS:
        return blocks
    after = _followers(blocks)
    place = {block: at for at, block in enumerate(blocks)}
    long = {block for block in blocks if len(block.lines) > 1 and _is_prose(block)}
    if any(
        place[later] < place[block] for block in long for later in after[block] if later in long
    ):
        blocks = _by_rank(blocks, ranks)
    return _mended(blocks, after)


def _is_prose(block: Block) -> bool:
    return sum(word.text.isalpha() for word in block.words[:40]) >= 5


def _followers(blocks: list[Block]) -> dict[Block, list[Block]]:
    """What must come after each block: what is under it, and prose in the next column."""
    placed = [(block, block.box, _is_prose(block)) for block in blocks if not block.words[0].turns]
    after: dict[Block, list[Block]] = {block: [] for block in blocks}
    if not placed:
        return after
    page = Box.around(box for _, box, _ in placed)
    backward = direction.is_right_to_left("".join(block.words[0].text for block in blocks))
    for first, one, prose in placed:
        for second, other, other_prose in placed:
            if first is second or not (prose or other_prose):
                continue
            if one.bottom < other.top + 2 and one.top < other.top:
                at_edge = (one.top < page.top + 5 and len(first.lines) == 1) or (
                    other.bottom > page.bottom - 5 and len(second.lines) == 1
                )
                follows = at_edge or (one.left < other.right and other.left < one.right)
            else:
                beside = other.right < one.left if backward else one.right < other.left
                follows = prose and other_prose and beside and one.top < other.bottom
            if follows:
                after[first].append(second)
    return after


def _by_rank(blocks: list[Block], ranks: dict[Block, int | None]) -> list[Block]:
    """A block that has no rank follows the one drawn before it."""
    keys, rank = {}, -1
    for block in blocks:
        own = ranks[block]
        keys[block] = rank = rank if own is None else own
    return sorted(blocks, key=keys.__getitem__)


def _mended(blocks: list[Block], after: dict[Block, list[Block]]) -> list[Block]:
    """The same order, but that each block waits for those that it must follow."""
    waits = dict.fromkeys(blocks, 0)
    for later in after.values():
        for block in later:
            waits[block] += 1
    order = []
    while waits:
        order.append(ready := min(waits, key=waits.__getitem__))
        del waits[ready]
        for block in waits.keys() & after[ready]:
            waits[block] -= 1
    return order
