"""What a search returns: the rows, and what became of each provider."""

import re
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Literal

from fansearch.untrusted import one_line

Status = Literal[
    "ok",
    "empty",
    "error",
    "timeout",
    "rate_limited",
    "circuit_open",
    "over_budget",
    "late",
    "skipped",
]
Handling = Literal["native", "enforced", "not_honoured"]


@dataclass
class Outcome:
    """What became of one provider in one search."""

    status: Status
    reason: str | None = None  # a finer fixed word, such as "bad_key" or "partial"
    detail: str = ""  # the provider's own message, and what to do about it
    count: int = 0  # rows it gave
    seconds: float = 0.0
    cached: bool = False
    dropped: int = 0  # rows of its that broke a filter
    filters: dict[str, Handling] = field(default_factory=dict)
    stand_in: bool = False  # asked only because no general-web provider is set up
    caveat: str = ""  # how the question was narrowed for it, and what to try
    total: int | None = None  # the papers that it has for `cites:` or `references:`, shown or not

    def __post_init__(self) -> None:
        self.detail = self.detail and _without_repeats(one_line(self.detail))

    @property
    def answered(self) -> bool:
        """Whether it searched, with or without rows."""
        return self.status in ("ok", "empty")

    @property
    def failed(self) -> bool:
        """Whether it should have answered and did not."""
        if self.status == "skipped":
            return self.reason == "uncounted"
        return not self.answered and self.reason != "not_needed"

    def __str__(self) -> str:
        label = f"{self.status} ({self.reason})" if self.reason else self.status
        return f"{label}: {self.detail}" if self.detail else label


def _without_repeats(text: str) -> str:
    """Our advice follows the provider's message, which often gave the same."""
    kept: list[str] = []
    for sentence in re.split(r"(?<=[.!?]) ", text):
        if not kept or not f" {kept[-1].lower()}".endswith(f" {sentence.lower()}"):
            kept.append(sentence)
    return " ".join(kept)


class Results(list[dict[str, Any]]):
    """Plain, JSON-ready rows, best first, with who answered."""

    def __init__(
        self,
        rows: Iterable[dict[str, Any]] = (),
        *,
        query: str = "",
        providers: dict[str, Outcome] | None = None,
        answered: bool = False,
        answer: dict[str, Any] | None = None,
        texts: dict[str, list[str]] | None = None,
    ) -> None:
        super().__init__(rows)
        self.query = query
        self.providers = providers or {}
        self.answered = answered  # false where the rows, or their absence, prove nothing
        self.answer = answer
        self.texts = texts or {}  # by row id, what each provider sent of the page; not in the JSON

    @property
    def searched(self) -> bool:
        """False where the call or the settings left no provider to ask, which is no outage."""
        return self.answered or any(it.answered or it.failed for it in self.providers.values())

    @property
    def failures(self) -> dict[str, str]:
        """Why each provider that gave no answer gave none, but those excluded or not needed."""
        silent = {
            name: it
            for name, it in self.providers.items()
            if not it.answered and it.reason != "not_needed"
        }
        unwillingly = {name: it for name, it in silent.items() if it.reason != "excluded"}
        named = unwillingly if unwillingly or self.answered else silent
        return {name: str(outcome) for name, outcome in named.items()}

    def to_dict(self) -> dict[str, Any]:
        """A copy of everything, ready for JSON."""
        return {
            "query": self.query,
            "results": [
                {
                    key: value.copy() if isinstance(value, list | dict) else value
                    for key, value in row.items()
                }
                for row in self
            ],
            "providers": {
                name: vars(it) | {"filters": dict(it.filters)}
                for name, it in self.providers.items()
            },
            "answered": self.answered,
            "answer": deepcopy(self.answer),
        }

    def to_bibtex(self) -> str:
        """One entry for each row. A work has the same key in every list."""
        from fansearch.bibtex import to_bibtex

        return to_bibtex(self)

    def to_markdown(self, max_tokens: int | None = None) -> str:
        """For a model: any outage first, then as many rows as `max_tokens` holds."""
        from fansearch.render import render_results

        return render_results(self, max_tokens)
