"""Puts a pool's leading passages in the order that a model and our own scores agree on."""

from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from fansearch.reading.passages.matching import is_english
from fansearch.reading.passages.scoring import Pool, Scored

Score = Callable[[str, str], float]
"""The log-odds that a text, the second argument, answers a query."""

_WEIGHT = 0.6  # of the model's log-odds, beside a passage's own score
_FEWEST, _MOST = 32, 64  # passages that the model reads
_TOKENS_A_PASSAGE = 64  # of the budget: it reads about twice as many as will be shown


def reranked(pool: Pool, score: Score, max_tokens: int, end: float) -> Pool:
    """The model reads English passages, best first, until `end` on the monotonic clock.

    Those that it read swap places among themselves, and the others stay where they are.
    """
    if not is_english(pool.query):
        return pool
    wanted = min(max(max_tokens // _TOKENS_A_PASSAGE, _FEWEST), _MOST)
    places = [at for at, one in enumerate(pool.best_first) if one.source in pool.relevant]
    scores: dict[int, float] = {}
    longest = 0.0
    for at in places[:wanted]:
        started = monotonic()
        if started + longest >= end:
            break
        passage = pool.best_first[at]
        if is_english(text := _with_heading(pool, passage)):
            scores[at] = passage.score + _WEIGHT * score(pool.query, text)
        longest = max(longest, monotonic() - started)
    best_first = pool.best_first.copy()
    for place, at in zip(scores, sorted(scores, key=lambda at: -scores[at]), strict=True):
        best_first[place] = pool.best_first[at]
    return replace(pool, best_first=best_first)


def _with_heading(pool: Pool, passage: Scored) -> str:
    span = passage.span
    above = "".join(f"{one.text}: " for one in span.headings if one.offset < span.start)
    return above + span.opening + pool.texts[passage.source][span.start : span.end]
