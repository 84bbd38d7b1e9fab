"""Write formulas, and raised and lowered text, once each and apart from their neighbours."""

import re

from fansearch.reading.html.dom import Element, Text, children, neighbour, text_within
from fansearch.text import lowered, raised

_FORMULAS = (
    "math, script[type^='math/tex'], mjx-container, span.katex,"
    "img[alt]:is(.latex, .tex, .math, [class*=math-fallback], [src*='latex.php'], [src*=codecogs])"
)
# These hold one formula in several forms: for the eye, for screen readers, as source.
_WRAPPERS = ".katex, mjx-container, .mwe-math-element, .MathJax, .MathJax_SVG, .MathJax_CHTML"
_DRAWN_FROM_SCRIPT = ".MathJax_Preview, [class*=MathJax]:has(+ script[type^='math/tex'])"
_SHIFTED = "sup, sub, span:is([style*=vertical-align], .sup, .superscript, .subscript)"
_DIRECTION = re.compile(r"(?:^|\s|vertical-align:)(su[pb])(?:er)?(?:script)?(?![\w-])")
_PREFIX = re.compile(r"^m(?:ml)?:(?=m|semantics|annotation)")
_NOTE_MARK = re.compile(r"[\w.。”)%] \d{1,3}")  # the character before a link, and its text
_LONGEST_SHIFTED = 80  # more is small print
_SIGNS = ("-", "−", "–", "+")
_SLASHES = ("⁄", "/")
_DEEPEST = 40
_TERM = re.compile(r"[\d.]+|[^\W\d_]+|\([^()]*\)|.?")
_UNSPOKEN = dict.fromkeys(range(0x2061, 0x2065))  # "invisible times" and the like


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
    for element in reversed(body.select(_SHIFTED)):  # inner ones first
        signs = f"{element.tag} {element.attr('class')} {element.attr('style')}"
        direction = _DIRECTION.search(signs)
        if not direction or not (text := text_within(element, _LONGEST_SHIFTED)):
            if element.tag != "span":
                element.insert_before(Text(" "))
            continue
        sign = element.previous_sibling
        if type(sign) is Element and sign.tag == element.tag == "sup" and sign.text in _SIGNS:
            text = sign.extract().text + text
        before, after = neighbour(element, -1), text[-1:].isspace() * " " or neighbour(element, 1)
        if direction[1] == "sup" and _is_numerator(element):
            written = " " * before.isdigit() + text
        elif direction[1] == "sub" and before in _SLASHES and text.isdecimal():
            written = text
            element.attrs["data-denominator"] = ""
        else:
            written = (raised if direction[1] == "sup" else lowered)(" ".join(text.split()), after)
        element.text = written + " " * text[-1:].isspace()
        element.tag = "span"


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
    """MathML in the notation of plain text: `(a+b)/2`, `10^5`, `√(x_i)`."""
    tag = element.tag
    if tag.startswith("annotation") or tag == "mphantom":
        return ""
    if depth > _DEEPEST or not (inner := children(element)):
        return " " if tag == "mspace" else " ".join(element.stripped_strings).translate(_UNSPOKEN)
    parts = [_line(child, depth + 1) for child in inner]
    first, second, third, *_ = [*parts, "", ""]
    match tag:
        case "mfrac" if (element.attr("linethickness") or "1").strip("0.ptxem") == "":
            return f"{first}; {second}"  # a binomial coefficient
        case "mfrac":
            return f"{_term(first)}/{_term(second)}"
        case "msup" | "mover":
            return _base(inner[0], first) + raised(second)
        case "msub" | "munder":
            return _base(inner[0], first) + lowered(second)
        case "msubsup" | "munderover":
            return _base(inner[0], first) + lowered(second) + raised(third)
        case "mmultiscripts":
            tags = [child.tag for child in inner]
            split = tags.index("mprescripts") if "mprescripts" in tags else len(tags)
            return _scripts(parts[split + 1 :]) + first + _scripts(parts[1:split])
        case "mroot":
            return f"{_term(first)}^(1/{_term(second)})"
        case "msqrt":
            return f"√({_row(inner, parts)})"
        case "mfenced":
            return f"{element.attr('open', '(')}{', '.join(parts)}{element.attr('close', ')')}"
        case "mtable" | "mtr" | "mlabeledtr":
            return ("; " if tag == "mtable" else ", ").join(parts)
    return _row(inner, parts)


def _row(elements: list[Element], parts: list[str]) -> str:
    """Only a number and single letters may touch: `2xy`, but `2 3/4`, `x^2 y` and `sin x`."""
    line: list[str] = []
    was_simple = True
    for element, part in zip(elements, parts, strict=True):
        if part:
            is_letter = len(part) == 1 or (part[1] in "^_" and element.tag != "mfrac")
            touches = was_simple and is_letter and part[0].isalpha()
            ends_term = line and (line[-1][-1].isalnum() or not was_simple)
            line.append(" " + part if ends_term and part[0].isalnum() and not touches else part)
            was_simple = element.tag == "mn" or len(part) == 1
    return "".join(line)


def _scripts(parts: list[str]) -> str:
    return "".join((raised if n % 2 else lowered)(part, "x") for n, part in enumerate(parts))


def _base(element: Element, text: str) -> str:
    return _term(text) if children(element) else text


def _term(text: str) -> str:
    return text if _TERM.fullmatch(text) else f"({text})"
