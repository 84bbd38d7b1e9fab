"""What a stand-in receives, what that asks for, and what it sends back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from fansearch import json_codec

Item = Mapping[str, Any]  # one result that a stand-in serves, before it is in a wire format
Collection = Literal["web", "news", "papers", "encyclopedia"]


@dataclass(slots=True)
class Received:
    """One request, as it arrived."""

    time: float
    method: str
    path: str
    params: dict[str, str]
    headers: dict[str, str]  # names in lower case
    body: bytes
    query: str = ""  # the search text, in the provider's own syntax

    @property
    def json(self) -> Any:
        """The body, decoded."""
        return json_codec.loads(self.body)


@dataclass(frozen=True, slots=True)
class Search:
    """What a request asks for, whichever provider it was meant for."""

    text: str
    collection: Collection = "web"
    start: int = 0
    count: int | None = None  # None where the provider chooses
    dates: Mapping[str, Any] = field(default_factory=dict)  # `recency`, `after` and `before`
    as_sent: str = ""  # the text with its operators, once `text` has lost them

    def __post_init__(self) -> None:
        if not isinstance(self.text, str) or self.start < 0 or (self.count or 0) < 0:
            raise ValueError("the query must be text, and no count may be negative")


@dataclass(frozen=True, slots=True)
class Reply:
    """What a stand-in sends back."""

    status: int = 200
    body: bytes = b""
    headers: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def json(cls, value: Any, status: int = 200) -> Self:
        """A reply with this value as JSON."""
        return cls(
            status, json_codec.dumps(value), {"Content-Type": "application/json; charset=utf-8"}
        )

    @classmethod
    def text(cls, text: str, status: int = 200, kind: str = "text/plain") -> Self:
        """A reply with this text, of the media type `kind`."""
        return cls(status, text.encode(), {"Content-Type": f"{kind}; charset=utf-8"})

    @classmethod
    def html(cls, title: str, body: str = "", status: int = 200) -> Self:
        """A page around markup that the caller has escaped."""
        head = f'<!doctype html>\n<html lang="en"><head><title>{title}</title></head>'
        return cls.text(f"{head}\n<body>{body or f'<h1>{title}</h1>'}</body></html>", status, HTML)


HTML = "text/html"
NOT_FOUND = Reply.text("Not found", 404)
