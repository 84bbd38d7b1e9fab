"""What a tool gives back, and the token budget that it must keep to."""

from dataclasses import dataclass
from typing import Any, Literal

import orjson

from fansearch.render import SEPARATOR
from fansearch.tokens import cut_to_tokens, estimate_tokens
from fansearch.untrusted import UNTRUSTED, fenced

Shown = Literal["text", "data", "both"]
"""The part of a reply that the host may put before its model."""


@dataclass(frozen=True, slots=True)
class Reply:
    """`text` and `data` say the same. In `data`, our own words are under `notice`."""

    text: str
    data: dict[str, Any]
    is_error: bool = False

    @classmethod
    def refusal(cls, message: str) -> "Reply":
        """For a call that was wrong, and so was not made."""
        return cls(message, {"error": message}, is_error=True)

    @classmethod
    def of(cls, notice: str, fetched: str, data: dict[str, Any], *, is_error: bool) -> "Reply":
        """`notice` must hold our words alone. All that others wrote goes in `fetched`."""
        text = "\n\n".join(filter(None, (notice, fetched and fenced(fetched))))
        return cls(text, {"notice": joined(notice, fetched and UNTRUSTED)} | data, is_error)


@dataclass(frozen=True, slots=True)
class Budget:
    """A reply's budget, and the notes that it must carry."""

    tokens: int
    shown: Shown
    notes: str

    @property
    def copies(self) -> int:
        """As `copies()`."""
        return copies(self.shown)

    def excess(self, reply: Reply) -> int:
        """The tokens to take out of each copy; none or fewer where the reply fits."""
        text = reply.text if self.shown != "data" else ""
        data = orjson.dumps(reply.data).decode() if self.shown != "text" else ""
        return -((self.tokens - estimate_tokens(text + data)) // self.copies)


def copies(shown: Shown) -> int:
    """How many times the model is shown a reply."""
    return 2 if shown == "both" else 1


def with_reports(sources: str, reports: str) -> str:
    """The sources, and after them what providers said of their answers."""
    return SEPARATOR.join(
        filter(None, (sources, reports and f"Reports from providers:\n{reports}"))
    )


def joined(*sentences: str | None) -> str:
    """Those that are not empty, on one line."""
    return " ".join(filter(None, sentences))


def clipped(text: str, max_tokens: int) -> str:
    """Cut at a space where the text has any, so that a URL stays whole or goes whole."""
    if estimate_tokens(text) <= max_tokens:
        return text
    start = cut_to_tokens(text, max_tokens - estimate_tokens("…"))
    words, _, last = start.rpartition(" ")
    if "://" in last:
        start = words + " " + last.partition("http")[0]
    elif words and last.isascii():
        start = words
    return start.rstrip() + "…"


def brief_outcomes(providers: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """Each outcome's status and reason alone."""
    return {
        name: {key: outcome[key] for key in ("status", "reason") if outcome[key]}
        for name, outcome in providers.items()
    }
