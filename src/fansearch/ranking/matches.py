"""Which of the query's terms each work has, and how well each provider's list has them."""

from collections.abc import Sequence
from dataclasses import dataclass

from fansearch.ranking.words import Term, positions
from fansearch.ranking.work import Traits, Work


@dataclass(slots=True)
class Matches:
    """The lists run parallel to the works."""

    terms: list[Term]
    found: int  # terms that at least one work has
    pages: list[Traits | None]  # the first copy in the page's own words, if there is one
    anywhere: list[int]
    in_title: list[int]


def match(terms: list[Term], works: Sequence[Work]) -> Matches:
    """Counts the terms in each work's title and text."""
    pages: list[Traits | None] = []
    texts, titles = [], []
    for work in works:
        own = work if len(work) == 1 else [c for c in work if not c.hit.generated] or work
        lead = own[0].traits
        pages.append(None if own[0].hit.generated else lead)
        texts.append(lead.text if len(own) == 1 else "".join({c.traits.text: 0 for c in own}))
        titles.append(range(len(lead.title) - 1))
    by_term = [positions(term, texts) for term in terms]
    by_work = list(zip(*by_term, strict=True)) or [()] * len(works)
    found = sum(places.count(-1) < len(works) for places in by_term)
    anywhere = [len(terms) - places.count(-1) for places in by_work]
    in_title = [
        sum(map(title.__contains__, places)) for title, places in zip(titles, by_work, strict=True)
    ]
    return Matches(terms, found, pages, anywhere, in_title)
