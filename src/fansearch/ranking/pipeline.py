"""Screen, merge, score, and build the best rows."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from fansearch.query.filters import date_fit, screen
from fansearch.query.model import Query
from fansearch.ranking.formula import FORMULA, Formula
from fansearch.ranking.listing import Listing, Ranking, Row
from fansearch.ranking.matches import match
from fansearch.ranking.merge import merge
from fansearch.ranking.rows import build_row
from fansearch.ranking.score import Scored, Votes, reward_resemblance, score
from fansearch.ranking.trust import weigh
from fansearch.ranking.words import terms_of
from fansearch.ranking.work import Work

DIGITS = 5

_by_score = attrgetter("score")


def rank_listings(
    query: Query, listings: Sequence[Listing], *, explain: bool = False, formula: Formula = FORMULA
) -> Ranking:
    # Every later step follows this order, so none depends on who answered first.
    listings = sorted(listings, key=lambda listing: (-listing.weight, listing.provider))
    dropped = {}
    for place, listing in enumerate(listings):
        hits = screen(query, listing.hits)
        dropped[listing.provider] = len(listing.hits) - len(hits)
        if hits is not listing.hits:
            listings[place] = replace(listing, hits=hits)

    works = merge(listings)
    matches = match(terms_of(query.text), works)
    trust = weigh(query, listings, works, matches, formula)
    votes = Votes(listings, trust.fit, matches, formula)
    scored = score(query, works, matches, votes, formula)
    if trust.off_topic and trust.has_good_list:  # else junk is all there is, and may be misjudged
        scored = [
            entry
            for entry, count in zip(scored, matches.anywhere, strict=True)
            if 2 * count > matches.found
            or any(copy.place not in trust.off_topic for copy in entry.work)
        ]
    undated: list[Scored] = []
    if query.recency or query.after or query.before:
        scored, undated = _split_by_date(query, scored, dropped)

    for entries in (scored, undated):
        if entries:
            entries.sort(key=_by_score, reverse=True)
            reward_resemblance(entries, matches, formula)
            entries.sort(key=_by_score, reverse=True)
    best = scored[: query.max_results]
    best += _put_below(best, undated[: query.max_results - len(best)])
    return Ranking(
        [_row(entry, votes, explain) for entry in best],
        frozenset(listings[place].provider for place in trust.off_topic),
        dropped,
    )


def _split_by_date(
    query: Query, scored: list[Scored], dropped: dict[str, int]
) -> tuple[list[Scored], list[Scored]]:
    """Those that meet the date bound, and those that may. The rest are counted as dropped."""
    inside, undated = [], []
    for entry in scored:
        dates = filter(None, [copy.hit.published for copy in reversed(entry.work)])
        fits = {date_fit(query, published): published for published in dates}
        if "inside" in fits:
            entry.published = fits["inside"]
            inside.append(entry)
        elif "outside" in fits:
            for copy in entry.work:
                dropped[copy.listing.provider] += 1
        elif any(copy.listing.applied_dates for copy in entry.work):
            inside.append(entry)
        else:
            undated.append(entry)
    return inside, undated


def _put_below(dated: list[Scored], undated: list[Scored]) -> list[Scored]:
    factor = 1.0
    if dated and undated and undated[0].score:
        factor = min(1.0, dated[-1].score / undated[0].score / 2)
    for entry in undated:
        entry.bonuses["undated"] = factor
        entry.score *= factor
    return undated


def _row(entry: Scored, votes: Votes, explain: bool) -> Row:
    row = build_row(entry.work, round(entry.score, DIGITS), entry.published)
    if "undated" in entry.bonuses:
        row["undated"] = True
    if explain:
        parts = {"votes": votes.total(entry.work), "overlap": entry.overlap, **entry.bonuses}
        row["explain"] = {
            "parts": {name: round(part, DIGITS) for name, part in parts.items()},
            "providers": _ballots(entry.work, votes),
        }
    return row


def _ballots(work: Work, votes: Votes) -> dict[str, dict[str, float]]:
    ballots: dict[str, dict[str, float]] = {}
    for place, rank, listing, _, _ in work:
        if listing.provider not in ballots:
            ballots[listing.provider] = {
                "rank": rank,
                "weight": listing.weight,
                "fit": round(votes.fit[place], DIGITS),
                "vote": round(votes.of(place, rank), DIGITS),
            }
    return ballots
