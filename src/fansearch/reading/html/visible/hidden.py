"""Tell what is hidden until a reader asks for it from what no reader will see."""

import re
from functools import cached_property
from itertools import islice

from fansearch.reading.html.dom import (
    INLINE,
    Element,
    is_among_words,
    look_of,
    sibling,
    text_within,
)
from fansearch.reading.html.sizes import ESSAY, SENTENCE, is_label

BUTTONS = (
    "button, input:is([type=submit], [type=button]), [role=button], [onclick], [aria-expanded],"
    "a:is([href='#'], [href^='javascript:'], [class*=btn], [class*=button])"
)
FOLDED = "data-folded"
"""The attribute that marks what is hidden until a reader asks for it."""

# The selector is a quick sieve for the pattern.
_MAYBE_SPOKEN = "[class]:is([class*=nly], [class*=isually], [class*=creen], .show-for-sr)"
_SPOKEN = re.compile(r"sr-?only|visually|screen-?reader|show-for-sr|a-offscreen", re.IGNORECASE)
_CANDIDATES = (
    ":is([hidden], [aria-hidden=true], [style*=none i], [style*=hidden i],"
    "span:is([style*=font-size], [style*='-99'], [class=hidden], [class=d-none])):not(:empty, svg)"
)
_HIDING_STYLE = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE
)
_HIDING_WORDS = re.compile(r"font-size\s*:\s*0(?![.\d])|(?:left|top|indent)\s*:\s*-99\d\d")
_UNFOLDS = re.compile(r"accordion|collaps|answer|faq|panel|region|spoiler|toggle|\btab(?!le)", re.I)
_BOUND = "[hidden=until-found], [x-show], [v-show], [x-cloak], [ng-show], [data-state=closed]"
_PANE = ":is(div, section, li, tr)[class]"
_ARGUMENT = re.compile(r"""\(["']#?([\w:-]+)["']""")
_POINTING = "[aria-controls], [data-target], [data-bs-target], [href^='#']"
_POINTERS = ("aria-controls", "data-target", "data-bs-target", "href")


def spoken_labels(body: Element) -> list[Element]:
    """What is there only for screen readers."""
    return list(filter(_is_spoken, body.select(_MAYBE_SPOKEN)))


def _is_spoken(label: Element) -> bool:
    names = label.attr("class") or ""
    is_shown = "not-sr-only" in names and "focus" not in names
    return bool(_SPOKEN.search(names)) and not is_shown and text_within(label, ESSAY) is not None


def settle_hidden(body: Element, spoken: list[Element]) -> None:
    """Removes hidden words, and leaves `hidden` or `aria-hidden` on the blocks that stay so."""
    for label in spoken:
        _settle_label(label)
    controls = _Controls(body)
    for element in body.select(_CANDIDATES):
        style = element.attr("style") or ""
        is_hidden = "hidden" in element.attrs or bool(_HIDING_STYLE.search(style))
        if element.tag == "span":
            is_hidden |= element.attr("class") in ("hidden", "d-none")
            is_hidden |= bool(_HIDING_WORDS.search(style))
        if element == body or not (is_hidden or element.attr("aria-hidden") == "true"):
            continue
        in_sentence = element.tag in INLINE and is_among_words(element)
        if controls.reveal(element) and (not in_sentence or _ends_paragraph(element)):
            element.attrs[FOLDED] = ""
            element.attrs.pop("hidden", None)
            element.attrs.pop("aria-hidden", None)
        elif in_sentence or element.closest("a, pre, code, h1, h2, h3, h4, sup, sub"):
            _drop_words(element, is_hidden)
        elif is_hidden:
            element.attrs["hidden"] = ""


def named_by_scripts(body: Element) -> set[str]:
    """The ids that the page's own code may act on: each first argument of a call."""
    code = [script.text for script in (body.parent or body).select("script:not([type*=json])")]
    code += [element.attr("onclick") or "" for element in body.select("[onclick]")]
    return set(_ARGUMENT.findall(" ".join(code)))


def _settle_label(label: Element) -> None:
    """It stays where it stands for text beside it that only makes sense as drawn."""
    twins = [one for one in (sibling(label, -1), sibling(label, 1)) if one]
    drawn = [one for one in twins if one.attr("aria-hidden") == "true" and _has_digit(one)]
    text = text_within(label, SENTENCE)
    if drawn or (text or "").strip() in ("+", "/"):  # the parts of a fraction
        del label.attrs["class"]
        for twin in drawn:
            twin.clear()
    elif label.tag in INLINE:
        label.clear()
    else:
        label.attrs["hidden"] = ""


def _drop_words(element: Element, is_hidden: bool) -> None:
    """An animated heading is drawn letter by letter, and spelled out in its `aria-label`."""
    if is_hidden or not element.closest("h1[aria-label], h2[aria-label], p[aria-label]"):
        element.clear()
    else:
        del element.attrs["aria-hidden"]


def _has_digit(element: Element) -> bool:
    return any(map(str.isnumeric, text_within(element, SENTENCE) or ""))


def _ends_paragraph(element: Element) -> bool:
    """The rest of a text, behind "Read more"."""
    after = (node for node in islice(element.next_siblings, 5) if node.text.strip())
    goes_on = any(not (type(node) is Element and node.matches(BUTTONS)) for node in after)
    return not goes_on and text_within(element, SENTENCE) is None


class _Controls:
    """The buttons, links and scripts of a page."""

    def __init__(self, body: Element) -> None:
        self._body = body

    def reveal(self, element: Element) -> bool:
        names = f"{element.attr('class')} {element.attr('id')} {element.attr('role')}"
        if _UNFOLDS.search(names[:300]) or element.matches(_BOUND):
            return True
        name = element.attr("id")
        if name and name in self._pointed_at:
            return True
        if (short := text_within(element, SENTENCE)) is not None and is_label(short):
            return False
        beside = filter(None, (sibling(element, -1), sibling(element, 1)))
        if any(_is_control(one) or _are_panes(element, one) for one in beside):
            return True
        return bool(name and name in self._looked_up)

    @cached_property
    def _pointed_at(self) -> set[str]:
        controls = self._body.select(_POINTING)
        values = (control.attr(name) or "" for control in controls for name in _POINTERS)
        return {name.lstrip("#") for value in values for name in value.split()}

    @cached_property
    def _looked_up(self) -> set[str]:
        return named_by_scripts(self._body)


def _is_control(element: Element) -> bool:
    """Or a short line that holds one, as the question of a folded answer does."""
    if element.matches(BUTTONS):
        return True
    return text_within(element, 2 * SENTENCE) is not None and bool(element.select_one(BUTTONS))


def _are_panes(hidden: Element, other: Element) -> bool:
    """Like blocks of which one is shown, as tabs and slides are."""
    is_shown = FOLDED in other.attrs or not other.matches(_CANDIDATES)
    return is_shown and hidden.matches(_PANE) and look_of(hidden) == look_of(other)
