"""What a paper index says of the identifiers that it was asked to look up."""

from collections.abc import Sequence

from fansearch.hit import Hit
from fansearch.query.identifiers import Identifier

ONLY_LOOKED_UP = "Only the identifier was looked up; search for the other words without it."


def listing(papers: Sequence[Identifier]) -> str:
    """The first few, for a message."""
    more = f" and {len(papers) - 3} more" if len(papers) > 3 else ""
    return ", ".join(map(str, papers[:3])) + more


def not_held(papers: Sequence[Identifier], hits: Sequence[Hit]) -> str:
    """The caveat of an index that holds many DOIs, but not all: Crossref lacks DataCite's."""
    held = {hit.doi.lower() for hit in hits if hit.doi}
    if missing := [paper for paper in papers if paper.doi not in held]:
        return f"It lacks {listing(missing)}, which may still exist; try reading {missing[0].url}"
    return ""
