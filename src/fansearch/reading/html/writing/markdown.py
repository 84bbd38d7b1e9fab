"""Mend what would come out of the conversion to Markdown wrong, wordy or as raw HTML."""

import re

from fansearch.reading.html.dom import Element, Text, children
from fansearch.reading.html.writing.tables import mend_tables
from fansearch.reading.markup import item_label, plain
from fansearch.text import INVISIBLE

_STYLING = "span, font, b, strong, i, em, u, mark, small, big, a:not([href])"
_BLOCKS = (
    "center, form, dialog, hgroup, search,"
    "span:is([style*='display:block'], [style*='display: block']):not(pre *, td *, th *, a *)"
)
_CODE = "pre, code, kbd, samp, tt"
_ENDS_LINE = frozenset({"br", "p", "div", "ul", "ol", "blockquote", "pre", "table"})
_LABELS = "span, a, time, button, label"
_NEEDS_CARE = re.compile("[]<`~#\xa0" + INVISIBLE.pattern[1:])


def prepare(content: Element, *, links: bool = True) -> Element:
    """Returns the content, ready for `dom.render`."""
    content.remove("input, select, textarea, [hidden]")
    mend_tables(content)
    for block in content.select(_BLOCKS):
        block.tag = "div"
    _mark_struck(content)
    _number_items(content)
    _part_labels(content)
    content.strip_tags(_STYLING if links else f"a, {_STYLING}").normalize()
    _tidy_text(content)
    for block in content.select("ul, ol, li, blockquote, table, h1, h2, h3, h4, h5, h6"):
        if not any(block.stripped_strings):
            block.decompose()
    return content


def _mark_struck(content: Element) -> None:
    """Without marks, a struck price would read as the real one."""
    for struck in content.select("del, s, strike, span[style*=line-through]"):
        struck.tag = "span"
        if any(struck.stripped_strings):
            struck.insert_before(Text("~~"))
            struck.insert_after(Text("~~"))


def _number_items(content: Element) -> None:
    """Markdown only counts upwards by one, so other labels become the items' text."""
    for items in content.select("ol:is([reversed], [type=a i], [type=i i], :has(> li[value]))"):
        step = -1 if "reversed" in items.attrs else 1
        number = _number(items, "start", len(children(items)) if step < 0 else 1)
        items.tag = "ul"
        for item in children(items):
            number = _number(item, "value", number)
            item.attrs.clear()
            item.insert(0, Text(f"({item_label(number, items.attr('type') or '1')}) "))
            number += step


def _number(element: Element, name: str, default: int) -> int:
    value = (element.attr(name) or "").strip()[:9]
    return int(value) if value.isdecimal() else default


def _part_labels(content: Element) -> None:
    """Labels that only a style sheet keeps apart, such as a name and a date, get a space."""
    for label in content.select(f":is({_LABELS}) + :is({_LABELS})"):
        before = label.previous_sibling
        touching = type(before) is Element and _is_word(before, -1) and _is_word(label, 0)
        if touching and not label.closest("pre, code, p"):
            label.insert_before(Text(" "))


def _is_word(element: Element, end: int) -> bool:
    """It has more than one character, and a letter or digit at this end."""
    text = next(element.strings, "")
    return len(text) > 1 and text[end].isalnum()


def _tidy_text(content: Element) -> None:
    for node in list(content.descendants):
        if type(node) is Text:
            if _NEEDS_CARE.search(text := node.data):
                in_code = isinstance(node.parent, Element) and node.parent.closest(_CODE)
                node.data = INVISIBLE.sub("", text) if in_code else plain(text)
        elif type(node) is Element and ("-" in node.tag or node.tag == "code"):
            # Two pieces of code, or two of a site's own elements, would fuse.
            touches = type(node.previous_sibling) is Element
            if touches and not node.closest("pre"):
                node.insert_before(Text(" "))
    for line_break in content.select("br:not(pre *)"):
        if _ends_empty_line(line_break):
            line_break.tag = "p"


def _ends_empty_line(line_break: Element) -> bool:
    before = line_break.previous_sibling
    if type(before) is Text and before.data.isspace():
        before = before.previous_sibling
    return before is None or (type(before) is Element and before.tag in _ENDS_LINE)
