"""How much text, and of what kind, each part of a page holds."""

from collections.abc import Callable, Iterable, Iterator

from fansearch.reading.html.content.names import Kind, kind_of
from fansearch.reading.html.dom import INLINE, Element, Text
from fansearch.reading.html.sizes import SENTENCE, size_of

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
GROUPS = frozenset({"div", "section", "ul", "ol", "li", "article", "header"})
LARGE_SHARE = 0.4
"""What has this much of a page's weight is no clutter, however it looks."""


class Box:
    """An element that has text, with the sizes of all the text inside it."""

    __slots__ = (
        *("element", "tag", "parent", "children", "kind", "is_link", "has_title", "has_data"),
        *("has_kind", "place", "own", "loose", "size", "linked", "prose"),
    )

    def __init__(self, element: Element, parent: "Box | None") -> None:
        self.element = element
        self.tag = tag = element.tag
        self.parent = parent
        self.children: list[Box] = []
        self.kind: Kind | None = None
        self.is_link = tag == "a" and element.attr("href") is not None
        self.has_kind = False  # has one, or holds a box that has
        self.has_title = False  # is or holds the headline
        self.has_data = False  # is or holds code or a table with headers
        self.place = 0  # in document order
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

    def boxes(self) -> Iterator["Box"]:
        """All that are inside this one, in document order."""
        waiting = self.children[::-1]
        while waiting:
            yield (box := waiting.pop())
            waiting += box.children[::-1]

    def outermost(self, test: Callable[["Box"], bool], *, named: bool = False) -> list["Box"]:
        """The boxes that pass the test and lie in no other that does, tested in document order.

        With `named`, only those that have a kind, or hold one that has, are tested.
        The title and what holds it are never among them.
        """
        found = []
        waiting = self.children[::-1]
        while waiting:
            box = waiting.pop()
            if named and not box.has_kind:
                continue
            if test(box) and not box.has_title:
                found.append(box)
            elif box.children:
                waiting += reversed(box.children)
        return found


class Page(Box):
    """The outermost box. It measures the others, but not those in code or in short links."""

    def __init__(self, root: Element, headline: Element | None) -> None:
        super().__init__(root, None)
        self.removed: list[Box] = []
        to_title = {headline, *headline.ancestors} if headline else set()
        order: list[Box] = []
        waiting: list[Box] = [self]
        while waiting:
            box = waiting.pop()
            box.place = len(order)
            order.append(box)
            element = box.element
            if box.tag in ("pre", "code"):
                box.own = size_of(element.text)
                continue
            is_leaf = box.is_link and element not in to_title
            if is_leaf and (size := size_of(element.text)) < SENTENCE:
                box.own = size
                continue
            for node in element:
                if type(node) is Element:
                    if next(node.stripped_strings, None):
                        box.children.append(Box(node, box))
                elif type(node) is Text and not (text := node.data).isspace():
                    box.own += size_of(text)
            if box.children:
                waiting += reversed(box.children)
        for box in reversed(order):
            box.tally()
            if box.size:
                box.kind = kind_of(box.element, box.tag)
                if box.kind or box.has_kind:
                    box.has_kind = (box.parent or box).has_kind = True
        inner: Box | None = self if root in to_title else None
        while inner:
            inner.has_title = True
            inner = next((box for box in inner.children if box.element in to_title), None)

    def named(self) -> list[Box]:
        """The boxes that have a kind, in document order."""
        found = []
        waiting = self.children[::-1]
        while waiting:
            if (box := waiting.pop()).has_kind:
                found += [box] if box.kind else []
                waiting += box.children[::-1]
        return found

    def remove(self, boxes: Iterable["Box"]) -> None:
        """Take boxes out of the page, and keep them in `removed`."""
        changed = set()
        for box in boxes:
            box.element.extract()
            self.removed.append(box)
            box.size = 0
            outer = box.parent
            while outer and outer not in changed:
                changed.add(outer)
                outer = outer.parent
        order: list[Box] = [self]
        for box in order:  # grows as it is read
            order += filter(changed.__contains__, box.children)
        for box in reversed(order):
            if box.size:
                box.tally()
