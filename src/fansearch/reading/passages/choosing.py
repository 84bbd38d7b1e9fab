"""Which passages of a text best answer a query."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fansearch.ranking.words import Term, fold, positions, terms_of
from fansearch.reading.document import page_mark
from fansearch.reading.passages.links import TARGET, without_links
from fansearch.reading.passages.splitting import Span, cut, has_words, split
from fansearch.reading.sanitize import escape_page_marks
from fansearch.tokens import count_tokens, usable

GAP = "\n\n[…]\n\n"

_HEADING_SHARE = 0.4  # of a term's weight, where only the section's heading has it
_FOLLOWER_SHARE = 0.2  # of a passage's score, for the next one: the answer often comes after
_ASIDE_RANK = 3  # clutter is added to a whole text only where it is among the best matches
_ASIDE_TOKENS = 1000  # of it, where there is no budget
_ASIDE_NOTE = (
    "After the […] comes text from outside the page's main content that matches the query."
)


@dataclass(frozen=True, slots=True)
class Excerpt:
    """What one read gives of a text."""

    content: str
    next_offset: int | None = None
    note: str | None = None


def excerpt(
    text: str, query: str | None, max_tokens: int | None, offset: int, aside: str = ""
) -> Excerpt:
    """The text from `offset`; where that is over budget, its best passages or else its start.

    A query searches `aside` too, the text that was set aside as clutter.
    """
    if offset and offset >= len(text):
        return Excerpt("", note=f"The offset is past the end of the text, at {len(text)}.")
    max_tokens = max_tokens and usable(max_tokens)
    end = len(text) if max_tokens is None else cut(text, offset, max_tokens)
    part = Excerpt(text[offset:end], end if end < len(text) else None)
    if not query or not (part.next_offset or aside):
        return part
    budget = max_tokens or _ASIDE_TOKENS
    both, spans = split_with_aside(text, aside, passage_size(budget), query)
    spans = [span for span in spans if span.end > offset]
    ranked = best_first(both, spans, query)
    if not part.next_offset:
        matches = [span for span in ranked[:_ASIDE_RANK] if span.start > end]
        room = max_tokens - count_tokens(part.content + GAP) if max_tokens else budget
        added = _within(both, matches, room)
        if not matches or ranked[0] in added or ranked[0] != matches[0]:
            extra = _joined(both, spans, added)
            return Excerpt(part.content + GAP + extra, note=_ASIDE_NOTE) if added else part
    if chosen := _within(both, ranked, budget):
        note = "These are the passages that best match the query, not the whole text."
        return Excerpt(_joined(both, spans, chosen), note=note)
    if not part.next_offset:
        return part
    return replace(part, note="No passage matches the query, so this is the start.")


def split_with_aside(text: str, aside: str, size: int, query: str) -> tuple[str, list[Span]]:
    """Both texts as one, and the spans of the first with those of the second that match."""
    both = text + GAP + aside
    shift = len(both) - len(aside)
    others = split(aside, size)
    relevance = scores(query, [aside[span.start : span.end] for span in others])
    return both, split(text, size) + [
        replace(span, start=span.start + shift, end=span.end + shift)
        for span, score in zip(others, relevance, strict=True)
        if score
    ]


def passage_size(max_tokens: int) -> int:
    """The tokens in one passage, such that a budget holds a few."""
    return max(min(max_tokens * 2 // 3, 60), min(max_tokens // 3, 240), 4)


def best_first(text: str, spans: Sequence[Span], query: str) -> list[Span]:
    """The spans that bear on the query."""
    bodies = [text[span.start : span.end] for span in spans]
    own = scores(query, bodies, [span.heading for span in spans])
    total = [score + _FOLLOWER_SHARE * last for score, last in zip(own, [0, *own], strict=False)]
    order = sorted(range(len(spans)), key=lambda index: -total[index])
    return [spans[at] for at in order if total[at] and has_words(TARGET.sub("", bodies[at]))]


def scores(query: str, bodies: Sequence[str], headings: Sequence[str] = ()) -> list[float]:
    """BM25 among these passages, with little credit for repeating a term or for being short."""
    folded = [fold(without_links(body)) for body in bodies]
    titles = list(set(headings))
    folded_titles = [fold(title) for title in titles]
    usual = sum(map(len, folded)) / (len(folded) or 1)
    totals = [0.0] * len(bodies)
    for term in terms_of(query):
        titled = {titles[index] for index in _having(term, folded_titles)}
        shares = {at: _HEADING_SHARE for at, heading in enumerate(headings) if heading in titled}
        for index in _having(term, folded):
            count = folded[index].count(term.start)
            shares[index] = 1.5 * count / (count + 0.4 + 0.1 * len(folded[index]) / usual)
        weight = math.log(1 + (len(bodies) - len(shares) + 0.5) / (len(shares) + 0.5))
        for index, share in shares.items():
            totals[index] += weight * share
    return totals


def _having(term: Term, folded: Sequence[str]) -> list[int]:
    return [index for index, at in enumerate(positions(term, folded)) if at >= 0]


def shown(text: str, first: Span, last: Span) -> str:
    """The text from one span to another, able to stand alone."""
    return first.opening + escape_page_marks(text[first.start : last.end].rstrip()) + last.closing


def _with_page(text: str, first: Span, last: Span) -> str:
    return (f"{page_mark(first.page)}\n\n" if first.page else "") + shown(text, first, last)


def _within(text: str, ranked: Sequence[Span], room: int) -> set[Span]:
    chosen: set[Span] = set()
    for span in ranked:
        cost = count_tokens(GAP * bool(chosen) + _with_page(text, span, span))
        if cost <= room:
            chosen.add(span)
            room -= cost
    return chosen


def _joined(text: str, spans: Sequence[Span], chosen: set[Span]) -> str:
    """In the document's order, with a sign wherever text was left out."""
    runs: list[list[Span]] = []
    for before, span in zip([None, *spans], spans, strict=False):
        if span in chosen:
            near = before is not None and before.page == span.page and span.start - before.end < 4
            if near and before in chosen:
                runs[-1].append(span)
            else:
                runs.append([span])
    return GAP.join(_with_page(text, run[0], run[-1]) for run in runs)
