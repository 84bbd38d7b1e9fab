"""How much text counts as a label, a sentence or a whole work."""

import re

SENTENCE = 60
"""A block with this much unlinked text reads as prose rather than as a label."""
ESSAY = 500
"""This much prose can stand alone as the content of a page."""

_STATEMENT = re.compile(r"\d|\w[.।؟](?:\W|$)|。")


def size_of(text: str) -> int:
    """UTF-8 bytes without spaces, so that a Chinese character counts as most of a word."""
    return len(text.strip().encode().translate(None, b" \t\n\r"))


def is_label(text: str) -> bool:
    """A few words that state nothing, such as "Advertisement" or "Copied!"."""
    return size_of(text) < SENTENCE and not _STATEMENT.search(text)
