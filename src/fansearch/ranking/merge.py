"""Gathers the copies of each work."""

from collections.abc import Sequence

from fansearch.ranking.listing import Listing
from fansearch.ranking.work import Copy, Work, traits_of


def merge(listings: Sequence[Listing]) -> list[Work]:
    pages: dict[str, Work] = {}
    for place, listing in enumerate(listings):
        for rank, hit in enumerate(listing.hits, 1):
            if traits := hit.memo or traits_of(hit):
                pages.setdefault(traits.key, []).append(Copy(place, rank, listing, hit, traits))
    return list(pages.values())
