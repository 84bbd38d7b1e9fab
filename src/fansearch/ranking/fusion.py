"""One list from the ranked lists of several phrasings of a question."""

from collections.abc import Sequence
from itertools import pairwise
from math import inf

from fansearch.hit import Hit, Row
from fansearch.query.filters import screen
from fansearch.query.model import Query
from fansearch.ranking.listing import Listing
from fansearch.ranking.merge import merge
from fansearch.ranking.pipeline import DIGITS
from fansearch.ranking.tiers import asks_for_title
from fansearch.standing import MARKS, UNSOUND

_DETAILS = ("published", "pdf_url", "doi", "authors", "citations", "venue", "pmid", "pmcid")
_FACTS = (*_DETAILS, "open_copies", *MARKS)


def fuse(query: Query, lists: Sequence[Sequence[Row]]) -> list[Row]:
    """Each work once, scored by the sum of its scores times the number of lists that have it.

    That is CombMNZ. The first list is the main query's, whose filters every row must meet.
    """
    best = max((row["score"] for row in lists[0]), default=inf)
    lists = [_no_higher_than(best, rows) for rows in lists]
    hits = [[_hit(row) for row in rows] for rows in lists]
    row_of = {
        id(hit): row
        for some, rows in zip(hits, lists, strict=True)
        for hit, row in zip(some, rows, strict=True)
    }
    listings = [
        Listing("", 1, "web", [hit for hit in some if screen(query, [hit])]) for some in hits
    ]
    fused = [
        _fused([row_of[id(copy.hit)] for copy in work], len({copy.place for copy in work}))
        for work in merge(listings)
    ]
    named = {row["id"] for row in lists[0][: len(query.identifiers)]}
    fused.sort(key=lambda row: ("undated" in row, -row["score"]))
    fused.sort(key=lambda row: _tier(query, row, named))
    del fused[query.max_results :]
    for above, row in pairwise(fused):
        row["score"] = min(row["score"], above["score"])
    return fused


def _tier(query: Query, row: Row, named: set[str]) -> int:
    """Papers that were asked for by identifier come first, and retracted ones last."""
    if row["id"] in named:
        return 0
    return 1 if UNSOUND.isdisjoint(row) or asks_for_title(query, row["title"]) else 2


def _no_higher_than(best: float, rows: Sequence[Row]) -> Sequence[Row]:
    """A short phrasing is easily matched in full, which must not lift it over the main query."""
    if not rows or rows[0]["score"] <= best:
        return rows
    return [_scaled(row, best / rows[0]["score"]) for row in rows]


def _scaled(row: Row, factor: float) -> Row:
    scaled = row | {"score": round(row["score"] * factor, DIGITS)}
    if explain := row.get("explain"):
        part = round(explain["parts"].get("phrasings", 1) * factor, DIGITS)
        scaled["explain"] = explain | {"parts": explain["parts"] | {"phrasings": part}}
    return scaled


def _hit(row: Row) -> Hit:
    return Hit(
        row["url"],
        row["title"],
        published=row.get("published"),
        pdf_url=row.get("pdf_url"),
        doi=row.get("doi"),
        authors=tuple(row.get("authors", ())),
        unresolved="unresolved" in row,
        standing=next((flag for flag in MARKS if flag in row), None),
        pmid=row.get("pmid"),
        pmcid=row.get("pmcid"),
    )


def _fused(copies: list[Row], agreement: int) -> Row:
    """The first copy that has the page's own words, with what only the others know."""
    row = dict(min(copies, key=lambda copy: ("undated" in copy, "snippet_generated" in copy)))
    for copy in copies:
        row |= {fact: copy[fact] for fact in _FACTS if fact in copy and fact not in row}
    row["sources"] = list(dict.fromkeys(name for it in (row, *copies) for name in it["sources"]))
    total = agreement * sum(copy["score"] for copy in copies)
    return _scaled(row, total / row["score"]) if row["score"] else row
