"""Which part of the Markdown each `#fragment` of a page's URL means."""

import re
from itertools import islice

from fansearch.reading.html.dom import Element, Text, sibling

_STARTS = "h1, h2, h3, h4, h5, h6, dt"
_MARK = "\ufdd3"  # a noncharacter, which carries a place through the conversion
_MARKED = re.compile(f"{_MARK}(\\d{{1,9}}){_MARK}")


class Anchors:
    """Notes the names at once, as writing takes them off the elements."""

    def __init__(self, content: Element) -> None:
        self._names = {start: _names_of(start) for start in content.select(_STARTS)}
        self._marked: list[list[str]] = []

    def mark(self, content: Element) -> None:
        """Call last before the content is written."""
        for start in content.select(_STARTS):
            if (names := self._names.get(start)) and (words := _first_text(start)):
                mark = f"{_MARK}{len(self._marked)}{_MARK}"
                words.data = mark + words.data.lstrip()
                self._marked.append(names)

    def locate(self, marked: str) -> tuple[str, dict[str, int]]:
        """The Markdown without the marks, and where the line of each name starts in it."""
        offsets: dict[str, int] = {}
        parts = _MARKED.split(marked)
        length = line = 0
        for before, number in zip(parts[::2], map(int, parts[1::2]), strict=False):
            if "\n" in before:
                line = length + before.rindex("\n") + 1
            length += len(before)
            for name in self._marked[number] if number < len(self._marked) else ():
                offsets.setdefault(name, line)
        return "".join(parts[::2]), offsets


def _names_of(start: Element) -> list[str]:
    """Its own, those inside it, and those of what it opens or of an empty anchor beside it."""
    holders = [start, *start.select("[id], a[name]")[:5]]
    opened = start
    for _ in range(4):
        before = sibling(opened, -1)
        while before and not any(before.stripped_strings) and len(holders) < 20:
            holders += [before, *before.select("[id], a[name]")[:2]]
            before = sibling(before, -1)
        if before or not isinstance(opened.parent, Element):
            break
        holders.append(opened := opened.parent)
    after = sibling(start, 1)
    if after and after.tag == "a" and "href" in after.attrs and not any(after.stripped_strings):
        holders.append(after)  # a permalink
    names = (one.attr("id") or (one.tag == "a" and one.attr("name")) for one in holders)
    # Sites that show their users' Markdown put this before its ids, and take it off by script.
    return [name.removeprefix("user-content-") for name in names if name]


def _first_text(start: Element) -> Text | None:
    texts = (node for node in islice(start.descendants, 50) if type(node) is Text)
    return next((text for text in texts if text.data.strip()), None)
