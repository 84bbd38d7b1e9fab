"""Clutter that has no telling name, and shows only by its shape or its place."""

import re
from collections import Counter

from fansearch.reading.html.boxes import HEADINGS, INLINE, LARGE_SHARE, SENTENCE, Box
from fansearch.reading.html.dom import Element, text_of

_HOLDS_TEXT = HEADINGS | {"p", "td", "th", "dt"}
_GROUPS = frozenset({"div", "section", "ul", "ol", "li", "article", "header"})
_PROMOTION = re.compile(
    r"(related (posts|articles|products|stories|content|news|threads|topics)"
    r"|similar (posts|articles|products|items|threads|topics)|recommended for you"
    r"|you (may|might) (also|like|be interested)|more (from|stories|articles|like this)|read next"
    r"|recently viewed|(customers|people) (also|who)|(recent|popular) (posts|articles)"
    r"|leave a (reply|comment)|share this|about the author|(subscribe to|sign up for) our)\b",
    re.IGNORECASE,
)


def drop_leftovers(page: Box, title: Box | None) -> None:
    """Controls, promotions, twins for other screen sizes, and menus around the prose."""
    seen_prose = 0
    twins = set(_twins(page))
    # Within a main landmark, links after the prose are the author's.
    is_essay = page.tag == "body" and page.prose > LARGE_SHARE * page.size
    before_title = title is not None

    def is_leftover(box: Box) -> bool:
        nonlocal seen_prose, before_title
        before_title &= box is not title
        if box in twins or _is_control(box):
            return True
        if box.tag in _GROUPS and not box.has_data:
            small = box.weight < LARGE_SHARE * page.weight
            if small and _is_promotion(box):
                return True
            outside = before_title or (is_essay and not 0 < seen_prose < page.prose)
            if small and outside and _is_menu(box):
                return True
        if len(box.children) > 1:
            twins.update(_twins(box))
        if box.tag not in INLINE and (box.loose >= SENTENCE or box.tag == "pre"):
            seen_prose += box.loose
        return False

    page.remove(page.outermost(is_leftover))


def _is_control(box: Box) -> bool:
    """A short button or label, unless it is part of a sentence or a heading."""
    if box.tag not in ("button", "label") or box.size >= 25 or not box.parent:
        return False
    in_text = box.parent.own or box.parent.tag in _HOLDS_TEXT
    return not in_text and box.element.attr("role") != "tab"


def _is_menu(box: Box) -> bool:
    """Links with nothing to introduce them, unlike those under "References"."""
    if box.tag == "li" or not box.children or box.linked <= 0.7 * box.size:
        return False
    if box.tag not in ("ul", "ol"):
        return not (box.tag == "section" and box.children[0].tag in HEADINGS)
    if box.parent and box.parent.tag == "li":
        return False
    before = next((node for node in box.element.previous_siblings if type(node) is Element), None)
    return before is None or before.tag not in _HOLDS_TEXT


def _twins(parent: Box) -> list[Box]:
    groups = [box for box in parent.children if box.tag in _GROUPS and box.size >= SENTENCE]
    sizes = Counter(box.size for box in groups) if len(groups) > 1 else Counter()
    first: dict[str, Box] = {}
    return [
        box
        for box in groups
        if 1 < sizes[box.size] <= 3 and first.setdefault(text_of(box.element), box) is not box
    ]


def _is_promotion(box: Box) -> bool:
    opening = box
    for _ in range(4):
        if not opening.children or opening.own:
            break
        opening = opening.children[0]
        if opening.tag in HEADINGS:
            return opening.size < SENTENCE and bool(_PROMOTION.match(text_of(opening.element)))
    return False
