"""The demo's rows: a keyword search (BM25) over its sections."""

import keyword
import math
import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from textwrap import shorten

from fansearch.hit import Hit
from fansearch.query.filters import date_fit, screen
from fansearch.query.model import Term
from fansearch.query.parse import parse_query
from fansearch.ranking.words import STOP_WORDS, stem
from fansearch.testing.demo import python_docs, samples
from fansearch.testing.demo.section import Section
from fansearch.testing.formats.boolean import has
from fansearch.testing.messages import Item, Search

_WORD = re.compile(r"[^\W_]+")
_IGNORED = {stem(word) for word in STOP_WORDS.difference(keyword.kwlist)}
_SNIPPET_LENGTH = 280
_RETOLD = 4
_LINK_TO_THEMSELVES = ("arxiv", "crossref", "europepmc", "wikipedia")  # so any link would be false
# Gemini cites few sources. SearXNG takes no range of dates, so its undated rows would fill a list.
_MOST_ROWS = {"google_grounded": 4, "searxng": 5}


@dataclass(frozen=True, slots=True)
class _Entry:
    """A section, with its words counted."""

    section: Section
    title: frozenset[str]
    counts: Counter[str]
    length: int


def rows(provider: str, search: Search) -> Sequence[Item]:
    """The best section of each page that matches the words, and passes the filters."""
    terms = set(_stems(search.text)) - _IGNORED
    terms = terms - {"python"} or terms  # every page is about that
    if provider in _LINK_TO_THEMSELVES or not terms:
        return []
    pages: dict[str, Section] = {}
    # Providers differ on the web, but agree on the few samples.
    for entry in _ranked(provider if search.collection == "web" else "", terms):
        pages.setdefault(entry.section.page, entry.section)
    found = [section for section in pages.values() if section.collection == search.collection]
    # OpenAlex is asked in web searches too, where samples would stand among the documentation.
    if search.collection != "web" and provider != "openalex":
        entries = [section for section in pages.values() if not section.facts]
        found += [samples.retold(entry, search.collection) for entry in entries[:_RETOLD]]
    found = _filtered(search, found)[: _MOST_ROWS.get(provider)]
    return [_as_row(section, terms) for section in found]


def _filtered(search: Search, found: list[Section]) -> list[Section]:
    """As with a real engine, a date bound leaves out the pages whose date is not known."""
    try:
        query = parse_query(search.as_sent, **search.dates)
    except ValueError:  # not Google's grammar
        return found
    required = [it for it in query.operators.clauses if all(t.phrase or t.in_title for t in it)]
    return [
        section
        for section in found
        if screen(query, [Hit(section.page, section.title)])
        and date_fit(query, section.facts.get("published")) == "inside"
        and all(any(_has(section, term) for term in clause) for clause in required)
        and not any(_has(section, term) for term in query.operators.excluded)
    ]


def _has(section: Section, term: Term) -> bool:
    return has(section.title if term.in_title else f"{section.title} {section.text}", term.text)


def _ranked(provider: str, terms: set[str]) -> list[_Entry]:
    taste = random.Random(provider)
    title_weight, length_weight = taste.uniform(1, 8), taste.uniform(0.2, 0.9)
    entries = _entries()
    usual_length = sum(entry.length for entry in entries) / len(entries)
    found_in = {term: sum(term in entry.counts for entry in entries) for term in terms}
    rarity = {term: math.log(1 + len(entries) / (found_in[term] + 0.5)) for term in terms}
    enough = taste.uniform(0.5, 0.65) * sum(rarity.values())

    def score(entry: _Entry) -> float:
        damping = 1.2 * (1 - length_weight + length_weight * entry.length / usual_length)
        uses = {term: entry.counts[term] + title_weight * (term in entry.title) for term in terms}
        return sum(rarity[term] * uses[term] / (uses[term] + damping) for term in terms)

    matches = [e for e in entries if sum(rarity[t] for t in terms if t in e.counts) >= enough]
    return sorted(matches, key=score, reverse=True)


def _as_row(section: Section, terms: set[str]) -> Item:
    paragraphs = [part for part in section.text.split("\n\n") if not part.startswith("## ")]
    best = max(range(len(paragraphs)), key=lambda at: len(terms & set(_stems(paragraphs[at]))))
    return {
        "title": section.title if section.facts else f"{section.title} — Python documentation",
        "url": f"{section.page}#{section.anchor}".rstrip("#"),
        "snippet": shorten(
            " ".join(paragraphs[best : best + 3]), _SNIPPET_LENGTH, placeholder=" …"
        ),
        **section.facts,
    }


def _stems(text: str) -> list[str]:
    return list(map(stem, _WORD.findall(text.lower())))


@cache
def _entries() -> list[_Entry]:
    entries = []
    for section in (*python_docs.sections(), *samples.on_honey_bees()):
        title = _stems(section.title)
        words = title + _stems(section.text)
        entries.append(_Entry(section, frozenset(title), Counter(words), len(words)))
    return entries
