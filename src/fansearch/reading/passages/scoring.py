"""Which sources bear on a query, and which of their passages most likely hold the answer."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from fansearch.ranking.words import Term
from fansearch.reading.passages.matching import bm25, term_counts, term_words
from fansearch.reading.passages.preparing import Prepared
from fansearch.reading.passages.splitting import Span
from fansearch.tokens import rarity

_CLEARLY_WORSE = 0.6  # a source with less than this share of the best one's coverage is left out
_MOSTLY_ABSENT = 0.5  # with this share of the query in no passage at all,
_FAINT = 0.35  # and less than this in any one, the matches are likely chance
_ON_TOPIC = 0.5  # a title with this share of the query speaks for all of its source
_WEAK = 0.3  # of the best match: a passage with less never comes before it
_FAR = 50_000  # characters into a document, from where on all places are alike
_NEAR = 2  # passages
_ENOUGH_FACTS = 6


class Weights(NamedTuple):
    """What each signal adds to a passage's score, beside the match of its own words."""

    neighbours: float = 0.6  # the match of the passages before and after it
    place: float = 0.6  # early in the document
    facts: float = 1.2  # it has names and numbers
    rank: float = 1.6  # its source was high in the search
    rarity: float = 1.0  # the power of a word's rarity in the language, by which it is weighed


WORDS_ALONE = Weights(neighbours=0, place=0, facts=0, rank=0)


class Scored(NamedTuple):
    """A passage of the pool. `source` is its source's place in the pool."""

    score: float
    source: int
    span: Span
    match: float  # the part of the score that its words earned


@dataclass(slots=True)
class Pool:
    """The passages of all sources, best first."""

    query: str
    texts: list[str]
    best_first: list[Scored] = field(default_factory=list)
    relevant: set[int] = field(default_factory=set)  # the sources that bear on the query
    missing: list[str] = field(default_factory=list)  # words in no passage, where matches are faint


def pool_of(
    query: str,
    sources: Sequence[Prepared],
    titles: Sequence[str] = (),
    weights: Weights = Weights(),  # noqa: B008
) -> Pool:
    """Scores every passage of the sources, which come in the search's order."""
    words = term_words(query)
    worth = {term: rarity(word) ** weights.rarity for term, word in words.items()}

    def share(terms: Iterable[Term]) -> float:
        return sum(worth[term] for term in terms) / (sum(worth.values()) or 1)

    counts = [passage.terms for source in sources for passage in source.passages]
    matches = bm25(counts, worth)
    # A long question has higher matches than a short one, and deserves only part of that lead.
    scale = math.sqrt(max(matches, default=0)) or 1
    scaled = (match / scale for match in matches)
    pool, coverage = Pool(query, [source.text for source in sources]), []
    in_titles = term_counts(query, titles or [""] * len(sources))
    for rank, (source, in_title) in enumerate(zip(sources, in_titles, strict=True)):
        own = [next(scaled) for _ in source.passages]
        on_topic = share(in_title) >= _ON_TOPIC
        scored = _scored(source, rank, own, weights, whole=on_topic)
        pool.best_first += scored if any(own) else islice(scored, 1)
        found = (share(one.terms | in_title) for one in source.passages if one.terms)
        coverage.append(max(found, default=0))
    pool.best_first = _best_first(pool.best_first)
    least = _CLEARLY_WORSE * max(coverage, default=0)
    pool.relevant = {rank for rank, own in enumerate(coverage) if own and own >= least}
    # A pair of Chinese characters may straddle two words, so its absence shows nothing.
    absent = {term for term in words if "  " not in term.start}.difference(*counts)
    if share(absent) > _MOSTLY_ABSENT and max(coverage, default=0) < _FAINT:
        pool.missing = [word for term, word in words.items() if term in absent]
    return pool


def _best_first(passages: list[Scored]) -> list[Scored]:
    """The one mention of a name, deep in a long text, must not lose to the text's opening."""
    order = sorted(passages, key=lambda one: -one.score)
    if order:
        best = max(range(len(order)), key=lambda at: order[at].match)
        weak = (at for at in range(best) if order[at].match < _WEAK * order[best].match)
        order.insert(next(weak, best), order.pop(best))
    return order


def _scored(
    source: Prepared, rank: int, matches: list[float], weights: Weights, *, whole: bool
) -> Iterator[Scored]:
    """Unless the `whole` source is wanted: its opening, its matches and what is near them."""
    around = [0, *matches, 0]
    for at, passage in enumerate(source.passages):
        if whole or at < _NEAR or any(matches[at - _NEAR : at + _NEAR + 1]):
            before = passage.span.start - source.passages[0].span.start
            score = (
                matches[at]
                + weights.neighbours * (around[at] + around[at + 2]) / 2
                - weights.place * math.log(1 + min(before, _FAR) / 1000)
                + weights.facts * min(passage.facts / _ENOUGH_FACTS, 1)
                + weights.rank / (1 + rank)
            )
            yield Scored(score, rank, passage.span, matches[at])
