"""How text from pages, files and providers is written down, so that it reads as it looked."""

import re

# Control characters, and those that hide or reorder text. Joiners stay: some scripts need them.
INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2060-\u206f\ufeff"
    r"\ufff9-\ufffb\U000e0000-\U000e01ef]"
)
SURROGATE = re.compile("[\ud800-\udfff]")  # half a character, which UTF-8 cannot hold

_ONE_TERM = re.compile(r"[-+−]?[^\W_]+")
_STANDS_APART = re.compile(r"\W*|\[.*\]|st|nd|rd|th")
_SUBSCRIPT_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def together(*sentences: str | None) -> str:
    """Those that are not empty, on one line."""
    return " ".join(filter(None, sentences))


def raised(text: str, following: str = "") -> str:
    """Superscript that cannot fuse with its neighbours: `10^6`, `2^(n+1)`, `^(1)Department`."""
    return _marked("^", text.strip(), following)


def lowered(text: str, following: str = "") -> str:
    """Subscript, likewise: `H₂O`, `x_i`, `x_(i+1)`."""
    text = text.strip()
    if text.isascii() and text.isdecimal():
        return text.translate(_SUBSCRIPT_DIGITS)
    return _marked("_", text, following)


def _marked(mark: str, text: str, following: str) -> str:
    if _STANDS_APART.fullmatch(text):
        return text
    bare = _ONE_TERM.fullmatch(text) and not following[:1].isalnum()
    return mark + text if bare else f"{mark}({text})"
