"""A work as the row that callers see, with the best of each of its copies."""

from fansearch.hit import Hit, OpenCopy, Row
from fansearch.ranking import identity
from fansearch.ranking.work import Copy, Work, own_title


def build_row(work: Work, score: float, published: str | None) -> Row:
    """A fresh row. Without `published`, it takes the copies' date."""
    hits = [copy.hit for copy in work]
    link = min(work, key=_link_faults) if len({hit.url for hit in hits}) > 1 else work[0]
    # A page's own words beat a model's, and a model's title is only a domain.
    own = [hit for hit in hits if not hit.generated]
    titled = own + hits
    summary = next((hit for hit in titled if hit.snippet), None)
    sources = list({copy.listing.provider: None for copy in work})
    url = identity.without_tracking(link.hit.url)
    row: Row = {
        "title": next(filter(None, map(own_title, titled)), url),
        "snippet": summary.snippet if summary else "",
        "url": url,
        "source": sources[0],
        "sources": sources,
        "score": score,
        "id": identity.key_id(link.traits.key),
    }
    if published := published or _published(hits):
        row["published"] = published
    if pdf_url := _pdf_url(work):
        row["pdf_url"] = identity.without_tracking(pdf_url)
    if doi := _doi(work):
        row["doi"] = doi
    if authors := max([hit.authors for hit in hits], key=len):
        row["authors"] = list(authors)
    if counts := [hit.citations for hit in hits if hit.citations is not None]:
        row["citations"] = max(counts)
    if venues := [hit.venue for hit in hits if hit.venue]:
        row["venue"] = venues[0]
    for hit in hits:
        if hit.standing or hit.pmid or hit.pmcid or hit.copies:
            row |= _rare_facts(hits)
            break
    if summary and summary.generated:
        row["snippet_generated"] = True
    if link.hit.unresolved:
        row["unresolved"] = True
    return row


def page_texts(work: Work) -> list[str]:
    """What each provider sent of the page's own words."""
    return [copy.hit.text or copy.hit.snippet for copy in work if not copy.hit.generated]


def _rare_facts(hits: list[Hit]) -> Row:
    """What any of a paper's copies knows of its standing, its PubMed ids and its open text."""
    facts: Row = {hit.standing: True for hit in hits if hit.standing}
    places: dict[str, OpenCopy] = {}
    for hit in hits:
        facts = {name: it for name, it in (("pmid", hit.pmid), ("pmcid", hit.pmcid)) if it} | facts
        places |= {place.url: place for place in hit.copies if place.url not in places}
    if places:
        facts["open_copies"] = [it._asdict() for it in sorted(places.values(), key=OpenCopy.faults)]
    return facts


def _published(hits: list[Hit]) -> str | None:
    """The first date given, as precisely as any copy has it."""
    dates = [hit.published for hit in hits if hit.published]
    return max((date for date in dates if date.startswith(dates[0])), key=len) if dates else None


def _link_faults(copy: Copy) -> tuple[bool, ...]:
    """Worst first. A PDF has a field of its own, so the link is better spent on the page."""
    url, key = copy.hit.url, copy.traits.key
    return (
        copy.hit.unresolved,
        identity.is_side_edition(url, key),
        identity.is_pdf(key),
        key.startswith("europepmc.org/article/"),  # a record, which takes scripts to show
        not url.startswith("https"),
    )


def _pdf_url(work: Work) -> str | None:
    """arXiv's PDF is always open, while a publisher's may ask for payment."""
    holders = [copy for copy in work if copy.traits.arxiv] or work
    for copy in holders:
        if copy.traits.pdf_key:
            return copy.hit.url if copy.traits.pdf_key == copy.traits.key else copy.hit.pdf_url
    return identity.arxiv_pdf(holders[0].hit.url) if holders[0].traits.arxiv else None


def _doi(work: Work) -> str | None:
    """A journal's DOI before arXiv's own, and one that was stated before one read from a URL."""
    if not any(copy.traits.doi or copy.hit.doi for copy in work):
        return None
    stated = [identity.bare_doi(copy.hit.doi) if copy.hit.doi else None for copy in work]
    linked = [copy.traits.doi for copy in work if _is_whole_doi(copy)]
    return min(
        filter(None, stated + linked), key=lambda doi: doi.startswith("10.48550/"), default=None
    )


def _is_whole_doi(copy: Copy) -> bool:
    """In a publisher's URL, what follows a second slash may be no part of the DOI."""
    return "doi.org/" in copy.traits.key or (copy.traits.doi or "").count("/") == 1
