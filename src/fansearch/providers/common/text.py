"""Providers' text as one bounded line."""

from fansearch.text import INVISIBLE

_SHORT = 100  # as names and most titles are
_CONTROLS_TO_NUL = bytes(code * (32 <= code < 127) for code in range(256))


def plain(text: object, limit: int) -> str:
    """Anything but text gives "". What looks like markup stays: see `without_markup()`."""
    if not isinstance(text, str):
        return ""
    if len(text) <= _SHORT <= limit and text.isprintable() and "  " not in text:
        return text.strip()
    text = text[: limit * 2].strip()
    if "\n" in text:  # abstracts have little else to tidy, and this is far quicker than a split
        text = text.replace("\n\n", " ").replace("\n", " ")
    if not _is_printable(text) or "  " in text:
        text = " ".join(text.split())
        if not text.isprintable():
            text = " ".join(INVISIBLE.sub("", text).split())
    if len(text) <= limit:
        return text
    space = text.rfind(" ", limit // 2, limit)
    return text[: space if space > 0 else limit - 1] + "…"


def _is_printable(text: str) -> bool:
    """As `str.isprintable()`, which looks each character up and is slow on an abstract."""
    if text.isascii():
        return 0 not in text.encode().translate(_CONTROLS_TO_NUL)
    return text.isprintable()
