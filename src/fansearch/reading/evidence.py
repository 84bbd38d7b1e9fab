"""The passages that `research()` returns, and the text that a model reads of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from fansearch.notices import nothing_to_cite, notice, reports
from fansearch.reading.passages.packing import pack
from fansearch.reading.passages.preparing import Prepared
from fansearch.reading.passages.scoring import Pool
from fansearch.reading.passages.splitting import GAP, cut
from fansearch.results import Results
from fansearch.tokens import count_tokens, fits, usable
from fansearch.untrusted import as_text, quoted

_SOURCE_LEVEL = re.compile(r"^([^\S\n]*)(?=###\s)", re.MULTILINE)
_LIKE_A_SOURCE = re.compile(
    r"^[^\w\n]{0,20}?(?:#[^\S\n]+(?=\[)|source(?= ?:))", re.I | re.MULTILINE
)
_NO_MATCH = "No passage shares the question's words, so these are only the sources' openings."
_NOT_READ = "not read: this is the search provider's text"


@dataclass(frozen=True, slots=True)
class Evidence:
    """A source that may be cited: what is said about it, and its passages."""

    about: dict[str, Any]
    passages: Prepared
    named: bool = False  # the caller asked for it, so it is never left out


class Research(dict[str, Any]):
    """`query`, `answered`, `providers`, `sources`, `failed` and `matched`, ready for JSON."""

    def __init__(
        self,
        results: Results,
        sources: Sequence[Evidence],
        pool: Pool,
        failed: list[dict[str, Any]],
        max_tokens: int,
    ) -> None:
        search = results.to_dict()
        fields = {key: search[key] for key in ("query", "answered", "providers")}
        super().__init__(fields, sources=[], failed=failed)
        if sources:
            self["matched"] = bool(pool.relevant)
        self._about = [source.about for source in sources]
        self._named = [at for at, source in enumerate(sources) if source.named]
        self._pool, self._shown = pool, self._named
        if pool.missing or not pool.relevant:  # a glimpse of each is all that they are worth
            self._shown = sorted(
                {*pool.relevant, *self._named} if pool.relevant else range(len(sources))
            )
            self._pool = replace(pool, relevant=pool.relevant.intersection(self._named))
        self._max_tokens = usable(max_tokens)
        self._lead = _paragraphs(
            _outage(results, self._max_tokens // 3), self._mismatch() if sources else ""
        )
        self._without_rows = nothing_to_cite(results)
        self.fit(self._max_tokens)

    def to_markdown(self) -> str:
        """Any outage first, then each source's passages, all within `max_tokens`."""
        return _clipped(self._text(), self._max_tokens)

    def fit(self, tokens: int) -> None:
        """Chooses the passages anew, so that the text has at most this many tokens."""
        headings = [count_tokens(self._heading(about)) + 1 for about in self._about]
        self["sources"] = []
        room = tokens - count_tokens(_paragraphs(self._lead, self._left_out()))
        while True:
            chosen: dict[int, list[str]] = {at: [] for at in self._named}
            chosen |= pack(self._pool, room, headings, self._shown)
            self["sources"] = [
                self._about[at] | {"passages": list(map(_escaped, chosen[at]))}
                for at in sorted(chosen)
            ]
            excess = count_tokens(self._text()) - tokens
            if excess <= 0 or not any(chosen.values()):
                return
            room -= excess

    def _text(self) -> str:
        body = [
            self._heading(source) + GAP.join(source["passages"])
            for source in self["sources"]
            if source["passages"]
        ]
        return _paragraphs(self._lead, *(body or [self._nothing_to_cite()]), self._left_out())

    def _heading(self, source: dict[str, Any]) -> str:
        title = _clipped(as_text(source["title"]), min(max(self._max_tokens // 25, 12), 40))
        facts = (
            source.get("published", "")[:10],
            source.get("note"),
            source.get("read") is False and _NOT_READ,
        )
        line = source["url"] + "".join(f" ({fact})" for fact in facts if fact)
        return f"### [{source['id']}] {title}\nSource: {as_text(line)}\n\n"

    def _mismatch(self) -> str:
        if not self["matched"]:
            return _NO_MATCH
        words = _clipped(", ".join(self._pool.missing), 20)
        return words and f"The sources may not cover the question. No passage has: {words}."

    def _left_out(self) -> str:
        """A source that the caller named is called by its URL, since its id is new to them."""
        key = "id" if self["providers"] else "url"
        failed = ", ".join(f"{it[key]} ({it['error_type']})" for it in self["failed"])
        empty = ", ".join(it[key] for it in self["sources"] if not it["passages"])
        lines = [failed and f"Not read: {failed}.", empty and f"No room in max_tokens: {empty}."]
        most = self._max_tokens // (10 if self._about and self["providers"] else 3)
        return "\n".join(_clipped(as_text(line), most) for line in lines if line)

    def _nothing_to_cite(self) -> str:
        if self._about:
            return "There is nothing to cite: max_tokens is too small to hold a passage."
        if self["failed"]:
            return "There is nothing to cite: none of the sources could be read."
        return self._without_rows


def _outage(results: Results, max_tokens: int) -> str:
    """Our notice, and what the providers reported."""
    lead = _clipped(notice(results), max_tokens)
    room = max_tokens - count_tokens(lead + "\n\n" + quoted("…"))
    return _paragraphs(lead, quoted(_clipped(reports(results), room)))


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def _escaped(text: str) -> str:
    """No line of a passage may pass for a source's heading or its URL."""
    return _LIKE_A_SOURCE.sub(r"\g<0>\\", _SOURCE_LEVEL.sub(r"\1#", text))


def _clipped(text: str, max_tokens: int) -> str:
    if fits(text, max_tokens):
        return text
    return text[: cut(text, 0, max_tokens - 2)].rstrip() + "…" if max_tokens > 4 else ""
