"""Which rows go below the others whatever their scores: retracted papers, and what is no paper."""

from fansearch.query.model import Query
from fansearch.ranking.score import Scored
from fansearch.ranking.trust import is_named
from fansearch.ranking.words import fold
from fansearch.standing import UNSOUND, split_label

_SHORTEST_TITLE = 4  # words; a shorter one within a query may be only its subject
_TELLING_PART = 6  # so many words in a row, or a quoted title's worth, are taken from the title


def split_by_standing(query: Query, scored: list[Scored]) -> list[list[Scored]]:
    """The sound ones, then figures and the like, then retracted and withdrawn papers."""
    doubtful = [it for it in scored for copy in it.work if copy.hit.standing or copy.hit.minor]
    if not doubtful:
        return [scored]
    for entry in doubtful:
        hits = [copy.hit for copy in entry.work]
        if is_named(query, entry.work):
            continue
        if any(hit.standing in UNSOUND for hit in hits):
            is_wanted = any(asks_for_title(query, hit.title) for hit in hits)
            entry.demoted = "" if is_wanted else "retracted"
        elif all(hit.minor for hit in hits):
            entry.demoted = "minor"
    return [[it for it in scored if it.demoted == why] for why in ("", "minor", "retracted")]


def asks_for_title(query: Query, title: str) -> bool:
    """Whether the query has this title, its part before a colon, or a long stretch of it."""
    title = split_label(title)[1]
    whole, main, asked = map(_spaced, (title, title.partition(":")[0], query.text))
    quoted = [_spaced(term.text) for clause in query.clauses for term in clause if term.phrase]
    return (
        whole == asked
        or any(_length(part) >= _SHORTEST_TITLE and part in asked for part in (whole, main))
        or any(_length(phrase) >= _SHORTEST_TITLE and phrase in whole for phrase in quoted)
        or (_length(asked) >= _TELLING_PART and asked in whole)
    )


def _spaced(text: str) -> str:
    return f" {' '.join(fold(text).split())} "


def _length(spaced: str) -> int:
    return spaced.count(" ") - 1
