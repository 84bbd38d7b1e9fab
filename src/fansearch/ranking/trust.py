"""How far each provider is believed for this one query."""

from collections.abc import Sequence
from dataclasses import dataclass

from fansearch.query.model import Query
from fansearch.ranking.formula import Formula
from fansearch.ranking.listing import Listing
from fansearch.ranking.matches import Matches
from fansearch.ranking.topic import MIN_ROWS, is_off_topic
from fansearch.ranking.work import Work

SUSPECT_FIT = 0.4  # a list with so few terms, against the best list's, is looked at closely
SUSPECT_TERMS = 0.25  # and so is one with so few terms a row, whatever the others have
SUSPECT_SHARE = 0.1  # or with so few of a long query's terms, which chance alone would give
EVERYDAY_ROWS = 5  # so many web pages with no paper among them make an everyday query


@dataclass(slots=True)
class Trust:
    """The lists run parallel to the listings."""

    fit: list[float]  # multiplies each vote of the provider
    worded: list[float]  # the share of its rows that have a term of the query
    off_topic: frozenset[int]
    has_good_list: bool
    needless: list[int]  # the paper indexes, on an everyday query


def weigh(
    query: Query,
    listings: Sequence[Listing],
    works: Sequence[Work],
    matches: Matches,
    formula: Formula,
) -> Trust:
    """Judges each list by how many of the query's terms its rows have."""
    terms, rows, worded = ([0.0] * len(listings) for _ in range(3))
    for work, page, count in zip(works, matches.pages, matches.anywhere, strict=True):
        if page and not page.text.isspace():
            for copy in work:  # the top of a list says the most about it
                terms[copy.place] += count / copy.rank
                rows[copy.place] += 1 / copy.rank
                if count:
                    worded[copy.place] += 1 / len(copy.listing.hits)
    means = {place: terms[place] / size for place, size in enumerate(rows) if size}
    best = max(means.values(), default=0)
    fit = [1.0] * len(listings)
    for place in means if best else ():
        doubt = formula.fit_prior  # a short list proves little
        fit[place] = ((terms[place] / best + doubt) / (rows[place] + doubt)) ** formula.fit_power

    bar = max(SUSPECT_FIT * best, SUSPECT_TERMS, min(1, SUSPECT_SHARE * len(matches.terms)))
    good = {place for place, mean in means.items() if mean >= bar}
    named = [work for work in works if is_named(query, work)] if query.identifiers else []
    registries = {copy.place for work in named for copy in work}
    suspects = [
        place
        for place, listing in enumerate(listings)
        if place not in good | registries and len(listing.hits) >= MIN_ROWS and matches.terms
    ]
    off_topic = frozenset(
        place
        for place in suspects
        if is_off_topic(query, matches.terms, listings[place], works, good, bar)
    )
    if good and (ceiling := listings[min(good)].weight):
        for place in suspects:  # no weight lifts a list without the query's words over one with
            if place in means and worded[place] < 0.5 and listings[place].weight > ceiling:
                fit[place] *= (ceiling / listings[place].weight) ** formula.weight_power
    needless = _needless_papers(query, listings, works, good)
    for place in needless:
        fit[place] *= formula.everyday_papers
    return Trust(fit, worded, off_topic, bool(good), needless)


def is_named(query: Query, work: Work) -> bool:
    """Whether this is a paper whose identifier the query gives."""
    return any(
        paper.value in (copy.traits.doi, copy.traits.arxiv, copy.hit.pmid, copy.hit.pmcid)
        for paper in query.identifiers
        for copy in work
    )


def _needless_papers(
    query: Query, listings: Sequence[Listing], works: Sequence[Work], good: set[int]
) -> list[int]:
    """The paper indexes, where the web's own answer shows that no paper was wanted."""
    web = [listings[place] for place in good if listings[place].kind == "web"]
    if query.vertical == "scholar" or sum(len(listing.hits) for listing in web) < EVERYDAY_ROWS:
        return []
    for work in works:
        if work[0].listing.kind == "web":
            for copy in work:
                if copy.listing.kind == "papers" or copy.traits.doi or copy.traits.arxiv:
                    return []
    heaviest = max(listing.weight for listing in web)
    return [
        place
        for place, listing in enumerate(listings)
        if listing.kind == "papers" and listing.weight < heaviest
    ]
