"""One provider's view of one page or paper: what providers produce and ranking consumes."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["web", "papers", "reference"]
"""What a provider covers: the general web, scholarly works, or an encyclopedia."""


@dataclass(slots=True)
class Hit:
    """Shared between searches that join one call, so never edited: use `dataclasses.replace`."""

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


class Hits(list[Hit]):
    """The usable rows of one reply."""

    loss = ""  # how many other rows it had, as a sentence for `Page.partial`
