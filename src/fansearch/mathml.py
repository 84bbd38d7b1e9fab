"""MathML in the notation of plain text: `(a+b)/2`, `10^5`, `√(x_i)`."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from fansearch.text import lowered, raised

_TERM = re.compile(r"[\d.]+|[^\W\d_]+|\([^()]*\)|.?")
_UNSPOKEN = dict.fromkeys(range(0x2061, 0x2065))  # "invisible times" and the like
_TOKENS = ("mi", "mn", "mo", "ms", "mtext")


class Part(NamedTuple):
    """An element that has been written. Bare text has no tag."""

    tag: str
    text: str


def write(
    tag: str, parts: Sequence[Part], attribute: Callable[[str], str | None] = lambda _: None
) -> str:
    """The text of one element, from that of its children."""
    texts = [part.text for part in parts]
    first, second, third, *_ = [*texts, "", "", ""]
    base = _term(first) if parts and parts[0].tag not in _TOKENS else first
    match tag:
        case "annotation" | "annotation-xml" | "mphantom":
            return ""
        case "mspace":
            return " "
        case "mfrac" if (attribute("linethickness") or "1").strip("0.ptxem") == "":
            return f"{first}; {second}"  # a binomial coefficient
        case "mfrac":
            return f"{_term(first)}/{_term(second)}"
        case "msup" | "mover":
            return base + raised(second)
        case "msub" | "munder":
            return base + lowered(second)
        case "msubsup" | "munderover":
            return base + lowered(second) + raised(third)
        case "mmultiscripts":
            split = [*(part.tag for part in parts), "mprescripts"].index("mprescripts")
            return _scripts(texts[split + 1 :]) + first + _scripts(texts[1:split])
        case "mroot":
            return f"{_term(first)}^(1/{_term(second)})"
        case "msqrt":
            return f"√({_row(parts)})"
        case "mfenced":
            opening, closing = attribute("open"), attribute("close")
            opening = "(" if opening is None else opening
            return opening + ", ".join(texts) + (")" if closing is None else closing)
        case "mtable" | "mtr" | "mlabeledtr":
            return ("; " if tag == "mtable" else ", ").join(texts)
    return _row(parts).translate(_UNSPOKEN)


def _row(parts: Sequence[Part]) -> str:
    """Only a number and single letters may touch: `2xy`, but `2 3/4`, `x^2 y` and `sin x`."""
    line: list[str] = []
    was_simple = True
    for tag, text in parts:
        if text:
            is_letter = len(text) == 1 or (text[1] in "^_" and tag != "mfrac")
            touches = was_simple and is_letter and text[0].isalpha()
            ends_term = line and (line[-1][-1].isalnum() or not was_simple)
            line.append(" " + text if ends_term and text[0].isalnum() and not touches else text)
            was_simple = tag == "mn" or len(text) == 1
    return "".join(line)


def _scripts(texts: list[str]) -> str:
    """They come in pairs: lowered, then raised."""
    return "".join((raised if n % 2 else lowered)(text, "x") for n, text in enumerate(texts))


def _term(text: str) -> str:
    return text if _TERM.fullmatch(text) else f"({text})"
