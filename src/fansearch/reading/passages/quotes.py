"""Whether a text holds a quote: its words, numbers and signs, however they were typeset."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz

from fansearch.reading.document import PAGE_MARK
from fansearch.reading.passages.choosing import LINK, scores
from fansearch.reading.passages.splitting import SENTENCE_END, split
from fansearch.tokens import estimate_tokens

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30fa\u3400-\u9fff\uf900-\ufaff"
_MARKS = "\u0300-\u036f\u0590-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff"  # not in \w
_LETTER = rf"(?:[^\W\d_{_UNSPACED}²³¹⁰-₉]|[{_MARKS}](?<!\d))"
_UNIT = re.compile(
    rf"""(?P<number>
            (?:(?<![\w%)\]-])[-−–](?=[$€£¥]?\.?\d)[$€£¥]?)?
            (?:(?<![\w.)\]"”])\.)?\d+(?:[.,:/．]\d+)*
          | [²³¹⁰⁴-⁹]+ | [₀-₉]+)
      | (?P<word>{_LETTER}+(?:(?:['’ʼ‘´`]|[-‐‑\xad]\n?|[\u200b-\u200d\u2060]){_LETTER}+)*)
      | [{_UNSPACED}ー] | [%‰％$€£¥₹¢+=<≤≥≠≈±×÷°~&✓✔✗✘] | (?<![\n>])> | (?<=[A-Za-z])\#""",
    re.VERBOSE,
)
_IN_WORDS = str.maketrans("’ʼ‘´`−–", "'''''--", "\n‐‑\xad\u200b\u200c\u200d\u2060")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_ASIDE = re.compile(
    r"\[(?:\^?\d{1,3}(?:[,–-] ?\d{1,3}){0,9}|citation needed|edit)\]|^ {0,8}\d{1,3}\. "
    r"|(?:(?<=[.,;:”])|(?<=[a-z]{4}))\^\d{1,3}",
    re.M,
)
_CONTEXT_CHARACTERS = 300


@dataclass(frozen=True, slots=True)
class Match:
    found: bool
    passage: str
    page: int | None = None


def has_words(quote: str) -> bool:
    return any(character.isalnum() for character in quote)


def find_quote(markdown: str, quote: str) -> Match:
    text = _plain(markdown)
    wanted = "".join(key for key, _ in _units(_plain("\n" + quote)))
    bare = _blanked(PAGE_MARK, text)
    # People quote a sentence with or without its footnote marks and list numbers.
    for variant in dict.fromkeys((bare, _blanked(_ASIDE, bare))):
        if place := _place_of(wanted, variant):
            return Match(True, _around(text, *place), _page_at(text, place[0]))
    return _closest(text, quote)


def _plain(markdown: str) -> str:
    return _ESCAPE.sub(r"\1", LINK.sub(r"\1", markdown))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: " " * len(found[0]), text)


def _units(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """Words may be joined or parted, since PDFs do both. A number is fenced, so it cannot be."""
    for unit in _UNIT.finditer(text):
        key = unit[0]
        if not key.isascii():
            key = unicodedata.normalize("NFKD", key.translate(_IN_WORDS))
        if unit.lastgroup == "number":
            yield f"({key})", unit.span()
        elif key := key.casefold().replace("-", "").replace("\n", "").replace("`", "'"):
            yield key, unit.span()


def _place_of(wanted: str, text: str) -> tuple[int, int] | None:
    """A match must start and end with a unit: "safe" is not in "unsafe", nor "can" in "can't"."""
    keys, offsets, spans = [], [0], []
    for key, span in _units(text):
        keys.append(key)
        offsets.append(offsets[-1] + len(key))
        spans.append(span)
    joined = "".join(keys)
    at = joined.find(wanted) if wanted else -1
    while at >= 0:
        first, after = bisect_left(offsets, at), bisect_left(offsets, at + len(wanted))
        if offsets[first] == at and offsets[after] == at + len(wanted):
            return spans[first][0], spans[after - 1][1]
        at = joined.find(wanted, max(offsets[first], at + 1))
    return None


def _closest(text: str, quote: str) -> Match:
    spans = split(text, max(120, estimate_tokens(quote)))
    relevance = scores(quote, [text[span.start : span.end] for span in spans])
    best, best_score = Match(False, ""), -1.0
    for index in sorted(range(len(spans)), key=lambda index: -relevance[index])[:5]:
        start = max(spans[index].start - len(quote), 0)
        window = text[start : spans[index].end + len(quote)].replace("\n", " ")
        fit = fuzz.partial_ratio_alignment(quote[:1000].lower(), window.lower())
        if fit and fit.score > best_score:
            left = start + fit.dest_start
            passage = _around(text, left, start + fit.dest_end)
            best, best_score = Match(False, passage, _page_at(text, left)), fit.score
    return best


def _around(text: str, start: int, end: int) -> str:
    """Widened to whole sentences, where those end nearby."""
    left = max(start - _CONTEXT_CHARACTERS, 0)
    before = [found.end() for found in SENTENCE_END.finditer(text, left, start + 1)]
    after = SENTENCE_END.search(text, end, end + _CONTEXT_CHARACTERS)
    right = after.end() if after else end + _CONTEXT_CHARACTERS
    passage = text[min(before[-1], start) if before else left : right]
    return " ".join(PAGE_MARK.sub("", passage).split())


def _page_at(text: str, offset: int) -> int | None:
    marks = PAGE_MARK.findall(text, 0, offset)
    return int(marks[-1]) if marks else None
