"""The demo's rows: a keyword search (BM25) over Python's own documentation."""

import keyword
import math
import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from textwrap import shorten

from fansearch.ranking.words import STOP_WORDS, stem
from fansearch.testing import python_docs
from fansearch.testing.messages import Row, Search

_WORD = re.compile(r"[^\W_]+")
_IGNORED = {stem(word) for word in STOP_WORDS.difference(keyword.kwlist)}
_SNIPPET_LENGTH = 280


@dataclass(frozen=True, slots=True)
class _Entry:
    section: python_docs.Section
    title: frozenset[str]
    counts: Counter[str]
    length: int


def rows(provider: str, search: Search) -> Sequence[Row]:
    """The best section of each page that matches. It holds no news, papers or encyclopedia."""
    terms = set(_stems(search.text)) - _IGNORED
    terms = terms - {"python"} or terms  # every page is about that
    if search.collection != "web" or not terms:
        return []
    pages: dict[str, python_docs.Section] = {}
    for entry in _ranked(provider, terms):
        pages.setdefault(entry.section.page, entry.section)
    return [_as_row(section, terms) for section in pages.values()]


def _ranked(provider: str, terms: set[str]) -> list[_Entry]:
    taste = random.Random(provider)
    title_weight, length_weight = taste.uniform(1, 8), taste.uniform(0.2, 0.9)
    entries = _entries()
    usual_length = sum(entry.length for entry in entries) / len(entries)
    found_in = {term: sum(term in entry.counts for entry in entries) for term in terms}
    rarity = {term: math.log(1 + len(entries) / (found_in[term] + 0.5)) for term in terms}
    enough = taste.uniform(0.55, 0.7) * sum(rarity.values())

    def score(entry: _Entry) -> float:
        damping = 1.2 * (1 - length_weight + length_weight * entry.length / usual_length)
        uses = {term: entry.counts[term] + title_weight * (term in entry.title) for term in terms}
        return sum(rarity[term] * uses[term] / (uses[term] + damping) for term in terms)

    matches = [e for e in entries if sum(rarity[t] for t in terms if t in e.counts) >= enough]
    return sorted(matches, key=score, reverse=True)


def _as_row(section: python_docs.Section, terms: set[str]) -> Row:
    paragraphs = section.text.split("\n\n")
    best = max(range(len(paragraphs)), key=lambda at: len(terms & set(_stems(paragraphs[at]))))
    return {
        "title": f"{section.title} — Python documentation",
        "url": f"{section.page}#{section.anchor}".rstrip("#"),
        "snippet": shorten(
            " ".join(paragraphs[best : best + 3]), _SNIPPET_LENGTH, placeholder=" …"
        ),
        "sections": _pages()[section.page],
    }


def _stems(text: str) -> list[str]:
    return list(map(stem, _WORD.findall(text.lower())))


@cache
def _entries() -> list[_Entry]:
    entries = []
    for section in python_docs.sections():
        title = _stems(section.title)
        words = title + _stems(section.text)
        entries.append(_Entry(section, frozenset(title), Counter(words), len(words)))
    return entries


@cache
def _pages() -> dict[str, list[tuple[str, str]]]:
    pages: dict[str, list[tuple[str, str]]] = {}
    for entry in _entries():
        pages.setdefault(entry.section.page, []).append((entry.section.title, entry.section.text))
    return pages
