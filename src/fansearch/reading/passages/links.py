"""Markdown without its links' targets, which a reader does not see."""

import re

from fansearch.reading.document import PAGE_MARK, page_mark
from fansearch.reading.sanitize import escape_page_marks

# It must look like a URL or a path, or the code `handlers[i](5)` would lose its argument.
TARGET = re.compile(
    r"\]\((?=[^\s()]{0,200}?(?:[/#:]|\.[A-Za-z]))(?:[^()\n]|\([^()\n]{0,200}\)){0,4000}+\)"
)
_LINK = re.compile(r"!?\[((?:[^\[\]\\]|\\.|\[[^\[\]]{0,40}\]){0,500}+)" + TARGET.pattern)


def without_links(markdown: str) -> str:
    """Each link gives way to its text. What that joins up cannot become a page mark."""
    parts = PAGE_MARK.split(markdown)
    parts[::2] = [escape_page_marks(_LINK.sub(_link_text, part)) for part in parts[::2]]
    parts[1::2] = [page_mark(int(number)) for number in parts[1::2]]
    return "".join(parts)


def _link_text(link: re.Match[str]) -> str:
    """A footnote's number keeps its brackets, or `10[2](#note)` would read as 102."""
    is_raised = link.string[link.start() - 1 : link.start()] == "^"
    is_note = len(link[1]) <= 3 and link[1].isdecimal() and not is_raised
    return f"[{link[1]}]" if is_note else link[1]
