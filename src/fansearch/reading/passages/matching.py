"""How well texts match a query's words."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from fansearch.ranking.words import FOREIGN_WORDS, STOP_WORDS, Term, fold, positions, terms_of

Counts = dict[Term, int]

_SATURATION = 1.2  # BM25's k1
_STEM_LETTERS = 5


def term_counts(query: str, texts: Sequence[str]) -> list[Counts]:
    """How often each text has each term of the query, for the terms that it has."""
    folded = [fold(text) for text in texts]
    counts: list[Counts] = [{} for _ in texts]
    for term in term_words(query):
        for text, own, at in zip(folded, counts, positions(term, folded), strict=True):
            if at >= 0:
                own[term] = text.count(term.start)
    return counts


def term_words(query: str) -> dict[Term, str]:
    """Each term of the query, with the word that it stands for."""
    words = {term: word for word in fold(query).split() for term in terms_of(word)}
    terms = {term: words.get(term, term.start.replace(" ", "")) for term in terms_of(query)}
    if is_english(query):
        return terms
    return {_cut_short(term, word): word for term, word in terms.items()}


def is_english(text: str) -> bool:
    """Whether its commonest words are English or, where it has none, its letters are."""
    words = fold(text).split()
    english = sum(word in STOP_WORDS for word in words if len(word) > 1)
    foreign = sum(word in FOREIGN_WORDS or not word.isascii() for word in words)
    if english or foreign:
        return english > foreign
    return all(letter.isascii() for letter in text if letter.isalpha())


def _cut_short(term: Term, word: str) -> Term:
    """Without a stemmer for the language, a long word's first letters stand for all its forms."""
    return (
        Term(f" {word[:_STEM_LETTERS]}", None)
        if len(word) > _STEM_LETTERS and word.isalpha()
        else term
    )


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
