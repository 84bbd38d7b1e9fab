"""Keeps a stranger's text from hiding anything, and from passing for our own marks."""

import re
from dataclasses import replace

from fansearch.reading.document import Document
from fansearch.text import INVISIBLE
from fansearch.untrusted import one_line

_LINE_BREAK = re.compile(r"\r\n?|[\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
_LIKE_A_PAGE_MARK = re.compile(r"^([^\S\n]*)(?=\[ ?page\s?\d+ ?\](?!\())", re.I | re.M)


def sanitized(document: Document, *, paged: bool = False) -> Document:
    """The document as it may be handed out, whatever its format.

    `paged` says that its page marks are ours, as each page went through `sanitized_text`.
    """
    return replace(
        document,
        markdown=visible(document.markdown) if paged else sanitized_text(document.markdown),
        aside=sanitized_text(document.aside),
        title=one_line(document.title),
        author=one_line(document.author or "") or None,
        published=one_line(document.published or "") or None,
        links=tuple(map(one_line, document.links)),
        meta={one_line(name): one_line(value) for name, value in document.meta.items()},
    )


def sanitized_text(text: str) -> str:
    """Without invisible characters, and with no line that reads as a page mark."""
    return escape_page_marks(visible(text))


def escape_page_marks(text: str) -> str:
    """Puts a backslash before each `[Page N]` that starts a line."""
    return _LIKE_A_PAGE_MARK.sub(r"\1\\", text)


def visible(text: str) -> str:
    """Without invisible characters, and with one kind of line break."""
    return _LINE_BREAK.sub("\n", INVISIBLE.sub("", text))
