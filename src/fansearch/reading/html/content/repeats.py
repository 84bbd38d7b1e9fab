"""What a page says twice: copies for other screen sizes, and replies that quote a whole post."""

import re
from collections import Counter

from fansearch.reading.html.content.boxes import GROUPS, Box
from fansearch.reading.html.dom import Element, Text, text_of
from fansearch.reading.html.sizes import SENTENCE

_MOST_COPIES = 3  # more are a refrain, or the pattern of a list
# These two bound the text that is compared, however deep the page.
_LARGEST_COPY = 5000
_MOST_OF_A_SIZE = 8
_SHORT_QUOTE = 100  # shows which point a reply answers, and costs little
_KNOWN_SHARE = 0.6  # of a quotation; the rest names its author and date
_SENTENCE_END = re.compile(r"[.!?。]\s*")


def copies(page: Box) -> list[Box]:
    """Later copies of a group of blocks, and of any group that stands beside its original.

    A single paragraph or item may rightly recur, as may anything in a manual with code.
    """
    sizes: Counter[int] = Counter()
    groups = []

    def collect(box: Box) -> bool:
        if box.tag in GROUPS and SENTENCE <= box.size <= _LARGEST_COPY and not _is_wrapped(box):
            sizes[box.size] += 1
            groups.append(box)
        return box.size < SENTENCE or box.tag in ("table", "dl")

    page.outermost(collect)
    alike: dict[str, list[Box]] = {}
    for box in groups:
        if 1 < sizes[box.size] <= _MOST_OF_A_SIZE and not box.has_title:
            alike.setdefault(text_of(box.element), []).append(box)
    is_manual = page.element.select_one("pre") is not None
    return [
        box
        for first, *others in alike.values()
        for box in others
        if len(others) < _MOST_COPIES
        and (box.parent is first.parent or (_has_parts(box) and not is_manual))
    ]


def _is_wrapped(box: Box) -> bool:
    """A group around it has the same text, and stands for both."""
    outer = box.parent
    while outer and outer.size == box.size and outer.tag not in GROUPS:
        outer = outer.parent
    return outer is not None and outer.size == box.size


def _has_parts(box: Box) -> bool:
    while len(box.children) == 1 and not box.own:
        box = box.children[0]
    return len(box.children) > 1 and not box.own


def quoted_posts(page: Box) -> list[Box]:
    """Long quotations of what was said further up."""
    quotes = page.outermost(lambda box: box.tag == "blockquote" or box.element.has_class("quote"))
    if not quotes:
        return []
    starts = {box.element: box for box in quotes if box.size > _SHORT_QUOTE}
    said: set[str] = set()
    repeated = []
    for node in page.element.descendants:
        if type(node) is Text:
            said.update(_sentences(node.data))
        elif type(node) is Element and node in starts:
            parts = [part for text in node.strings for part in _sentences(text)]
            if sum(len(part) for part in parts if part in said) > _KNOWN_SHARE * sum(
                map(len, parts)
            ):
                repeated.append(starts[node])
    return repeated


def _sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(" ".join(text.split()))
