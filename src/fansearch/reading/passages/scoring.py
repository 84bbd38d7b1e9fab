"""Which passages of a query's sources most likely hold the answer."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from fansearch.reading.passages.matching import bm25
from fansearch.reading.passages.preparing import Prepared
from fansearch.reading.passages.relevance import Relevance
from fansearch.reading.passages.splitting import Span

_WEAK = 0.3  # of the best match: a passage with less never comes before it
_OFF_TOPIC = 0.4  # of the weight of an early place, in a document about something wider
_FAR = 50_000  # characters into a document, from where on all places are alike
_NEAR = 2  # passages from a match or from the start
_ENOUGH_FACTS = 6


class Weights(NamedTuple):
    """What each signal adds to a passage's score, beside the match of its own words."""

    neighbours: float = 0.6  # the match of the passages before and after it
    place: float = 0.8  # early in a document whose title is about the query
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


@dataclass(frozen=True, slots=True)
class Pool:
    """The passages of all sources, best first."""

    query: str
    texts: list[str]
    best_first: list[Scored]
    relevant: set[int]  # the sources that bear on the query
    missing: list[str]  # the query's words in no passage, where the matches are likely chance


def pool_of(
    query: str,
    sources: Sequence[Prepared],
    titles: Sequence[str] = (),
    weights: Weights = Weights(),  # noqa: B008
) -> Pool:
    """Scores every passage of the sources, which come in the search's order."""
    relevance = Relevance(query, sources, titles, weights.rarity)
    matches = bm25([one.terms for source in sources for one in source.passages], relevance.worth)
    # A long question has higher matches than a short one, and deserves only part of that lead.
    scale = math.sqrt(max(matches, default=0)) or 1
    scaled = (match / scale for match in matches)
    passages: list[Scored] = []
    for rank, source in enumerate(sources):
        own = [next(scaled) for _ in source.passages]
        scored = _scored(source, rank, own, weights, on_topic=relevance.is_on_topic(rank))
        passages += scored if any(own) else islice(scored, 1)
    texts = [source.text for source in sources]
    return Pool(query, texts, _best_first(passages), relevance.sources(), relevance.missing())


def _best_first(passages: list[Scored]) -> list[Scored]:
    """The one mention of a name, deep in a long text, must not lose to the text's opening."""
    order = sorted(passages, key=lambda one: -one.score)
    if order:
        best = max(range(len(order)), key=lambda at: order[at].match)
        weak = (at for at in range(best) if order[at].match < _WEAK * order[best].match)
        order.insert(next(weak, best), order.pop(best))
    return order


def _scored(
    source: Prepared, rank: int, matches: list[float], weights: Weights, *, on_topic: bool
) -> Iterator[Scored]:
    """All of a source on the topic; else its opening, its matches and what is near them."""
    place = weights.place * (1 if on_topic else _OFF_TOPIC)
    around = [0, *matches, 0]
    for at, passage in enumerate(source.passages):
        if on_topic or at < _NEAR or any(matches[at - _NEAR : at + _NEAR + 1]):
            before = passage.span.start - source.passages[0].span.start
            score = (
                matches[at]
                + weights.neighbours * (around[at] + around[at + 2]) / 2
                - place * math.log(1 + min(before, _FAR) / 1000)
                + weights.facts * min(passage.facts / _ENOUGH_FACTS, 1)
                + weights.rank / (1 + rank)
            )
            yield Scored(score, rank, passage.span, matches[at])
