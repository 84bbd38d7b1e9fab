"""One provider's view of one page or paper: what providers produce and ranking consumes."""

from typing import Any, Literal, NamedTuple

from msgspec import Struct

from fansearch.standing import Standing

MAX_AUTHORS = 20

Kind = Literal["web", "papers", "reference"]
"""What a provider covers: the general web, scholarly works, or an encyclopedia."""

Version = Literal["published", "accepted", "preprint"]

Row = dict[str, Any]
"""A work as callers see it, made from the hits of all providers."""


class OpenCopy(NamedTuple):
    """A place where an index says that a paper's text can be read."""

    url: str
    version: Version | None
    pdf: bool

    def faults(self) -> tuple[int, bool]:
        """For sorting: the final text before earlier ones, and of each the PDF before the page."""
        return ("published", "accepted", None, "preprint").index(self.version), not self.pdf


class Hit(Struct):
    """Shared between searches that join one call, so never edited: use `structs.replace`."""

    url: str
    title: str
    snippet: str = ""
    published: str | None = None  # ISO 8601, as precise as the provider was
    pdf_url: str | None = None
    doi: str | None = None
    authors: tuple[str, ...] = ()
    citations: int | None = None
    venue: str | None = None
    generated: bool = False  # the snippet is a model's words, not the page's
    unresolved: bool = False  # the URL is a redirect whose target is unknown
    text: str = ""  # all that it sent of the page, untidied, where the snippet is only a part
    standing: Standing | None = None
    minor: bool = False  # a figure, a peer review, front matter or the like
    copies: tuple[OpenCopy, ...] = ()  # of a paper that was looked up by its identifier
    pmid: str | None = None
    pmcid: str | None = None


class Hits(list[Hit]):
    """The usable rows of one reply."""

    loss = ""  # how many other rows it had, as a sentence for `Page.partial`
