"""What a paper index says of the identifiers that it was asked to look up."""

from collections.abc import Iterable, Sequence

from fansearch.hit import Hit, OpenCopy, Version
from fansearch.providers.links import destination
from fansearch.query.identifiers import Identifier, listing

Offer = tuple[object, Version | None, bool]
"""A link as a reply has it, the version there, and whether it is a PDF."""

MAX_COPIES = 8
ONLY_LOOKED_UP = "Only the identifier was looked up; search for the other words without it."


def open_copies(offers: Iterable[Offer]) -> tuple[OpenCopy, ...]:
    """The usable ones, each once, best first."""
    copies: dict[str, OpenCopy] = {}
    for link, version, is_pdf in offers:
        if url := destination(link):
            copies.setdefault(url, OpenCopy(url, version, is_pdf))
    return tuple(sorted(copies.values(), key=OpenCopy.faults)[:MAX_COPIES])


def unwritable(papers: Sequence[Identifier]) -> str | None:
    """Why an index that parts its filters with commas cannot be asked for these papers."""
    odd = next((paper for paper in papers if "," in paper.value), None)
    return odd and f"It cannot be asked for a DOI with a comma; try reading {odd.url}"


def not_held(papers: Sequence[Identifier], hits: Sequence[Hit]) -> str:
    """The caveat of an index that holds many papers, but not all: Crossref lacks DataCite's."""
    held = {name for hit in hits for name in (hit.doi and hit.doi.lower(), hit.pmid, hit.pmcid)}
    # Every version of a paper makes the same request, and so shares this caveat in the cache.
    unversioned = (paper._replace(version="") for paper in papers)
    if missing := [paper for paper in unversioned if (paper.doi or paper.value) not in held]:
        return f"It lacks {listing(missing)}, which may still exist; try reading {missing[0].url}"
    return ""
