"""Write formulas, and raised and lowered text, once each and apart from their neighbours."""

import re

from fansearch import mathml
from fansearch.reading.html.dom import Element, Text, children, neighbour, text_within
from fansearch.text import lowered, raised

_FORMULAS = (
    "math, script[type^='math/tex'], mjx-container, span.katex,"
    "img[alt]:is(.latex, .tex, .math, [class*=math-fallback], [src*='latex.php'], [src*=codecogs])"
)
# These hold one formula in several forms: for the eye, for screen readers, as source.
_WRAPPERS = ".katex, mjx-container, .mwe-math-element, .MathJax, .MathJax_SVG, .MathJax_CHTML"
_DRAWN_FROM_SCRIPT = ".MathJax_Preview, [class*=MathJax]:has(+ script[type^='math/tex'])"
_SHIFTED = (
    "sup, sub, span:is([style*=vertical-align], [style*=relative], .sup, .superscript, .subscript)"
)
_DIRECTION = re.compile(r"(?:^|\s|vertical-align:)(su[pb])(?:er)?(?:script)?(?![\w-])")
_MOVED = re.compile(r"(?<![\w-])(vertical-align|bottom|top)\s*:\s*(-?)[0.]*[1-9]")
# The names of digits that a style sheet sets apart from the number before them.
_SMALL_DIGITS = "span[class]:is([class*=cents], [class*=frac], [class*=decimal], .numerator)"
_EXPONENT = re.compile(r"[-−–+]?\d{1,3}")
_PREFIX = re.compile(r"^m(?:ml)?:(?=m|semantics|annotation)")
_NOTE_MARK = re.compile(r"[\w.。”)%] \d{1,3}")  # the character before a link, and its text
_LONGEST_SHIFTED = 80  # more is small print
_SIGNS = ("-", "−", "–", "+")
_SLASHES = ("⁄", "/")
_DEEPEST = 40


def write_formulas(body: Element) -> None:
    """As TeX where the page has the source, else MathML as a line of text."""
    if body.select_one("script[type^='math/tex']"):
        body.remove(_DRAWN_FROM_SCRIPT)
    for prefixed in body.find_all(["mml:math", "m:math"]):
        for element in (prefixed, *prefixed.select("*")) if ":" in prefixed.tag else ():
            element.tag = _PREFIX.sub("", element.tag)
    done: set[Element] = set()
    for found in body.select(_FORMULAS):
        whole = found.closest(_WRAPPERS) or found
        if found in done or body not in whole.ancestors:
            continue
        done.update(whole.select(_FORMULAS))
        formula = whole if whole.tag == "math" else whole.select_one("math") or found
        if source := _source(formula).strip().strip("$"):
            written = Element("code", children=[Text(f"${source}$")])
        else:
            line = _line(formula) if formula.tag == "math" else formula.attr("aria-label")
            written = Element("span", children=[Text(_apart(whole, line or "[formula]"))])
        holder = whole.parent
        if isinstance(holder, Element) and holder.tag == "span" and _is_all_of(whole, holder):
            holder.attrs.clear()  # wikis hide the formula, and show a picture of it
        is_block = formula.attr("display") == "block"
        whole.replace_with(Element("div", children=[written]) if is_block else written)


def mark_shifted_text(body: Element) -> None:
    """Without marks, 10<sup>6</sup> would read as 106."""
    for link in body.select("a[href*='#']:not(sup *, pre *, :has(*))"):
        if _NOTE_MARK.fullmatch(neighbour(link, -1) + " " + link.text):
            link.tag = "sup"  # a footnote's mark, raised by a style sheet
    for digits in body.select(_SMALL_DIGITS):
        if next(digits.strings, "")[:1].isdigit() and neighbour(digits, -1).isdigit():
            digits.insert_before(Text(" "))
    for element in reversed(body.select(_SHIFTED)):  # inner ones first
        direction = _direction(element)
        if not direction or not (text := text_within(element, _LONGEST_SHIFTED)):
            if element.tag != "span":
                element.insert_before(Text(" "))
            continue
        sign = element.previous_sibling
        if type(sign) is Element and sign.tag == element.tag == "sup" and sign.text in _SIGNS:
            text = sign.extract().text + text
        before, after = neighbour(element, -1), text[-1:].isspace() * " " or neighbour(element, 1)
        if direction == "sup" and _is_numerator(element):
            written = " " * before.isdigit() + text
        elif direction == "sub" and before in _SLASHES and text.isdecimal():
            written = text
            element.attrs["data-denominator"] = ""
        else:
            written = (raised if direction == "sup" else lowered)(" ".join(text.split()), after)
        element.text = written + " " * text[-1:].isspace()
        element.tag = "span"


def _direction(element: Element) -> str | None:
    """Word processors move an exponent by some points, and do not call it one."""
    style = element.attr("style") or ""
    if named := _DIRECTION.search(f"{element.tag} {element.attr('class')} {style}"):
        return named[1]
    moved = _MOVED.search(style)
    text = text_within(element, _LONGEST_SHIFTED) or ""
    if moved and _EXPONENT.fullmatch(text) and neighbour(element, -1).isalnum():
        return "sup" if (moved[1] == "top") == bool(moved[2]) else "sub"
    return None


def _is_numerator(element: Element) -> bool:
    if (slash := element.next_sibling) is None or slash.text not in _SLASHES:
        return False
    return type(below := slash.next_sibling) is Element and "data-denominator" in below.attrs


def _is_all_of(formula: Element, holder: Element) -> bool:
    return all(node == formula or not node.text.strip() for node in holder)


def _source(formula: Element) -> str:
    if formula.tag == "script":
        return formula.text
    if note := formula.select_one(":scope > semantics > annotation[encoding$=tex i]"):
        return note.text
    return formula.attr("alttext") or formula.attr("alt") or ""


def _apart(element: Element, text: str) -> str:
    return " " * neighbour(element, -1).isalnum() + text + " " * neighbour(element, 1).isalnum()


def _line(element: Element, depth: int = 0) -> str:
    inner = children(element) if depth < _DEEPEST else []
    parts = [mathml.Part(child.tag, _line(child, depth + 1)) for child in inner]
    text = [mathml.Part("", " ".join(element.stripped_strings))] if not parts else []
    return mathml.write(element.tag, parts or text, element.attr)
