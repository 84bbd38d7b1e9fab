"""How much text, and of what kind, each part of a page holds."""

from collections.abc import Callable, Iterable

from fansearch.reading.html.clutter import Kind, kind_of
from fansearch.reading.html.dom import Element, Text

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "big", "cite", "code", "del", "dfn", "em", "font", "i", "ins", "kbd"}
    | {"mark", "q", "ruby", "s", "samp", "small", "span", "strong", "sub", "sup", "time", "tt"}
    | {"u", "var"}
)
GROUPS = frozenset({"div", "section", "ul", "ol", "li", "article", "header"})
SENTENCE = 60
"""A block with this much unlinked text reads as prose rather than as a label."""
ESSAY = 500
"""This much prose can stand alone as the content of a page."""
LARGE_SHARE = 0.4
"""What has this much of a page's weight is no clutter, however it looks."""


def size_of(text: str) -> int:
    """UTF-8 bytes without spaces, so that a Chinese character counts as most of a word."""
    return len("".join(text.split()).encode())


class Box:
    """An element that has text, with the sizes of all the text inside it."""

    __slots__ = (
        *("element", "tag", "parent", "children", "kind", "is_link", "has_title", "has_data"),
        *("place", "removed", "own", "loose", "size", "linked", "prose"),
    )

    def __init__(self, element: Element, parent: "Box | None") -> None:
        self.element = element
        self.tag = tag = element.tag
        self.parent = parent
        self.children: list[Box] = []
        self.kind: Kind | None = None
        self.is_link = tag == "a" and element.attr("href") is not None
        self.has_title = False  # is or holds the headline
        self.has_data = False  # is or holds code or a table with headers
        self.place = 0  # in document order
        self.removed: list[Box] = parent.removed if parent else []  # one list for the page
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
        """The boxes that pass the test and lie in no other that does, tested in document order.

        The title and what holds it are never among them.
        """
        found = []
        waiting = self.children[::-1]
        while waiting:
            box = waiting.pop()
            if test(box) and not box.has_title:
                found.append(box)
            else:
                waiting += box.children[::-1]
        return found

    def remove(self, boxes: Iterable["Box"]) -> None:
        """Take boxes out of this one, and out of the page."""
        changed = set()
        for box in boxes:
            box.element.extract()
            self.removed.append(box)
            box.size = 0
            outer = box.parent
            while outer and outer not in changed:
                changed.add(outer)
                outer = outer.parent
        order = [self]
        for box in order:  # grows as it is read
            order += filter(changed.__contains__, box.children)
        for box in reversed(order):
            if box.size:
                box.tally()


def measure(root: Element, headline: Element | None) -> Box:
    """Boxes for `root` and for what has text in it. Code is not looked into."""
    to_title = {headline, *headline.ancestors} if headline else set()
    order: list[Box] = []
    waiting = [Box(root, None)]
    while waiting:
        box = waiting.pop()
        box.place = len(order)
        order.append(box)
        if box.tag in ("pre", "code"):
            box.own = size_of(box.element.text)
            continue
        for node in box.element:
            if type(node) is Element:
                if len(node):
                    box.children.append(Box(node, box))
            elif type(node) is Text and not (text := node.data).isspace():
                box.own += size_of(text)
        waiting += box.children[::-1]
    for box in reversed(order):
        box.tally()
        if box.size:
            box.kind = kind_of(box.element, box.tag)
            box.has_title = box.element in to_title
    return order[0]
