"""Whether a query is after papers, judged by its words and by what the web answered."""

import re
from collections.abc import Sequence
from math import ceil

from fansearch.hit import Hit
from fansearch.query.filters import screen
from fansearch.query.model import Query
from fansearch.ranking.words import fold, positions, terms_of

LEAST_GOOD_ROWS = 5
_FULL_ENOUGH = 0.7  # of `max_results`: a page of ten often has eight or nine
_TERMS_OF_A_GOOD_ROW = 3  # or half of a shorter query's

_ABOUT_PAPERS = re.compile(
    r" (?:papers?|preprints?|arxiv|pubmed|journals?|publications?|literature|stud(?:y|ies)|research"
    r"|peer reviewed|et al|meta analys[ie]s|systematic review|clinical trials?|theorem|doi) "
)
_LINK_TO_A_PAPER = re.compile(
    r"[/=]10\.\d{4,9}(?:/|%2F)|\.(?:edu|ac\.\w\w)/.*\.pdf$|[/.](?:arxiv|(?:bio|med|chem)rxiv|ncbi|pubmed"
    r"|europepmc|sciencedirect|springer|nature|ieee|acm|wiley|jstor|mdpi|plos|oup|aps|iop|acs|ssrn"
    r"|bmj|nejm|thelancet|jamanetwork|cell|pnas|nber|semanticscholar|researchgate|openreview"
    r"|aclanthology|neurips|nips|mlr|thecvf|adsabs|ntrs)\.(?:[a-z]+\.)*[a-z]+/",
    re.IGNORECASE,
)


def asks_for_papers(query: Query) -> bool:
    """Whether the query says so outright."""
    names_papers = bool(query.identifiers) or query.is_relational
    return query.vertical == "scholar" or names_papers or query.fielded


def is_everyday(query: Query, web_hits: Sequence[Hit]) -> bool:
    """Whether the web gave enough good rows, and nothing points to papers."""
    if (
        asks_for_papers(query)
        or query.filters & {"site", "filetype"}  # a paper index is asked only if it fits them
        or _ABOUT_PAPERS.search(fold(query.text))
        or any(hit.doi or _LINK_TO_A_PAPER.search(hit.url[:500]) for hit in web_hits)
    ):
        return False
    rows = {hit.url: hit for hit in screen(query, web_hits)}.values()
    texts = [fold(f"{hit.title} {hit.snippet}") for hit in rows]
    terms = terms_of(query.text)
    least = min(ceil(len(terms) / 2), _TERMS_OF_A_GOOD_ROW)
    places = zip(*(positions(term, texts) for term in terms), strict=True)
    good = sum(len(found) - found.count(-1) >= least for found in places)
    return good >= LEAST_GOOD_ROWS and len(rows) >= _FULL_ENOUGH * query.max_results
