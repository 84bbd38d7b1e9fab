"""A work: one page or paper, with every copy of it that the providers returned."""

from msgspec import Struct

from fansearch.hit import Hit
from fansearch.ranking import identity
from fansearch.ranking.listing import Listing
from fansearch.ranking.words import fold
from fansearch.standing import split_label

# Past this, more text only gives a long snippet more chances to match.
SNIPPET_READ = 1000


class Traits(Struct):
    """What ranking derives from a hit, whatever the query."""

    key: str
    title: str  # folded
    text: str  # the same, then the folded snippet unless a model wrote it
    doi: str | None
    arxiv: str | None
    pdf_key: str | None
    # Filled in when first needed.
    names: tuple[set[str], set[str]] | None = None  # authors' surnames, and all their names


class Copy(Struct, order=True):
    """Sorts by the provider's place among the providers, heaviest first, and then by rank."""

    place: int
    rank: int
    listing: Listing
    hit: Hit
    traits: Traits


Work = list[Copy]
"""Sorted, so the first copy is the heaviest provider's best."""


def own_title(hit: Hit) -> str:
    """A hit that came without a title has its URL for one, which says nothing of the page."""
    return "" if hit.url.startswith(hit.title) else hit.title


def traits_of(hit: Hit) -> Traits | None:
    """None where the hit has no usable URL."""
    if (key := identity.url_key(hit.url)) is None:
        return None
    title = fold(split_label(hit.title)[1] if hit.standing else own_title(hit))
    snippet = hit.snippet[:SNIPPET_READ].rstrip("…")  # often all that is not ASCII, and so slow
    text = title if hit.generated else title + fold(snippet)
    pdf_key = identity.url_key(hit.pdf_url) if hit.pdf_url else None
    if not pdf_key and identity.is_pdf(key):
        pdf_key = key
    doi = (hit.doi and identity.bare_doi(hit.doi)) or identity.doi_in_key(key)
    arxiv = identity.arxiv_in_key(key) or (pdf_key and identity.arxiv_in_key(pdf_key)) or None
    if doi and (registered := identity.arxiv_in_doi(doi)):
        doi, arxiv = None, arxiv or registered
    return Traits(key, title, text, doi, arxiv, pdf_key)
