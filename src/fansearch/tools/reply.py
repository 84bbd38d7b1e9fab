"""What a tool gives back, and the token budget that it must keep to."""

from dataclasses import dataclass
from typing import Any, Literal

from fansearch import json_codec
from fansearch.render import SEPARATOR
from fansearch.text import together
from fansearch.tokens import count_tokens, cut_to_tokens, fits, usable
from fansearch.untrusted import UNTRUSTED, fenced

Shown = Literal["text", "data", "both"]
"""The part of a reply that the host may put before its model."""


@dataclass(frozen=True, slots=True)
class ToolReply:
    """`text` and `data` say the same. In `data`, our own words are under `notice`."""

    text: str
    data: dict[str, Any]
    is_error: bool = False

    @classmethod
    def refusal(cls, message: str) -> "ToolReply":
        """For a call that was wrong, and so was not made."""
        return cls(message, {"error": message}, is_error=True)

    @classmethod
    def of(cls, notice: str, fetched: str, data: dict[str, Any], *, is_error: bool) -> "ToolReply":
        """`notice` must hold our words alone. All that others wrote goes in `fetched`."""
        text = "\n\n".join(filter(None, (notice, fetched and fenced(fetched))))
        return cls(text, {"notice": together(notice, fetched and UNTRUSTED)} | data, is_error)


@dataclass(frozen=True, slots=True)
class Budget:
    """A reply's budget, and the notes that it must carry."""

    tokens: int
    shown: Shown
    notes: str

    def excess(self, reply: ToolReply) -> int:
        """The tokens too many in the longest part that is shown; below 0, those to spare."""
        text = reply.text if self.shown != "data" else ""
        data = json_codec.dumps(reply.data).decode() if self.shown != "text" else ""
        return max(count_tokens(text), count_tokens(data)) - usable(self.tokens)


def with_reports(sources: str, reports: str) -> str:
    """The sources, and after them what providers said of their answers."""
    return SEPARATOR.join(
        filter(None, (sources, reports and f"Reports from providers:\n{reports}"))
    )


def clipped(text: str, max_tokens: int) -> str:
    """Cut at a space where the text has any, so that a URL stays whole or goes whole."""
    if fits(text, max_tokens):
        return text
    start = cut_to_tokens(text, max_tokens - count_tokens("…"))
    words, _, last = start.rpartition(" ")
    if "://" in last:
        start = words + " " + last.partition("http")[0]
    elif words and last.isascii():
        start = words
    return start.rstrip() + "…"


def brief_outcomes(providers: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """Each outcome's status, reason and total alone."""
    return {
        name: {key: outcome[key] for key in ("status", "reason", "total") if outcome.get(key)}
        for name, outcome in providers.items()
    }
