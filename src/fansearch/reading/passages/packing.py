"""Fills a budget with the best passages, each of them once."""

import re
from bisect import bisect_left, insort
from collections.abc import Collection, Sequence
from dataclasses import replace
from operator import attrgetter

from fansearch.ranking.words import fold
from fansearch.reading import limits
from fansearch.reading.document import page_mark
from fansearch.reading.passages.matching import bm25, term_counts
from fansearch.reading.passages.scoring import Pool
from fansearch.reading.passages.splitting import SENTENCE_END, Span, has_words, split_finer
from fansearch.reading.sanitize import escape_page_marks
from fansearch.tokens import count_tokens

_GAP_TOKENS = 2  # about; callers count the whole text, and pack again if it is over
_GLIMPSE_TOKENS = 80  # of a source that is shown though it does not bear on the query
_FEWEST_TOKENS = 15  # a shorter piece of a passage says nothing
_MOST_MISSES = 30  # passages that do not fit, before the budget counts as full
_SHORTEST_REPEAT = 30  # characters; a shorter sentence may well come twice by chance
_START = attrgetter("start")
_LINE_END = re.compile(r"\n")
_CODE_OR_TABLE = re.compile(r"^ {0,3}(?:```|~~~|\|)", re.MULTILINE)


def pack(
    pool: Pool, room: int, heading_tokens: Sequence[int] = (0,), shown: Collection[int] = ()
) -> dict[int, list[str]]:
    """Each source's passages, in the document's order and with neighbours joined.

    A source's first passage also costs its `heading_tokens`. The `shown` sources come first, with
    their best passage each, or their opening where they have no match.
    """
    packer = _Packer(pool, room, heading_tokens)
    for place, source in enumerate(shown):
        spans = (one.span for one in pool.best_first if one.source == source)
        share = max(packer.room // (len(shown) - place) - heading_tokens[source], _FEWEST_TOKENS)
        if best := next(spans, None):
            packer.add(
                source, best, share if source in pool.relevant else min(share, _GLIMPSE_TOKENS)
            )
    misses = 0
    for _, source, span, _ in pool.best_first:
        if misses > _MOST_MISSES:
            break
        if source in pool.relevant and (fresh := packer.without_repeats(source, span)):
            misses += not packer.add(source, fresh, packer.room, optional=bool(packer.chosen))
    return {
        source: _joined(pool.texts[source], spans)
        for source, spans in sorted(packer.chosen.items())
    }


class _Packer:
    """The passages chosen so far, and the tokens that are left."""

    def __init__(self, pool: Pool, room: int, heading_tokens: Sequence[int]) -> None:
        self.room = room
        self.chosen: dict[int, list[Span]] = {}
        self._pool = pool
        self._heading_tokens = heading_tokens
        self._seen: set[str] = set()

    def add(self, source: int, span: Span, most: int, *, optional: bool = False) -> bool:
        """Takes the passage, or the best piece of it that has at most `most` tokens.

        Half a sentence can mislead, so an `optional` passage is cut only between sentences.
        """
        text = self._pool.texts[source]
        before = _GAP_TOKENS if source in self.chosen else self._heading_tokens[source]
        room = min(most, self.room - before)
        if room < (_FEWEST_TOKENS if self.chosen else 1):
            return False
        while (cost := count_tokens(whole := _standing_alone(text, span, span))) > room:
            size = len(whole.encode(errors="replace")) * room // cost
            pieces = [one for one in split_finer(text, span, size * 9 // 10) if one != span]
            pieces = _whole_sentences(text, span, pieces) or ([] if optional else pieces)
            if not (best := self._best(text, pieces)):
                return False
            span = best
        around = self._around(source, span)
        adjoined = sum(_adjoin(text, one, span) or _adjoin(text, span, one) for one in around)
        self.room -= cost + before - adjoined * _GAP_TOKENS
        insort(self.chosen.setdefault(source, []), span, key=_START)
        self._seen.update(key for _, _, key in _sentences(text, span))
        return True

    def without_repeats(self, source: int, span: Span) -> Span | None:
        """The passage less the sentences at its ends that were given already; none if all were."""
        if any(span.start < one.end and one.start < span.end for one in self._around(source, span)):
            return None
        sentences = _sentences(self._pool.texts[source], span)
        repeats = {key for _, _, key in sentences if key in self._seen}
        if len(sentences) > 1:
            repeats = {key for key in repeats if len(key) >= _SHORTEST_REPEAT}
        fresh = [sentence for sentence in sentences if sentence[2] not in repeats]
        if not repeats:
            return span
        if all(key in self._seen for _, _, key in fresh):
            return None
        return replace(span, start=fresh[0][0], end=fresh[-1][1])

    def _around(self, source: int, span: Span) -> list[Span]:
        """The chosen passages just before and after this one's start."""
        chosen = self.chosen.get(source, [])
        at = bisect_left(chosen, span.start, key=_START)
        return chosen[max(at - 1, 0) : at + 1]

    def _best(self, text: str, pieces: list[Span]) -> Span | None:
        pieces = [one for one in pieces if has_words(text[one.start : one.end])]
        matches = bm25(term_counts(self._pool.query, [text[one.start : one.end] for one in pieces]))
        return pieces[matches.index(max(matches))] if pieces else None


def _sentences(text: str, span: Span) -> list[tuple[int, int, str]]:
    """Each one's start, end and words. Code and tables count as one, so they are not trimmed."""
    body = text[span.start : span.end]
    whole = span.opening or _CODE_OR_TABLE.search(body)
    ends = [] if whole else [found.end() for found in SENTENCE_END.finditer(body)]
    return [
        (span.start + start, span.start + end, key)
        for start, end in zip([0, *ends], [*ends, len(body)], strict=True)
        if (key := body[start:end].strip() if whole else " ".join(fold(body[start:end]).split()))
    ]


def _whole_sentences(text: str, span: Span, pieces: list[Span]) -> list[Span]:
    """The pieces of the passage that start and end with a sentence, or with a line of code."""
    body = text[span.start : span.end]
    pattern = _LINE_END if span.opening or _CODE_OR_TABLE.search(body) else SENTENCE_END
    ends = [0, *(found.end() for found in pattern.finditer(body)), len(body)]
    starts = {body[:end].rstrip() for end in ends}
    return [
        one
        for one in pieces
        if {text[span.start : one.start].rstrip(), text[span.start : one.end].rstrip()} <= starts
    ]


def _adjoin(text: str, first: Span, second: Span) -> bool:
    near = 0 <= second.start - first.end < 10 and first.page == second.page
    return near and not text[first.end : second.start].strip()


def _joined(text: str, spans: list[Span]) -> list[str]:
    """A run stays short enough for `check_quote`."""
    runs: list[list[Span]] = []
    for span in spans:
        goes_on = runs and _adjoin(text, runs[-1][-1], span)
        if (
            goes_on
            and len(_standing_alone(text, runs[-1][0], span)) < limits.QUOTE_CHARACTERS * 0.95
        ):
            runs[-1].append(span)
        else:
            runs.append([span])
    return [_standing_alone(text, run[0], run[-1]) for run in runs]


def _standing_alone(text: str, first: Span, last: Span) -> str:
    """The text from one span to another, with its page, and its table's head or its fences."""
    page = f"{page_mark(first.page)}\n\n" if first.page else ""
    body = escape_page_marks(text[first.start : last.end].rstrip())
    return page + first.opening + body + last.closing
