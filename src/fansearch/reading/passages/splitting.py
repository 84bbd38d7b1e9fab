"""Where Markdown may be cut: between paragraphs, else sentences, else words, never in a URL."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from fansearch.reading.document import PAGE_MARK
from fansearch.tokens import cut_to_tokens

GAP = "\n\n[…]\n\n"
"""Stands between two passages, for the text that was left out."""

SENTENCE_END = re.compile(
    r"""(?<=[^\d\s][.!?]) (?<!\b[A-Za-z]\.) (?<!\b(?:al|Dr|Mr|Ms|St|No|Eq|vs|cf)\.) (?<!\bFig\.)
            ["”’)]*+ \s++ (?=[^a-z])
      | (?<=\w\d[.!?]) \s++ (?=[A-Z])
      | (?<=[。！？।]) [”」』]* \s*
      | \n (?=[ \t]{0,12} (?:[-*+|>]|\d{1,4}\.) [ ])  # an item of a list, a row of a table
      | \n\n+""",
    re.VERBOSE,
)
WORD_END = re.compile(
    r"""(?:(?<![−\s]) (?!(?<=\d)[^\S\n]\d{3}(?!\d)) \s++ | (?<=[，、；]))  # not in − 5, 1 500
        (?![^\[\]\n]{0,80}+\]\()  # nor within a link's text""",
    re.VERBOSE,
)
_BREAKS = (SENTENCE_END, re.compile(r"\n+"), WORD_END, re.compile(r"(?<=\d)\s+(?=\d)"))
_URL = re.compile(r"(?:(?:\[[^\[\]]{0,200})?\]\()?https?://[!-~]+")
_LONGEST_URL = 2000
_LOOKAHEAD_CHARACTERS = 100
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})(?=[^`]*$)")
_HEADING = re.compile(r"(#{1,6}) ([^\n]{0,300})")
TABLE_HEAD = re.compile(r"\|[^\n]{0,300}\n\|[-:| ]{3,300}\n")


class Heading(NamedTuple):
    """A heading of a document. `offset` is where its line starts."""

    level: int
    text: str
    offset: int


@dataclass(frozen=True, slots=True)
class Span:
    """Where a passage lies in its text."""

    start: int
    end: int
    headings: tuple[Heading, ...] = ()  # those that it stands under, the outermost first
    page: int | None = None
    opening: str = ""  # what makes a piece of a table or of a code block whole again
    closing: str = ""


def headings(markdown: str) -> list[Heading]:
    """In order, without the comments of code blocks."""
    starts = (start for start, _, fence in _blocks(markdown) if not fence)
    return [heading for start in starts if (heading := _heading_at(markdown, start))]


def cut(text: str, start: int, max_tokens: int) -> int:
    """The end of the longest clean piece from `start`. It is always past `start`."""
    piece = cut_to_tokens(text[start:], max_tokens)
    if start + len(piece) >= len(text):
        return len(text)
    for share in (0.92, 0.66):  # a finer break is better than a budget left unused
        for pattern in (re.compile(r"\n\n+"), *_BREAKS):
            if ends := breaks(pattern, text, start + int(len(piece) * share), start + len(piece)):
                return max(ends[-1], start + 1)
    end = start + max(len(piece), 1)
    url = _url_across(text, start, end)
    return url.start() if url and url.start() > start else end  # no budget may stall the reading


def breaks(pattern: re.Pattern[str], text: str, start: int, end: int) -> list[int]:
    """Where the pattern's matches end, up to `end`. It may look at what comes after."""
    matches = pattern.finditer(text, start, end + _LOOKAHEAD_CHARACTERS)
    return [found.end() for found in matches if found.end() <= end]


def has_words(text: str) -> bool:
    """Whether there is a letter or a digit in it."""
    return any(character.isalnum() for character in text)


def _url_across(text: str, start: int, place: int) -> re.Match[str] | None:
    urls = _URL.finditer(text, start, place + _LONGEST_URL)
    return next((url for url in urls if url.start() < place < url.end()), None)


def split(text: str, size: int) -> list[Span]:
    """Passages of about `size` bytes at most. A short paragraph goes with what follows it.

    Bytes cost nothing to count, and follow tokens more closely than characters do.
    """
    spans: list[Span] = []
    above: tuple[Heading, ...] = ()
    page, short, only_headings = None, None, True
    for start, end, fence in _blocks(text):
        mark, heading = PAGE_MARK.fullmatch(text, start, end), _heading_at(text, start)
        if short and (mark or (heading and not only_headings)):
            spans.append(short)
            short = None
        if mark:
            page = int(mark[1])
            continue
        if heading:
            above = (*(one for one in above if one.level < heading.level), heading)
        first = short.start if short else start
        only_headings = bool(heading) and text.find("\n", start, end) < 0
        if _bytes(text[first:end]) < size // (2 if only_headings else 4):
            short = Span(first, end, above, page)
            continue
        head = TABLE_HEAD.match(text, start, end)
        opening = text[start : start + 40].partition("\n")[0] + "\n" if fence else ""
        opening = head[0] if head else opening
        for left, right in _pieces(text, start, end, size, 1 if opening else 0):
            before, after = opening * (left > start), f"\n{fence}" * bool(fence and right < end)
            spans.append(Span(first if left == start else left, right, above, page, before, after))
        short = None
    return [*spans, short] if short else spans


def split_finer(text: str, span: Span, size: int) -> list[Span]:
    """A passage's own passages, each with the table head or the fence that it needs."""
    whole = span.opening + text[span.start : span.end].rstrip()
    shift = span.start - len(span.opening)
    return [
        replace(
            span,
            start=max(part.start + shift, span.start),
            end=part.end + shift,
            opening=span.opening if part.start + shift < span.start else part.opening,
            closing=span.closing if part.end == len(whole) else part.closing,
        )
        for part in split(whole, size)
        if part.end + shift > span.start
    ]


def _heading_at(text: str, start: int) -> Heading | None:
    line = _HEADING.match(text, start)
    return line and Heading(len(line[1]), line[2].strip(), start)


def _bytes(text: str) -> int:
    return len(text.encode(errors="replace"))


def _blocks(text: str) -> Iterator[tuple[int, int, str]]:
    """Runs of lines up to a blank one or a heading, and whole code blocks with their fence."""
    start, end, fence = -1, 0, ""
    for line in re.finditer(r"[^\n]+", text):
        if line[0].isspace():
            continue
        marker = _FENCE.match(line[0])
        if (
            start >= 0
            and not fence
            and (marker or line.start() > end + 1 or _HEADING.match(line[0]))
        ):
            yield start, end, ""
            start = -1
        start, end = line.start() if start < 0 else start, line.end()
        if marker and not fence:
            fence = marker[1]
        elif marker and marker[1].startswith(fence):
            yield start, end, fence
            start, fence = -1, ""
    if start >= 0:
        yield start, end, fence


def _pieces(text: str, start: int, end: int, size: int, level: int) -> Iterator[tuple[int, int]]:
    """Packs the parts between breaks of one level, and splits finer those that are too long."""
    if _bytes(text[start:end]) <= size:
        yield start, end
    elif level < len(_BREAKS):
        ends = [found.end() for found in _BREAKS[level].finditer(text, start, end)]
        at, used = start, 0
        for stop in (*ends, end):
            cost = _bytes(text[at:stop])
            if used and cost and used + cost > size:
                yield from _pieces(text, start, at, size, level + 1)
                start, used = at, 0
            at, used = stop, used + cost
        yield from _pieces(text, start, end, size, level + 1)
    else:
        word, at = text[start:end], 0
        word_bytes = _bytes(word)
        while at < len(word):
            stop = min(at + max(size * len(word) // word_bytes, 1), len(word))
            url = _url_across(word, at, stop)  # one that is too long becomes a passage of its own
            yield start + at, start + (at := url.end() if url else stop)
