"""How much text, and of what kind, each part of a page holds."""

from collections.abc import Callable, Collection

from fansearch.reading.html.dom import Element, Text

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "big", "cite", "code", "del", "dfn", "em", "font", "i", "ins", "kbd"}
    | {"mark", "q", "ruby", "s", "samp", "small", "span", "strong", "sub", "sup", "time", "tt"}
    | {"u", "var"}
)
SENTENCE = 60
"""A block with this much unlinked text reads as prose rather than as a label."""
LARGE_SHARE = 0.4
"""What has this much of a page's weight is no clutter, however it looks."""


def size_of(text: str) -> int:
    """UTF-8 bytes without spaces, so that a Chinese character counts as most of a word."""
    return len("".join(text.split()).encode())


class Box:
    """An element that has text, with the sizes of all the text inside it."""

    __slots__ = (
        *("element", "tag", "parent", "children", "is_link", "is_core", "has_data"),
        *("own", "loose", "size", "linked", "prose"),
    )

    def __init__(self, element: Element, parent: "Box | None") -> None:
        self.element = element
        self.tag = element.tag
        self.parent = parent
        self.children: list[Box] = []
        self.is_link = self.tag == "a" and element.attr("href") is not None
        self.is_core = False  # is or holds the headline or the main landmark
        self.has_data = False  # is or holds code or a table with headers
        self.own = 0  # directly inside the element
        self.loose = 0  # unlinked and in no inner block
        self.size = self.linked = self.prose = 0

    @property
    def weight(self) -> float:
        """How strongly the text suggests content: prose most, links least."""
        return self.prose + 0.4 * (self.size - self.linked - self.prose) + 0.2 * self.linked

    def tally(self) -> None:
        """Add up the children, and forget those without text."""
        size = loose = self.own
        linked = prose = 0
        has_data = self.tag in ("pre", "th")
        if self.children:
            self.children = [child for child in self.children if child.size]
            for child in self.children:
                size += child.size
                linked += child.linked
                prose += child.prose
                has_data |= child.has_data
                if child.tag in INLINE:
                    loose += child.loose
        if self.is_link:
            linked, loose, prose = size, 0, 0
        elif self.tag not in INLINE and (loose >= SENTENCE or self.tag == "pre"):
            prose += loose
        self.size, self.linked, self.prose = size, linked, prose
        self.loose, self.has_data = loose, has_data

    def lineage(self) -> list["Box"]:
        """This box and those around it, innermost first."""
        line = [self]
        while line[-1].parent:
            line.append(line[-1].parent)
        return line

    def outermost(self, test: Callable[["Box"], bool]) -> list["Box"]:
        """The boxes inside this one that pass the test, are not core, and are in no other such."""
        found = []
        waiting = self.children[:]
        while waiting:
            box = waiting.pop()
            if test(box) and not box.is_core:
                found.append(box)
            else:
                waiting += box.children
        return found

    def remove(self, boxes: Collection["Box"]) -> None:
        if boxes:
            self.sweep(set(boxes).__contains__)

    def sweep(self, unwanted: Callable[["Box"], bool]) -> None:
        """Drop the unwanted boxes inside this one, asking about them in document order."""
        kept = [self]
        waiting = self.children[::-1]
        while waiting:
            box = waiting.pop()
            if unwanted(box):
                box.element.decompose()
                box.size = 0
            elif box.children:
                kept.append(box)
                waiting += box.children[::-1]
        for box in reversed(kept):
            box.tally()


def measure(root: Element) -> dict[Element, Box]:
    """A box for `root` and each element in it, in document order. Code is not looked into."""
    boxes = {root: Box(root, None)}
    waiting = [boxes[root]]
    order = []
    while waiting:
        box = waiting.pop()
        order.append(box)
        if box.tag in ("pre", "code"):
            box.own = size_of(box.element.text)
            continue
        for node in box.element:
            if type(node) is Text:
                box.own += size_of(node.data)
            elif type(node) is Element:
                box.children.append(Box(node, box))
        waiting += box.children[::-1]
    for box in reversed(order):
        box.tally()
    return {box.element: box for box in order if box.size or box.parent is None}
