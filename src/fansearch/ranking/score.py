"""How good a work is for a query."""

from collections.abc import Sequence
from math import log

from fansearch.query.model import Query
from fansearch.ranking.words import positions, terms_of
from fansearch.ranking.work import Work


def scores(query: Query, works: Sequence[Work]) -> list[float]:
    texts = ["".join({copy.traits.text for copy in work}) for work in works]
    overlap, total = [0.0] * len(works), 1e-9
    for term in terms_of(query.text):
        found = [index for index, at in enumerate(positions(term, texts)) if at >= 0]
        if found:
            rarity = log(1 + (len(works) - len(found) + 0.5) / (len(found) + 0.5))
            total += rarity
            for index in found:
                overlap[index] += rarity
    return [
        (1 + 4 * share / total) * sum(copy.listing.weight**4 / (3 + copy.rank) for copy in work)
        for share, work in zip(overlap, works, strict=True)
    ]
