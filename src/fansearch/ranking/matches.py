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
    texts, title_ends = [], []
    for work in works:
        own = work if len(work) == 1 else [c for c in work if not c.hit.generated] or work
        lead = own[0].traits
        pages.append(None if own[0].hit.generated else lead)
        texts.append(lead.text if len(own) == 1 else "".join({c.traits.text: 0 for c in own}))
        title_ends.append(len(lead.title) - 1)
    anywhere, in_title, found = [0] * len(works), [0] * len(works), 0
    for term in terms:
        places = positions(term, texts)
        found += places.count(-1) < len(places)
        for index, at in enumerate(places):
            if at >= 0:
                anywhere[index] += 1
                if at < title_ends[index]:
                    in_title[index] += 1
    return Matches(terms, found, pages, anywhere, in_title)
