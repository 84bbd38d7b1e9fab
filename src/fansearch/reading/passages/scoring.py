"""Which sources bear on a query, and which of their passages most likely hold the answer."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fansearch.reading.passages.matching import bm25, term_counts, term_words
from fansearch.reading.passages.preparing import Prepared
from fansearch.reading.passages.splitting import Span
from fansearch.tokens import rarity

_CLEARLY_WORSE = 0.6  # a source with less than this share of the best one's coverage is left out
_ENOUGH_FACTS = 6


class Weights(NamedTuple):
    """What each signal adds to a passage's score, beside the match of its own words."""

    neighbours: float = 0.4  # the match of the passages before and after it
    place: float = 0.6  # early in the document
    section: float = 0.5  # early in its section
    facts: float = 1.2  # it has names and numbers
    rank: float = 1.6  # its source was high in the search
    title: float = 0.8  # its source's title has the query's words
    rarity: float = 1.0  # the power of a word's rarity in the language, by which it is weighed


class Scored(NamedTuple):
    """A passage of the pool. `source` is its source's place in the pool."""

    score: float
    source: int
    span: Span


@dataclass(slots=True)
class Pool:
    """The passages of all sources, best first."""

    query: str
    texts: list[str]
    best_first: list[Scored] = field(default_factory=list)
    relevant: set[int] = field(default_factory=set)  # the sources that bear on the query
    missing: list[str] = field(default_factory=list)  # the query's words in no passage, if most


def pool_of(
    query: str,
    sources: Sequence[Prepared],
    titles: Sequence[str] = (),
    weights: Weights = Weights(),  # noqa: B008
) -> Pool:
    """Scores every passage of the sources, which come in the search's order."""
    words = term_words(query)
    worth = {term: rarity(word) ** weights.rarity for term, word in words.items()}
    total = sum(worth.values()) or 1
    counts = [passage.terms for source in sources for passage in source.passages]
    matches = bm25(counts, worth)
    # A long question has higher matches than a short one, and deserves only part of that lead.
    scale = math.sqrt(max(matches, default=0)) or 1
    scaled = (match / scale for match in matches)
    pool, coverage = Pool(query, [source.text for source in sources]), []
    in_titles = term_counts(query, titles or [""] * len(sources))
    for rank, (source, in_title) in enumerate(zip(sources, in_titles, strict=True)):
        own = [next(scaled) for _ in source.passages]
        prior = weights.rank / (1 + rank) + weights.title * sum(map(worth.get, in_title)) / total
        pool.best_first += (
            Scored(prior + score, rank, span) for score, span in _scores(source, own, weights)
        )
        found = [one.terms | in_title for one in source.passages if one.terms]
        coverage.append(max((sum(map(worth.get, terms)) for terms in found), default=0))
    pool.best_first.sort(key=lambda one: -one.score)
    least = _CLEARLY_WORSE * max(coverage, default=0)
    pool.relevant = {rank for rank, own in enumerate(coverage) if own and own >= least}
    absent = words.keys() - {term for terms in counts for term in terms}
    if sum(map(worth.get, absent)) > total / 2:
        pool.missing = [word for term, word in words.items() if term in absent and term.stem]
    return pool


def _scores(
    source: Prepared, matches: list[float], weights: Weights
) -> Iterator[tuple[float, Span]]:
    around = [0, *matches, 0]
    for at, passage in enumerate(source.passages):
        span, first = passage.span, source.passages[0].span.start
        section = max(span.headings[-1].offset if span.headings else 0, first)
        score = (
            matches[at]
            + weights.neighbours * (around[at] + around[at + 2]) / 2
            - weights.place * math.log(1 + (span.start - first) / 1000)
            + weights.section / (1 + max(span.start - section, 0) / 400)
            + weights.facts * min(passage.facts / _ENOUGH_FACTS, 1)
        )
        yield score, span
