"""Clutter that has no telling name, and shows only by its shape or its place."""

import re

from fansearch.reading.html.content.boxes import GROUPS, HEADINGS, LARGE_SHARE, Box, Page
from fansearch.reading.html.content.shapes import asks, is_in_data_table
from fansearch.reading.html.dom import INLINE, sibling, text_of
from fansearch.reading.html.sizes import SENTENCE

_HOLDS_TEXT = HEADINGS | {"p", "td", "th", "dt"}
_CONTROLS = frozenset({"a", "button", "label"})
_GOES_NOWHERE = re.compile(r"#?|javascript:.*")
_LONGEST_LABEL = 25
_LONGEST_BUTTON = 150
_PROMOTION = re.compile(
    r"(related (posts|articles|products|items|stories|content|news|threads|topics)"
    r"|similar (posts|articles|products|items|threads|topics)|recommended for you"
    r"|you (may|might) (also )?(like|enjoy|be interested)|more (from|stories|articles|like this)"
    r"|read next|recently viewed|(customers|people) also|customers who|share this"
    r"|(recent|popular) (posts|articles)|leave a (reply|comment)|about the author"
    r"|(subscribe to|sign up for) our"
    r"|trending (topics|stories|posts|now)|customer reviews|from (our|the) blog)\b",
    re.IGNORECASE,
)


def drop_leftovers(page: Page, title: Box | None) -> None:
    """Controls, promotions, and menus around the prose."""
    seen_prose = 0
    # Within a main landmark, links after the prose are the author's.
    is_essay = page.tag == "body" and page.prose > LARGE_SHARE * page.size
    before_title = title is not None

    def is_leftover(box: Box) -> bool:
        nonlocal seen_prose, before_title
        before_title &= box is not title
        if box.tag in _CONTROLS and _is_control(box):
            return True
        if box.tag in GROUPS and not box.has_data:
            small = box.weight < LARGE_SHARE * page.weight
            if small and _is_promotion(box):
                return True
            outside = before_title or (is_essay and not 0 < seen_prose < page.prose)
            if small and outside and _is_menu(box):
                return True
        if box.tag not in INLINE and (box.loose >= SENTENCE or box.tag == "pre"):
            seen_prose += box.loose
        return False

    page.remove(page.outermost(is_leftover))


def _is_control(box: Box) -> bool:
    """A button or the like, unless it is part of a sentence or heads something that unfolds."""
    if box.size >= _LONGEST_BUTTON or not box.parent or box.parent.own:
        return False
    element, is_short = box.element, box.size < _LONGEST_LABEL
    if box.tag == "button":
        acts = is_short or not (element.attr("aria-expanded") or element.attr("aria-controls"))
    elif box.is_link:
        acts = is_short and bool(_GOES_NOWHERE.fullmatch(element.attr("href") or ""))
    else:
        acts = is_short and box.tag == "label"
    return (
        acts
        and box.parent.tag not in _HOLDS_TEXT
        and element.attr("role") != "tab"
        and not element.text.rstrip().endswith(("?", "？"))
        and not is_in_data_table(box)
        and not element.select_one("h2, h3, h4, h5")
    )


def _is_menu(box: Box) -> bool:
    """Links with nothing to introduce them, unlike those under "References"."""
    if box.tag == "li" or not box.children or box.linked <= 0.7 * box.size:
        return False
    if box.tag not in ("ul", "ol"):
        return not (box.tag == "section" and box.children[0].tag in HEADINGS)
    before = sibling(box.element, -1)
    return before is None or before.tag not in _HOLDS_TEXT


def _is_promotion(box: Box) -> bool:
    """A heading that only starts like one, "You may also feel dizzy", needs links below it."""
    first = box
    for _ in range(6):
        if not first.children or first.own:
            break
        first = first.children[0]
        if first.tag in HEADINGS:
            heading = text_of(first.element).rstrip(" .…:") if first.size < SENTENCE else ""
            found = _PROMOTION.match(heading)
            return bool(found and (found[0] == heading or box.linked or asks(box)))
    return False
