"""Screen, merge, score, and build the best rows."""

from collections.abc import Sequence
from dataclasses import replace

from fansearch.query.filters import screen
from fansearch.query.model import Query
from fansearch.ranking.listing import Listing, Ranking
from fansearch.ranking.merge import merge
from fansearch.ranking.rows import build_row
from fansearch.ranking.score import scores


def rank_listings(query: Query, listings: Sequence[Listing], *, explain: bool = False) -> Ranking:
    listings = sorted(listings, key=lambda listing: (-listing.weight, listing.provider))
    screened = [replace(listing, hits=screen(query, listing.hits)) for listing in listings]
    dropped = {
        a.provider: len(a.hits) - len(b.hits) for a, b in zip(listings, screened, strict=True)
    }
    works = merge(screened)
    best = sorted(zip(scores(query, works), works, strict=True), key=lambda pair: -pair[0])
    rows = [
        build_row(work, score, work[0].hit.published) for score, work in best[: query.max_results]
    ]
    return Ranking(rows, frozenset(), dropped)
