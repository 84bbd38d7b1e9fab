"""What a wire format is: how to read a search, and how to write its rows or an error."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from fansearch.testing.faults import Fault
from fansearch.testing.messages import NOT_FOUND, Item, Received, Reply, Search

Errors = Mapping[Fault, tuple[int, str]]

_USUAL_ERRORS: Errors = {
    "server_error": (500, "Internal server error"),
    "rate_limit": (429, "Too many requests"),
    "bad_key": (403, "Forbidden"),
    "quota": (429, "Daily allowance used up"),
}
_OPERATOR = re.compile(
    r"""(?<![^\s(])(?:
        -?(?:site|filetype|ext|inurl|before|after|when|lasteditdate):\S+
        | (?:-|NOT\s)(?:"[^"]*"|[^\W\d]\S*) | intitle: | (?:AND|OR)(?!\S)
    )|["()]""",
    re.VERBOSE,
)


class Format(ABC):
    """One provider's side of the wire."""

    name: ClassVar[str]
    prefix: ClassVar[str] = ""  # of its settings, where that is not its name
    key_header: ClassVar[str] = ""  # set where the provider needs a key
    errors: ClassVar[Errors] = {}

    def __init__(self, origin: str) -> None:
        self.origin = origin

    @abstractmethod
    def read(self, request: Received) -> Search | None:
        """The search in a request, or None for any other route. A ValueError is a 400."""

    @abstractmethod
    def reply(self, request: Received, search: Search, rows: Sequence[Item], total: int) -> Reply:
        """One page of rows, out of `total`."""

    def matches(self, request: Received, row: Item) -> bool:
        """Whether the provider would find this row. One that matches loosely finds any."""
        return True

    def admitted(self, request: Received, rows: Sequence[Item]) -> Sequence[Item]:
        """The rows that pass the request's filters, where the stand-in applies any."""
        return rows

    def error(self, status: int, message: str) -> Reply:
        return Reply.text(message, status)

    def other(self, request: Received) -> Reply:
        return NOT_FOUND

    def settings(self) -> dict[str, str]:
        prefix = self.prefix or self.name
        key = {f"{prefix}_api_key": f"stand-in-{prefix}-key"} if self.key_header else {}
        return {f"{prefix}_api_url": self.origin} | key

    def key(self, request: Received) -> str:
        return request.headers.get(self.key_header) or request.headers.get("authorization", "")

    def needs_key(self, request: Received) -> bool:
        return bool(self.key_header)

    def plain(self, search: Search) -> Search:
        """The search with only its words left."""
        words = " ".join(_OPERATOR.sub(" ", search.text).split())
        return replace(search, text=words, as_sent=search.text)

    def refusal(self, request: Received, fault: Fault | None) -> Reply | None:
        """The error that this fault, or a missing key, calls for."""
        errors = {**_USUAL_ERRORS, **self.errors}
        if fault == "echo_key":
            status, message = errors["bad_key"]
            return self.error(status, f"{message} (received: {self.key(request)})")
        if fault in errors:
            return self.error(*errors[fault])
        if self.needs_key(request) and not self.key(request):
            return self.error(*errors["bad_key"])
        return None
