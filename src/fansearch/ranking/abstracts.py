"""Orders the papers that a loose query found, by their titles and abstracts."""

from collections.abc import Callable, Sequence
from math import log, sqrt
from typing import NamedTuple

from fansearch.ranking.words import STOP_WORDS, Term, fold, terms_of

SATURATION = 2.5  # BM25's k1
LENGTH_SHARE = 0.75  # BM25's b
TITLE_COUNT = 3  # a term in the title counts as so many in the abstract
TITLE_GAIN = 2  # in the weight of a term that papers have in their titles
NEIGHBOURS = 0.25  # of a term's weight, where it follows the same word as in the query
ENGINE_SHARE = 0.2  # of the best score, for the engine's first row
ENGINE_HALVING = 15  # rows further down, half of that is left
RESEMBLANCE = 3  # of the best score, for a paper worded just like the leading ones
LEADERS = 2
CONTENDERS = 12


class _Paper(NamedTuple):
    """A paper that has been read, and which of the query's terms it has."""

    place: int  # in the engine's order
    text: str  # the title and the abstract, folded
    in_title: list[bool]  # for each term
    counts: list[int]
    tier: int  # 0 with the very title asked for, 1 with all the terms, and 2 without


def best_papers(
    words: str, titles: Sequence[str], abstract: Callable[[int], str], count: int, title: str = ""
) -> list[int]:
    """The places of the best `count` papers. `abstract` gives that of the paper at a place.

    A paper with that very `title` comes first, and then those that have all the words.
    """
    terms = terms_of(words)
    papers = _read(terms, titles, abstract, count, fold(title).split())
    scores = _scores(terms, fold(words), papers)

    def best_first(paper: _Paper) -> tuple[int, float]:
        return paper.tier, -scores[paper.place]

    papers.sort(key=best_first)
    if any(paper.tier == 2 for paper in papers[:count]):
        _reward_resemblance(papers[:CONTENDERS], scores)
        papers.sort(key=best_first)
    return [paper.place for paper in papers[:count]]


def _read(
    terms: list[Term],
    titles: Sequence[str],
    abstract: Callable[[int], str],
    count: int,
    wanted: list[str],
) -> list[_Paper]:
    """Those with the best titles first, and no further than is needed to find `count` in full."""
    starts = list(map(_start, terms))
    folded = list(map(fold, titles))
    in_titles = [[start in title for start in starts] for title in folded]
    is_wanted = [bool(wanted) and title.split() == wanted for title in folded]
    papers = []
    for place in sorted(range(len(titles)), key=lambda at: (-is_wanted[at], -sum(in_titles[at]))):
        text = folded[place] + fold(abstract(place))
        counts = list(map(text.count, starts))
        tier = 0 if is_wanted[place] else 2 if 0 in counts else 1
        papers.append(_Paper(place, text, in_titles[place], counts, tier))
        if tier < 2 and not (count := count - 1):
            break
    return papers


def _start(term: Term) -> str:
    """What to count, which is far quicker than to stem. CD4 is not CD40."""
    return f" {term.stem} " if term.stem and term.stem[-1].isdigit() else term.start


def _scores(terms: list[Term], asked: str, papers: list[_Paper]) -> dict[int, float]:
    """BM25, scaled so that the best is 1, and a little for the engine's own order."""
    weights = list(
        map(
            _weight,
            zip(*[paper.counts for paper in papers], strict=True),
            zip(*[paper.in_title for paper in papers], strict=True),
        )
    )
    pairs = [f" {asked.partition(term.start)[0].rpartition(' ')[2]}{term.start}" for term in terms]
    usual_length = sum(len(paper.text) for paper in papers) / (len(papers) or 1)
    scores = {}
    for place, text, in_title, counts, _ in papers:
        damping = SATURATION * (1 - LENGTH_SHARE + LENGTH_SHARE * len(text) / usual_length)
        score = 0.0
        for at, count in enumerate(counts):
            if count:
                count += (TITLE_COUNT - 1) * in_title[at]
                follows = at and counts[at - 1] and pairs[at] in text
                score += weights[at] * (count / (count + damping) + NEIGHBOURS * follows)
        scores[place] = score
    best = max(scores.values(), default=0) or 1
    return {
        place: score / best + ENGINE_SHARE / (1 + place / ENGINE_HALVING)
        for place, score in scores.items()
    }


def _weight(counts: Sequence[int], in_title: Sequence[bool]) -> float:
    """Rarity among these few papers says little. A telling word also recurs, and is in titles."""
    holders = len(counts) - counts.count(0)
    rarity = 1 + log((len(counts) + 1) / (holders + 0.5))
    recurrence = sqrt((sum(counts) + 1.5) / (holders + 1))
    return rarity * recurrence * (1 + TITLE_GAIN * (sum(in_title) + 0.25) / (holders + 1))


def _reward_resemblance(papers: list[_Paper], scores: dict[int, float]) -> None:
    """Where a paper lacks a word of the query, the leaders' other words show if it is on topic."""
    words = {paper.place: set(paper.text.split()) - STOP_WORDS for paper in papers}
    leaders = [(words[paper.place], scores[paper.place]) for paper in papers[:LEADERS]]
    for place, own in words.items():
        likeness = [
            score * len(own & theirs) / sqrt(len(own) * len(theirs) or 1)
            for theirs, score in leaders
            if theirs is not own
        ]
        scores[place] += RESEMBLANCE * sum(likeness) / max(len(likeness), 1)
