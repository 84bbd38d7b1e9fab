"""Whether a text holds a quote: its words, numbers and signs, however they were typeset."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, combinations, islice

from rapidfuzz import fuzz

from fansearch.reading.document import PAGE_MARK, Document
from fansearch.reading.passages.links import TARGET, without_links
from fansearch.reading.passages.matching import bm25, term_counts
from fansearch.reading.passages.splitting import (
    GAP,
    SENTENCE_END,
    TABLE_HEAD,
    WORD_END,
    breaks,
    has_words,
    split,
)
from fansearch.reading.passages.units import (
    BARRIER,
    Unit,
    belong_together,
    units_of,
    with_notes,
)
from fansearch.reading.sanitize import visible
from fansearch.text import raised
from fansearch.untrusted import one_line

_ESCAPED_SIGN = re.compile(r"\\([-+.,:/*^_])")
_SUP = re.compile(r"\\?<sup>([^<>\n]{1,40}?)\\?</sup>(?=(.?))", re.IGNORECASE)
_SUB = re.compile(r"\\?</?sub>", re.IGNORECASE)
_BRACKETED_NOTE = re.compile(
    r"\[(?:(?:\^|note )?\d{1,3}(?:[,–-] ?\d{1,3}){0,9}|citation needed|edit)\]"
)
_LINE_MARK = re.compile(r"^[ >]{0,16}(?:>|- |\d{1,3}\. )", re.MULTILINE)
_BULLET = re.compile(r"(?:^|(?<=  )|(?<=> ))- (\d+)", re.MULTILINE)
_NEGATIVE = re.compile(r"(?<!\w)[-−–](\d+)")
_MILLI_OR_MEGA = re.compile(r"(?<=\d)\s?([mM])(?:W|Wh|V|J|Hz|Pa|Ω|Bq|eV)\b")
# Accounts put a loss in brackets. Outside a table, a year or a small number there is no amount.
_LOSS = re.compile(
    r"(?:(?<=\| )|(?<=[$€£¥])|(?<![\w^)])(?!\((?:\d\d?|1[5-9]\d\d|20\d\d)\)))"
    r"\([$€£¥]?(\d[\d,.]{0,20})\)"
)
_BRACKETED = re.compile(r"[(（]\s?[$€£¥]?(\d[\d,.]{0,20})")
# What we put around a passage so that it can stand alone.
_OPENING = re.compile(
    rf"\s*(?:\[Page (?P<page>\d{{1,4}})\]\s*)?"
    rf"(?:(?P<fence>(?:```|~~~)[^\n]*)\n|(?P<head>{TABLE_HEAD.pattern}))?"
)
_CLOSING = re.compile(r"\n(?:```+|~~~+)\Z")
_MOST_PLACES = 5000
_CONTEXT_CHARACTERS = 300


@dataclass(frozen=True, slots=True)
class Match:
    """The passage that holds the quote, or else comes closest to it."""

    found: bool
    passage: str
    page: int | None = None


def find_quote(document: Document, quote: str) -> Match:
    """Looks in all the visible text. Passages that we joined with a gap are looked for in turn."""
    text = _Text(document)
    matches = []
    for part in filter(has_words, visible(quote).split(GAP)):
        place = text.place_of(part.strip())
        if not place or any(url not in document.markdown for url in TARGET.findall(part)):
            return text.closest(_plain(part))
        matches.append(text.match(True, *place))
    if not matches:
        return Match(False, "")
    return Match(True, GAP.join(match.passage for match in matches), matches[0].page)


def _plain(markdown: str) -> str:
    """Without the markup that would part a number, or count as words."""
    text = _ESCAPED_SIGN.sub(r"\1", TARGET.sub("]", without_links(markdown)))
    return _SUP.sub(lambda sup: raised(sup[1], sup[2]), _SUB.sub("_", text))


class _Units:
    """A run of units, in which another run can be found."""

    def __init__(self, units: list[Unit]) -> None:
        self._units = units
        self._keys = "".join(unit.key for unit in units)
        self._offsets = [0, *accumulate(len(unit.key) for unit in units)]

    def places(self, wanted: str, text: str) -> Iterator[tuple[int, int]]:
        """Each starts and ends with a whole unit: "safe" is not in "unsafe", nor 5 in -5."""
        at = self._keys.find(wanted) if wanted else -1
        while at >= 0:
            first = bisect_left(self._offsets, at)
            after = bisect_left(self._offsets, at + len(wanted))
            whole = (self._offsets[first], self._offsets[after]) == (at, at + len(wanted))
            if whole and self._parts_at(first, text) and self._parts_at(after, text):
                yield self._units[first].start, self._units[after - 1].end
            at = self._keys.find(wanted, max(self._offsets[first], at + 1))

    def _parts_at(self, index: int, text: str) -> bool:
        inside = 0 < index < len(self._units)
        return not (inside and belong_together(text, *self._units[index - 1 : index + 1]))


class _Text:
    """A document's visible text, prepared for looking quotes up."""

    def __init__(self, document: Document) -> None:
        parts = [_plain(part) for part in (document.markdown, document.aside, document.title)]
        self._text = f"\n\n{BARRIER}\n\n".join(parts)
        marks = list(PAGE_MARK.finditer(parts[0]))
        self._page_starts = [*(mark.start() for mark in marks), len(parts[0])]
        self._pages = [None, *(int(mark[1]) for mark in marks), None]
        self._units = with_notes(self._text, units_of(self._text))
        notes = {unit for unit in self._units if unit.kind == "note"}
        notes |= self._within(_BRACKETED_NOTE)
        # People quote with or without page marks, footnote marks, and bullets or list numbers.
        kinds = list(filter(None, (self._within(PAGE_MARK), notes, self._within(_LINE_MARK))))
        self._variants: dict[frozenset[Unit], _Units | None] = {
            frozenset().union(*omitted): None
            for count in range(len(kinds) + 1)
            for omitted in combinations(kinds, count)
        }

    def _within(self, pattern: re.Pattern[str]) -> set[Unit]:
        starts = [unit.start for unit in self._units]
        return {
            unit
            for found in pattern.finditer(self._text)
            for unit in self._units[slice(*(bisect_left(starts, at) for at in found.span()))]
        }

    def place_of(self, quote: str) -> tuple[int, int] | None:
        """A page mark, fence or table head before the quote must be the one that it is under."""
        quote = _CLOSING.sub("", quote)
        if place := next(self._places(quote), None):
            return place
        opening = _OPENING.match(quote)
        if not opening or not opening[0]:
            return None
        places = islice(self._places(quote[opening.end() :]), _MOST_PLACES)
        return next((place for place in places if self._is_under(opening, place[0])), None)

    def _places(self, quote: str) -> Iterator[tuple[int, int]]:
        quote = _plain(quote)
        wanted = "".join(unit.key for unit in units_of(quote))
        for omitted, units in self._variants.items():
            if units is None:
                kept = [unit for unit in self._units if unit not in omitted]
                units = self._variants[omitted] = _Units(kept)
            places = units.places(wanted, self._text)
            yield from (place for place in places if not self._misreads(quote, *place))

    def _misreads(self, quote: str, start: int, end: int) -> bool:
        """Case and spacing do not count, but mW is not MW, (500) not 500, a bullet no minus."""
        source = self._text[start:end]
        quoted, written = _MILLI_OR_MEGA.findall(quote), _MILLI_OR_MEGA.findall(source)
        if len(quoted) == len(written) and quoted != written:
            return True
        around = self._text[max(start - 3, 0) : end + 1]
        for one, other in (around, quote), (quote, around):
            if not set(_LOSS.findall(one)) <= set(_BRACKETED.findall(other)):
                return True
        bullets = _BULLET.findall(self._text, start, end)
        negative = set(_NEGATIVE.findall(quote)) - set(_NEGATIVE.findall(source))
        return not negative.isdisjoint(bullets)

    def _is_under(self, opening: re.Match[str], offset: int) -> bool:
        if opening["page"] and int(opening["page"]) != self._page_at(offset):
            return False
        table_start = self._text.rfind("\n\n", 0, offset) + 1 if opening["head"] else 0
        lines = _plain(opening["head"] or opening["fence"] or "")
        return self._text.find(lines, table_start, offset) >= 0

    def closest(self, quote: str) -> Match:
        """The place that reads most like the quote, among those that share its words."""
        spans = split(self._text, max(300, len(quote)))
        relevance = bm25(term_counts(quote, [self._text[span.start : span.end] for span in spans]))
        best, best_score = Match(False, ""), -1.0
        for index in sorted(range(len(spans)), key=lambda index: -relevance[index])[:5]:
            start = max(spans[index].start - len(quote), 0)
            window = self._text[start : spans[index].end + len(quote)].replace("\n", " ")
            for piece in window.split(BARRIER):
                fit = fuzz.partial_ratio_alignment(quote[:1000].lower(), piece.lower())
                score = fit.score * min(len(piece) / len(quote), 1) if fit else -1.0
                if fit and score > best_score:
                    best = self.match(False, start + fit.dest_start, start + fit.dest_end)
                    best_score = score
                start += len(piece) + 1
        return best

    def match(self, found: bool, start: int, end: int) -> Match:
        """The text from `start` to `end`, widened to whole sentences or else to whole words."""
        text = self._text
        left, right = max(start - _CONTEXT_CHARACTERS, 0), end + _CONTEXT_CHARACTERS
        if before := breaks(SENTENCE_END, text, left, start + 1):
            left = min(before[-1], start)
        elif left:
            left = min(breaks(WORD_END, text, left, start), default=left)
        after = (
            breaks(SENTENCE_END, text, end, right)[:1] or breaks(WORD_END, text, end, right)[-1:]
        )
        passage = text[left : max(after, default=right)].strip(f"\n{BARRIER}").partition(BARRIER)[0]
        return Match(found, one_line(PAGE_MARK.sub("", passage)), self._page_at(start))

    def _page_at(self, offset: int) -> int | None:
        return self._pages[bisect_right(self._page_starts, offset)]
