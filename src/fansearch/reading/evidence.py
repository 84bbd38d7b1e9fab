"""The passages that `research()` returns, and the text that a model reads of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fansearch.ranking.words import fold
from fansearch.reading.document import page_mark
from fansearch.reading.passages.choosing import GAP, LINK, best_first, passage_size, scores, shown
from fansearch.reading.passages.splitting import SENTENCE_END, Span, cut, split
from fansearch.tokens import estimate_tokens

_RANK_DISCOUNT = 0.05  # of a passage's score, for each source that the search put above its own


@dataclass(frozen=True, slots=True)
class Candidate:
    span: Span
    text: str
    space_before: str


class Research(dict[str, Any]):
    """`query`, `answered`, `providers`, `sources` and `failed`, ready for JSON."""

    def __init__(self, fields: dict[str, Any], notice: str, found: int, max_tokens: int) -> None:
        super().__init__(fields)
        self._notice = notice
        self._found = found
        self._max_tokens = max_tokens

    def to_markdown(self) -> str:
        """Any outage first, then each source's passages, all within `max_tokens`."""
        budget = self._max_tokens
        lead = [_clipped(self._notice, budget // 3)]
        body = [_heading(source) + GAP.join(source["passages"]) for source in self["sources"]]
        parts = [*lead, *(body or [self._nothing_to_cite()]), self._failures()]
        return _clipped("\n\n".join(filter(None, parts)), budget)

    def room(self) -> int:
        """The tokens left for sources."""
        around = _clipped(self._notice, self._max_tokens // 3) + self._failures()
        return self._max_tokens - estimate_tokens(around + "\n\n" * 2 * bool(around))

    def _failures(self) -> str:
        names = [f"{failure['id']} ({failure['error_type']})" for failure in self["failed"]]
        line = f"Not read: {', '.join(names)}." if names else ""
        return _clipped(line, self._max_tokens // (10 if self._found > len(names) else 2))

    def _nothing_to_cite(self) -> str:
        if self._found > len(self["failed"]):
            return "There is nothing to cite: max_tokens is too small to hold a passage."
        if self._found:
            return "There is nothing to cite: sources were found, but none could be read."
        if self["answered"]:
            return "There is nothing to cite: the search found no sources."
        return "There is nothing to cite: the search failed, which does not mean nothing exists."


def shortlist(markdown: str, query: str, max_tokens: int) -> list[Candidate]:
    """One source's best passages, as many as could be used; its opening where none matches."""
    text = LINK.sub(r"\1", markdown)  # a source is cited by its id, so its links only cost tokens
    spans = split(text, passage_size(max_tokens // 2))
    candidates = []
    for span in best_first(text, spans, query) or spans[:1]:
        before = text[max(span.start - 2, 0) : span.start]
        candidates.append(Candidate(span, shown(text, span, span), before[len(before.rstrip()) :]))
        max_tokens -= estimate_tokens(candidates[-1].text)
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
        cost = estimate_tokens(
            (GAP if rank in chosen else "\n\n" + _heading(read[rank][0])) + passage
        )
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
        if verbatim and end == span.start - len(candidate.space_before):
            passages[-1] += candidate.space_before + text
        else:
            passages.append(_with_page(candidate, text))
        end = span.start + len(text) if verbatim else None
    return passages


def _with_page(candidate: Candidate, text: str) -> str:
    page = candidate.span.page
    return f"{page_mark(page)} {text}" if page else text


def _unseen(text: str, seen: set[str]) -> tuple[str, set[str]]:
    """The passage less the sentences at its ends that were given already; "" if all were."""
    whole = re.search(r"^(```|~~~|\|)", text, re.MULTILINE)  # code and tables are not trimmed
    ends = [] if whole else [found.end() for found in SENTENCE_END.finditer(text)]
    sentences = [
        (start, end, key)
        for start, end in zip([0, *ends], [*ends, len(text)], strict=True)
        if (key := " ".join(fold(text[start:end]).split())) and (whole or text[start] != "#")
    ]
    fresh = [sentence for sentence in sentences if sentence[2] not in seen]
    if not fresh:
        return "", set()
    start = 0 if fresh[0] is sentences[0] else fresh[0][0]
    return text[start : fresh[-1][1]].strip(), {key for _, _, key in fresh}


def _heading(source: dict[str, Any]) -> str:
    title = _clipped(" ".join(source["title"].split()), 40)
    facts = "".join(f" ({source[key]})" for key in ("published", "note") if source.get(key))
    return f"### [{source['id']}] {title}\nSource: {source['url']}{facts}\n\n"


def _clipped(text: str, max_tokens: int) -> str:
    if estimate_tokens(text) <= max_tokens:
        return text
    room = max_tokens - estimate_tokens("…")
    return text[: cut(text, 0, room)].rstrip() + "…" if room > 3 else ""
