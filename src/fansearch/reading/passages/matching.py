"""How well texts match a query's words."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from fansearch.ranking.words import Term, fold, positions, terms_of

Counts = dict[Term, int]

_SATURATION = 1.2  # BM25's k1


def term_counts(query: str, texts: Sequence[str]) -> list[Counts]:
    """How often each text has each term of the query, for the terms that it has."""
    folded = [fold(text) for text in texts]
    counts: list[Counts] = [{} for _ in texts]
    for term in terms_of(query):
        for text, own, at in zip(folded, counts, positions(term, folded), strict=True):
            if at >= 0:
                own[term] = text.count(term.start)
    return counts


def term_words(query: str) -> dict[Term, str]:
    """Each term of the query, with the word that it stands for."""
    words = {term: word for word in fold(query).split() for term in terms_of(word)}
    return {term: words.get(term, term.start.replace(" ", "")) for term in terms_of(query)}


def bm25(counts: Sequence[Counts], weights: Mapping[Term, float] | None = None) -> list[float]:
    """Among these texts, with no credit for being short. `weights` scale the terms."""
    having = Counter(term for own in counts for term in own)
    worth = {
        term: math.log((len(counts) + 1) / (number + 0.5)) * (weights[term] if weights else 1)
        for term, number in having.items()
    }
    return [
        sum(worth[term] * n * (_SATURATION + 1) / (n + _SATURATION) for term, n in own.items())
        for own in counts
    ]
