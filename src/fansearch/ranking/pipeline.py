"""Screen, merge, score, and build the best rows."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from fansearch.hit import Row
from fansearch.query.filters import date_fit, screen
from fansearch.query.model import Query
from fansearch.ranking.formula import FORMULA, Formula
from fansearch.ranking.listing import Listing, Ranking
from fansearch.ranking.matches import Matches, match
from fansearch.ranking.merge import merge
from fansearch.ranking.rows import build_row, page_texts
from fansearch.ranking.score import Scored, Votes, reward_resemblance, score
from fansearch.ranking.tiers import split_by_standing
from fansearch.ranking.trust import Trust, weigh
from fansearch.ranking.words import terms_of
from fansearch.ranking.work import Work

DIGITS = 5
PLAINLY_OFF_TOPIC = 6  # so many rows that look unrelated are not there by a choice of words

_by_score = attrgetter("score")


def rank_listings(
    query: Query, listings: Sequence[Listing], *, explain: bool = False, formula: Formula = FORMULA
) -> Ranking:
    """The best rows of the providers' lists, each work once."""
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
    scored = score(query, works, matches, trust, votes, formula)
    strays: list[Scored] = []
    if trust.off_topic and trust.has_good_list:  # else junk is all there is, and may be misjudged
        scored, strays = _split_by_topic(scored, matches, trust)
    tiers = [*split_by_standing(query, scored), *split_by_standing(query, strays)]
    if query.recency or query.after or query.before:
        vouching = {it.provider for it in listings if it.applied_dates}
        tiers = [part for tier in tiers for part in _split_by_date(query, tier, vouching, dropped)]

    best: list[Scored] = []
    for tier in tiers:
        if tier and len(best) < query.max_results:
            tier.sort(key=_by_score, reverse=True)
            reward_resemblance(tier, matches, formula)
            tier.sort(key=_by_score, reverse=True)
            best += _put_below(best, tier[: query.max_results - len(best)])
    rows = [_row(entry, votes, explain) for entry in best]
    return Ranking(
        rows,
        frozenset(listings[place].provider for place in trust.off_topic),
        dropped,
        {row["id"]: page_texts(entry.work) for row, entry in zip(rows, best, strict=True)},
    )


def _split_by_topic(
    scored: list[Scored], matches: Matches, trust: Trust
) -> tuple[list[Scored], list[Scored]]:
    """Those on topic, and those that may be. A short list may be synonyms; a page is not."""
    on_topic, strays = [], []
    for entry, count in zip(scored, matches.anywhere, strict=True):
        if 2 * count > matches.found or any(c.place not in trust.off_topic for c in entry.work):
            on_topic.append(entry)
        elif any(len(copy.listing.hits) < PLAINLY_OFF_TOPIC for copy in entry.work):
            strays.append(entry)
    return on_topic, strays


def _split_by_date(
    query: Query, scored: list[Scored], vouching: set[str], dropped: dict[str, int]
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
        elif any(copy.listing.provider in vouching for copy in entry.work):
            inside.append(entry)
        else:
            entry.undated = True
            undated.append(entry)
    return inside, undated


def _put_below(above: list[Scored], tier: list[Scored]) -> list[Scored]:
    if above and tier[0].score:
        factor = min(1.0, above[-1].score / tier[0].score / 2)
        for entry in tier:
            entry.bonuses[entry.demoted or ("undated" if entry.undated else "off_topic")] = factor
            entry.score *= factor
    return tier


def _row(entry: Scored, votes: Votes, explain: bool) -> Row:
    row = build_row(entry.work, round(entry.score, DIGITS), entry.published)
    if entry.undated:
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
    for copy in work:
        place, rank, listing = copy.place, copy.rank, copy.listing
        if listing.provider not in ballots:
            ballots[listing.provider] = {
                "rank": rank,
                "weight": listing.weight,
                "fit": round(votes.fit[place], DIGITS),
                "vote": round(votes.of(place, rank), DIGITS),
            }
    return ballots
