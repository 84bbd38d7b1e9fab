"""What a reader makes of a page or a file, and how it says that it cannot."""

import re
from dataclasses import dataclass, field
from typing import Literal

from fansearch.standing import Standing

Wall = Literal["blocked", "captcha", "consent", "login"]
PAGE_MARK = re.compile(r"^\[Page (\d{1,4})\]$", re.MULTILINE)


def page_mark(number: int) -> str:
    """How a PDF's page numbers stand in its Markdown."""
    return f"[Page {number}]"


@dataclass(frozen=True, slots=True)
class Document:
    """A page or file as Markdown, with what it says about itself."""

    markdown: str
    title: str = ""
    author: str | None = None
    published: str | None = None
    """An ISO 8601 date."""
    links: tuple[str, ...] = ()
    """The absolute http(s) links of the content, in order and without repeats; at most 200."""
    meta: dict[str, str] = field(default_factory=dict)
    script_shell: bool = False
    """The page is an empty shell that a browser might fill."""
    wall: Wall | None = None
    """What the site showed instead of the page, if it did."""
    aside: str = ""
    """The visible text that was set aside as clutter, as Markdown without link targets."""
    has_comments_aside: bool = False
    """Readers' comments or reviews are among what was set aside."""
    forwards_to: str | None = None
    """The URL that the page only redirects to, or shows in its one frame."""
    anchors: dict[str, int] = field(default_factory=dict)
    """Where in `markdown` the heading or term that a `#fragment` names starts its line."""


class Unreadable(ValueError):
    """The input cannot be turned into text. `error_type` names the cause for programs."""

    standing: tuple[Standing, ...] = ()  # of the paper, where an index knew it

    def __init__(self, error_type: str, message: str) -> None:
        super().__init__(error_type, message)  # both, so that it can be pickled across processes
        self.error_type = error_type
        self.message = message

    def __str__(self) -> str:
        return self.message
