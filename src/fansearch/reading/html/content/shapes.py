"""What the shape and the place of a block say about it, whatever its name."""

import re

from fansearch.reading.html.content.boxes import HEADINGS, Box, Page
from fansearch.reading.html.content.names import SITE_ROLES
from fansearch.reading.html.dom import INLINE, is_among_words, sibling, text_of
from fansearch.reading.html.sizes import ESSAY, SENTENCE, is_label
from fansearch.reading.html.visible.hidden import BUTTONS, FOLDED

_CONTENT = "main, [role=main], article, blockquote, figure, [itemprop=articleBody], .entry-content"
_ASKING = f":is(input, select, textarea, {BUTTONS}):not([aria-expanded], [role=tab], [disabled])"
# Out of sight until asked for, or with a role that says what it is.
_APART = f"dialog, [hidden], [aria-hidden=true], [{FOLDED}]:not([aria-labelledby])" + "".join(
    f", [role={role}]" for role in SITE_ROLES.split()
)
_TEXT = frozenset({"p", "pre", "blockquote", "table", "dl"})
_TABLE_PARTS = frozenset({"td", "th", "tr", "thead", "tbody", "tfoot"})
_PHRASE = 15  # bytes of text around a word that make it part of a sentence
_TEASERS = 3  # so many links outside sentences make a list of teasers
_COPYRIGHT = re.compile(r"©|\(c\) ?\d{4}|copyright \d{4}|all rights reserved", re.IGNORECASE)


def is_mostly_links(box: Box) -> bool:
    """Whether over half of its text is in links."""
    return box.linked > box.size / 2


def asks(box: Box) -> bool:
    """It has a field to fill in or a button to press."""
    return box.element.select_one(_ASKING) is not None


def is_in_content(box: Box) -> bool:
    """Whether it is inside an element that the page marks as content."""
    return box.element.closest(_CONTENT) is not None


def reads_as_content(box: Box) -> bool:
    """Clutter is made of links, asks for something, or is a mere label."""
    if is_mostly_links(box) or (box.size < SENTENCE and is_label(text_of(box.element))):
        return False
    links = box.element.select("a[href]:not([href^='#'], td *)")[:30]
    teasers = sum(not is_among_words(link) for link in links)
    if teasers >= _TEASERS or (teasers and box.linked > box.size / 3):
        return False
    return box.prose >= 2 * ESSAY or not asks(box)


def is_misnamed(box: Box) -> bool:
    """A term in a sentence, a cell's value, code, or content in the midst of content."""
    outer = box.parent
    if outer is None or box.element.matches(_APART):
        return False
    if outer.own >= _PHRASE and box.tag in INLINE:  # a long one interrupts the sentence
        return box.size < SENTENCE
    if is_in_data_table(box) or (box.tag in HEADINGS and _is_beside_text(box, 1)):
        return True
    if is_mostly_links(box) or outer.element.closest("h1, h2, h3, h4, h5, h6"):
        return False
    is_note = (
        box.tag == "aside"
        and box.size < SENTENCE
        and all(_is_beside_text(box, way) for way in (-1, 1))
    )
    is_credit = box.tag == "footer" and outer.tag in ("blockquote", "figure")
    if (is_note or is_credit or box.tag == "form") and not asks(box):
        return True
    if box.has_data and (is_in_content(box) or box.element.matches("table, :has(pre)")):
        return True
    # Banners and footers are children of the body too, so there it takes a section or a note.
    is_part = box.tag == "aside" or any(child.tag in HEADINGS for child in box.children[:1])
    goes_on = _is_beside_text(box, -1) and (is_part or outer.tag != "body")
    return (goes_on or is_in_content(box)) and reads_as_content(box)


def is_footer(page: Page) -> bool:
    """All that is left of the page is its footer or a copyright line, with some links."""
    if page.size >= ESSAY or page.has_title:
        return False

    def is_legal(box: Box) -> bool:
        names = f"{box.tag} {box.element.attr('class')} {box.element.attr('id')}"
        is_line = box.own > 0 and box.size < 2 * SENTENCE
        return "footer" in names.lower() or (is_line and bool(_COPYRIGHT.search(box.element.text)))

    legal = page.outermost(is_legal)
    return bool(legal) and sum(box.size - box.linked for box in legal) == page.size - page.linked


def _is_beside_text(box: Box, step: int) -> bool:
    beside = sibling(box.element, step)
    return beside is not None and beside.tag in _TEXT


def is_in_data_table(box: Box) -> bool:
    """It is a row, a cell or all that a cell holds, and the table has headers."""
    while box.tag not in _TABLE_PARTS and box.parent and box.parent.size == box.size:
        box = box.parent
    if box.tag not in _TABLE_PARTS:
        return False
    while box.parent and box.tag in _TABLE_PARTS:
        box = box.parent
    return box.has_data
