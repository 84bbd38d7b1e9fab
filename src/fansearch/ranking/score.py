"""A work's score: its providers' votes, times what speaks for the work itself."""

from collections.abc import Sequence
from math import log10, sqrt

from msgspec import Struct

from fansearch.query.dates import span
from fansearch.query.model import Query
from fansearch.ranking.formula import Formula
from fansearch.ranking.listing import Listing
from fansearch.ranking.matches import Matches
from fansearch.ranking.trust import Trust, is_named
from fansearch.ranking.words import STOP_WORDS, stem
from fansearch.ranking.work import Traits, Work

LEADERS = 5  # the rows whose titles show what a good answer looks like
CONTENDERS = 20  # the rows that are compared with them
VOUCHED_RANK = 2
MOST_TERMS = 0.75


class Scored(Struct):
    """A work with its score and the parts of it."""

    score: float  # the votes, times the overlap, times each bonus
    work: Work
    page: Traits | None
    overlap: float
    bonuses: dict[str, float]
    published: str | None = None
    undated: bool = False
    demoted: str = ""  # why it goes below the others, as `explain` names it


class Votes:
    """What each provider's listing of a work is worth."""

    def __init__(
        self, listings: Sequence[Listing], fit: list[float], matches: Matches, formula: Formula
    ) -> None:
        self.fit = fit
        self.first: list[float] = [
            listing.weight**formula.weight_power * share
            for listing, share in zip(listings, fit, strict=True)
        ]
        # A long query has few right answers, which engines put first; a short one has many.
        self.halving_rank = formula.halving_rank / max(matches.found, 1)

    def of(self, place: int, rank: int) -> float:
        """The vote of the provider at `place` for its hit of this rank."""
        return self.first[place] * (self.halving_rank + 1) / (self.halving_rank + rank)

    def total(self, work: Work) -> float:
        """The sum of the providers' votes for a work."""
        total, last = 0.0, -1
        for copy in work:
            if copy.place != last:  # a provider votes once, with its best rank
                last = copy.place
                total += self.of(last, copy.rank)
        return total


def score(
    query: Query,
    works: Sequence[Work],
    matches: Matches,
    trust: Trust,
    votes: Votes,
    formula: Formula,
) -> list[Scored]:
    """Each work with its score, in the order given."""
    scored = []
    shares = _overlaps(works, matches, trust, formula)
    loose = _loose_papers(works, matches, trust)
    for work, page, share, is_loose in zip(works, matches.pages, shares, loose, strict=True):
        overlap = 1 + formula.overlap * share
        total = votes.total(work) * overlap
        bonuses = _bonuses(query, work, formula)
        if is_loose:
            bonuses["loose"] = formula.loose_papers
        for bonus in bonuses.values():
            total *= bonus
        scored.append(Scored(total, work, page, overlap, bonuses))
    if query.identifiers:
        _lift_named(query, scored, formula)
    return scored


def reward_resemblance(ranked: list[Scored], matches: Matches, formula: Formula) -> None:
    """Good answers resemble each other, also in words that the query did not think of."""
    asked = {term.stem or term.start.strip() for term in matches.terms}
    contenders = ranked[:CONTENDERS]
    titles = [_title_stems(entry.page) if entry.page else frozenset() for entry in contenders]
    leaders = [
        (entry, title - asked, entry.score, sqrt(len(title)))
        for entry, title in zip(contenders[:LEADERS], titles, strict=False)
        if title and entry.score
    ]
    likeness = []
    for entry, title in zip(contenders, titles, strict=True):
        shared = weight = 0.0
        for leader, words, lead, size in leaders:
            if leader is not entry:
                weight += lead
                if not words.isdisjoint(title):
                    shared += lead * len(words & title) / size
        likeness.append(shared and shared / weight / sqrt(len(title)))
    neutral = sum(likeness) / max(sum(map(bool, titles)), 1)
    for entry, share in zip(contenders, likeness, strict=True):
        gain = formula.resemblance * (share if entry.page else neutral)
        if gain := min(gain, formula.most_resemblance):
            entry.bonuses["resemblance"] = 1 + gain
            entry.score *= 1 + gain


def _loose_papers(works: Sequence[Work], matches: Matches, trust: Trust) -> list[bool]:
    """Paper indexes are asked loosely, and their near misses must not crowd out real matches."""
    needed = dict.fromkeys(trust.needless, MOST_TERMS * len(matches.terms))
    for work, count in zip(works, matches.anywhere, strict=True):
        if count == matches.found and work[0].listing.kind == "papers":
            needed[work[0].place] = max(count, needed.get(work[0].place, 0))
    return [
        count < needed.get(work[0].place, 0)
        for work, count in zip(works, matches.anywhere, strict=True)
    ]


def _lift_named(query: Query, scored: list[Scored], formula: Formula) -> None:
    """The papers that were asked for by identifier go above what any other row can reach."""
    top = 2 * (1 + formula.most_resemblance) * max((entry.score for entry in scored), default=0)
    for entry in scored:
        if entry.score and is_named(query, entry.work):
            entry.bonuses["named"] = top / entry.score
            entry.score = top


def _overlaps(
    works: Sequence[Work], matches: Matches, trust: Trust, formula: Formula
) -> list[float]:
    found, title = max(matches.found, 1), formula.title_share
    shares = [
        ((1 - title) * anywhere + title * in_title) / found
        for anywhere, in_title in zip(matches.anywhere, matches.in_title, strict=True)
    ]
    known = [share for share, page in zip(shares, matches.pages, strict=True) if page and share]
    neutral = sum(known) / len(known) if known else 0.0
    for index, (work, page) in enumerate(zip(works, matches.pages, strict=True)):
        if not page:
            shares[index] = max(shares[index], neutral)
        elif not shares[index]:  # engines know synonyms and translations, and we do not
            shares[index] = formula.benefit_of_doubt * neutral * _vouched(work, trust)
    return shares


def _vouched(work: Work, trust: Trust) -> float:
    """In full where two providers agree. One is believed as far as its other rows are on topic."""
    first = work[0]
    if first.place != work[-1].place:
        return 1
    return trust.worded[first.place] if first.rank <= VOUCHED_RANK else 0


def _bonuses(query: Query, work: Work, formula: Formula) -> dict[str, float]:
    bonuses: dict[str, float] = {}
    for copy in work:
        hit = copy.hit
        if copy.traits.pdf_key or copy.traits.arxiv:
            bonuses["pdf"] = 1 + formula.pdf
        if hit.citations and hit.citations > 0:
            gain = formula.citations * log10(1 + hit.citations)
            bonuses["citations"] = max(bonuses.get("citations", 1), 1 + gain)
        if query.vertical == "news" and hit.published and "freshness" not in bonuses:
            try:
                age = (query.now.date() - span(hit.published)[0]).days
            except ValueError:  # a plugin's date that is not ISO
                continue
            if age >= -1:  # a later date is a mistake
                gain = formula.freshness * 0.5 ** (max(age, 0) / formula.freshness_days)
                bonuses["freshness"] = 1 + gain
    return bonuses


def _title_stems(page: Traits) -> frozenset[str]:
    return frozenset(map(stem, set(page.title.split()) - STOP_WORDS))
