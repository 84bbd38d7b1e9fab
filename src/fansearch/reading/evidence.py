"""The passages that `research()` returns, and the text that a model reads of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fansearch.notices import nothing_to_cite, notice, reports
from fansearch.ranking.words import fold
from fansearch.reading import limits
from fansearch.reading.document import page_mark
from fansearch.reading.passages.choosing import (
    GAP,
    best_first,
    passage_size,
    scores,
    shown,
    split_with_aside,
)
from fansearch.reading.passages.links import without_links
from fansearch.reading.passages.splitting import SENTENCE_END, Span, cut
from fansearch.reading.sanitize import escape_page_marks
from fansearch.results import Results
from fansearch.tokens import count_tokens, usable
from fansearch.untrusted import as_text, quoted

_RANK_DISCOUNT = 0.05  # of a passage's score, for each source that the search put above its own
_HEADING = re.compile(r"#{1,6} [^\n]{0,200}\s*")
_SOURCE_LEVEL = re.compile(r"^([^\S\n]*)(?=###\s)", re.MULTILINE)
_LIKE_A_SOURCE = re.compile(
    r"^[^\w\n]{0,20}?(?:#[^\S\n]+(?=\[)|source(?= ?:))", re.I | re.MULTILINE
)


@dataclass(frozen=True, slots=True)
class Candidate:
    """A passage that may be chosen, and the space that parts it from the one before."""

    span: Span
    text: str
    space_before: str


@dataclass(frozen=True, slots=True)
class Evidence:
    """A source that may be cited: what is said about it, and its passages."""

    about: dict[str, Any]
    passages: list[Candidate]
    named: bool = False  # the caller asked for it, so it is never left out


class Research(dict[str, Any]):
    """`query`, `answered`, `providers`, `sources` and `failed`, ready for JSON."""

    def __init__(
        self, results: Results, failed: list[dict[str, Any]], tried: int, max_tokens: int
    ) -> None:
        search = results.to_dict()
        fields = {key: search[key] for key in ("query", "answered", "providers")}
        super().__init__(fields, sources=[], failed=failed)
        lead = _clipped(notice(results), max_tokens // 3)
        room = max_tokens // 3 - count_tokens(lead + "\n\n" + quoted("…"))
        reported = quoted(_clipped(reports(results), room))
        self._lead = "\n\n".join(filter(None, (lead, reported)))
        self._without_rows = nothing_to_cite(results)
        self._tried = tried
        self._max_tokens = usable(max_tokens)

    def to_markdown(self) -> str:
        """Any outage first, then each source's passages, all within `max_tokens`."""
        body = [_heading(source) + GAP.join(source["passages"]) for source in self["sources"]]
        parts = [self._lead, *(body or [self._nothing_to_cite()]), self._failures()]
        return _clipped("\n\n".join(filter(None, parts)), self._max_tokens)

    def tokens_left(self) -> int:
        """What the notices leave of the budget for sources."""
        around = self._lead + self._failures()
        return self._max_tokens - count_tokens(around + "\n\n" * 2 * bool(around))

    def _failures(self) -> str:
        names = [f"{failure['id']} ({failure['error_type']})" for failure in self["failed"]]
        line = f"Not read: {', '.join(names)}." if names else ""
        return _clipped(line, self._max_tokens // (10 if self._tried > len(names) else 2))

    def _nothing_to_cite(self) -> str:
        if self._tried > len(self["failed"]):
            return "There is nothing to cite: max_tokens is too small to hold a passage."
        if self._tried:
            return "There is nothing to cite: sources were found, but none could be read."
        return self._without_rows


def shortlist(markdown: str, aside: str, query: str, max_tokens: int) -> list[Candidate]:
    """One source's best passages, as many as could be used; its opening where none matches."""
    # A source is cited by its id, so its links only cost tokens.
    size = passage_size(max_tokens // 2)
    text, spans = split_with_aside(without_links(markdown), without_links(aside), size, query)
    candidates = []
    for span in best_first(text, spans, query) or spans[:1]:
        before = text[max(span.start - 2, 0) : span.start]
        candidates.append(Candidate(span, shown(text, span, span), before[len(before.rstrip()) :]))
        max_tokens -= count_tokens(candidates[-1].text)
        if max_tokens < 0:
            break
    return candidates


def allot(
    query: str, read: Sequence[tuple[dict[str, Any], list[Candidate]]], room: int
) -> list[dict[str, Any]]:
    """Gives each source its best passage, then the rest of the room to the best of all."""
    pool = [(rank, one) for rank, (_, candidates) in enumerate(read) for one in candidates]
    relevance = scores(query, [one.text for _, one in pool])
    by_score = sorted(
        range(len(pool)), key=lambda at: -relevance[at] * (1 - _RANK_DISCOUNT) ** pool[at][0]
    )
    leaders = [at for at, (rank, one) in enumerate(pool) if one is read[rank][1][0]]
    leaders.sort(key=lambda at: not relevance[at])
    chosen: dict[int, dict[Candidate, str]] = {}
    seen: set[str] = set()
    for at in dict.fromkeys((*leaders, *by_score)):
        rank, candidate = pool[at]
        text, sentences = _unseen(candidate.text, seen)
        passage = _with_page(candidate, text)
        cost = count_tokens((GAP if rank in chosen else "\n\n" + _heading(read[rank][0])) + passage)
        if text and cost <= room:
            chosen.setdefault(rank, {})[candidate] = text
            seen |= sentences
            room -= cost
    return [read[rank][0] | {"passages": _merged(chosen[rank])} for rank in sorted(chosen)]


def _merged(chosen: dict[Candidate, str]) -> list[str]:
    """In the document's order, with neighbours as one passage."""
    passages: list[str] = []
    end = None
    for candidate in sorted(chosen, key=lambda one: one.span.start):
        span, text = candidate.span, chosen[candidate]
        verbatim = text == candidate.text and not (span.opening or span.closing)
        more = candidate.space_before + _escaped(text)
        adjoins = verbatim and end == span.start - len(candidate.space_before)
        if adjoins and len(passages[-1] + more) <= limits.QUOTE_CHARACTERS:
            passages[-1] += more
        else:
            passages.append(_with_page(candidate, text))
        end = span.start + len(text) if verbatim else None
    return passages


def _with_page(candidate: Candidate, text: str) -> str:
    page = candidate.span.page
    return (f"{page_mark(page)} " if page else "") + _escaped(text)


def _escaped(text: str) -> str:
    """No line of a passage may pass for a source's heading, its URL or a page mark."""
    return _LIKE_A_SOURCE.sub(r"\g<0>\\", _SOURCE_LEVEL.sub(r"\1#", escape_page_marks(text)))


def _unseen(text: str, seen: set[str]) -> tuple[str, set[str]]:
    """The passage less the sentences at its ends that were given already; "" if all were."""
    whole = re.search(r"^(```|~~~|\|)", text, re.MULTILINE)  # code and tables are not trimmed
    ends = [] if whole else [found.end() for found in SENTENCE_END.finditer(text)]
    sentences = [
        (start, end, key)
        for start, end in zip([0, *ends], [*ends, len(text)], strict=True)
        if (key := " ".join(fold(text[start:end]).split()))
        and not _HEADING.fullmatch(text, start, end)
    ]
    fresh = [sentence for sentence in sentences if sentence[2] not in seen]
    if not fresh:
        return "", set()
    start = 0 if fresh[0] is sentences[0] else fresh[0][0]
    return text[start : fresh[-1][1]].strip(), {key for _, _, key in fresh}


def _heading(source: dict[str, Any]) -> str:
    title = _clipped(as_text(source["title"]), 40)
    facts = "".join(f" ({source[key]})" for key in ("published", "note") if source.get(key))
    return f"### [{source['id']}] {title}\nSource: {as_text(source['url'] + facts)}\n\n"


def _clipped(text: str, max_tokens: int) -> str:
    if count_tokens(text) <= max_tokens:
        return text
    room = max_tokens - count_tokens("…")
    return text[: cut(text, 0, room)].rstrip() + "…" if room > 3 else ""
