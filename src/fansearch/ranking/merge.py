"""Gathers the copies of each work: by URL, then by identifier, then by weaker signs."""

import re
from collections import defaultdict
from collections.abc import Sequence

from fansearch.hit import Hit
from fansearch.ranking.identity import amp_original
from fansearch.ranking.listing import Listing
from fansearch.ranking.lookalikes import lookalikes
from fansearch.ranking.words import STOP_WORDS
from fansearch.ranking.work import Copy, Work, traits_of

_ARTICLE = re.compile(r"-[^-]*-|\d{4}")  # a slug or a number, unlike /guitars


def merge(listings: Sequence[Listing]) -> list[Work]:
    """Works in the order of their first copies. Hits without a usable URL are left out."""
    pages: dict[str, Work] = {}
    papers = []
    for place, listing in enumerate(listings):
        for rank, hit in enumerate(listing.hits, 1):
            if traits := traits_of(hit):
                copy = Copy(place, rank, listing, hit, traits)
                pages.setdefault(traits.key, []).append(copy)
                if traits.doi or traits.arxiv or traits.pdf_key or hit.authors or hit.pmid:
                    papers.append(copy)
    groups = _Groups(pages)
    _join_identifiers(groups, papers)
    _join_by_pdf(groups, papers)
    _join_amp_copies(groups)
    for one, other in lookalikes([copy for copy in papers if copy.hit.authors]):
        groups.join(one.traits.key, other.traits.key, unless=("doi", "arxiv", "year"))
    return groups.works()


class _Group:
    """Pages that are taken for one work, with the identifiers that they have."""

    def __init__(self, key: str, page: Work) -> None:
        self.keys = [key]
        self.facts = {
            "doi": {copy.traits.doi for copy in page if copy.traits.doi},
            "arxiv": {copy.traits.arxiv for copy in page if copy.traits.arxiv},
            "year": {copy.hit.published[:4] for copy in page if copy.hit.published},
        }


class _Groups:
    """Pages joined into works. A page that is never joined costs nothing here."""

    def __init__(self, pages: dict[str, Work]) -> None:
        self.pages = pages
        self.group_of: dict[str, _Group] = {}

    def join(self, one: str, other: str, unless: tuple[str, ...] = ()) -> None:
        """Facts are those of whole groups, so that no chain of joins unites two that disagree."""
        if one == other:
            return
        small, large = sorted(map(self._group, (one, other)), key=lambda group: len(group.keys))
        if small is large:
            return
        for fact in unless:
            ours, theirs = small.facts[fact], large.facts[fact]
            if ours and theirs and ours.isdisjoint(theirs):
                return
        large.keys += small.keys
        for fact, values in small.facts.items():
            large.facts[fact] |= values
        self.group_of.update(dict.fromkeys(small.keys, large))

    def works(self) -> list[Work]:
        if not self.group_of:
            return list(self.pages.values())
        return [
            sorted(copy for key in entry.keys for copy in self.pages[key])
            if isinstance(entry, _Group)
            else self.pages[entry]
            for entry in {self.group_of.get(key, key): None for key in self.pages}
        ]

    def _group(self, key: str) -> _Group:
        if key not in self.group_of:
            self.group_of[key] = _Group(key, self.pages[key])
        return self.group_of[key]


def _join_identifiers(groups: _Groups, papers: list[Copy]) -> None:
    first: dict[str, str] = {}
    for copy in papers:
        traits = copy.traits
        if traits.arxiv:
            groups.join(first.setdefault(traits.arxiv, traits.key), traits.key)
    for copy in papers:
        if doi := copy.traits.doi:  # two preprints may have become one article
            groups.join(first.setdefault(doi, copy.traits.key), copy.traits.key, unless=("arxiv",))
    for copy in papers:
        for page in _pubmed_pages(copy.hit) if copy.hit.pmid or copy.hit.pmcid else ():
            if page in groups.pages:
                groups.join(page, copy.traits.key)
    for copy in papers:
        doi = copy.traits.doi if not copy.hit.doi and "doi.org/" not in copy.traits.key else None
        while doi and doi.count("/") > 1:  # a publisher's URL may go on after the DOI
            if (doi := doi.rpartition("/")[0]) in first:
                if not _plainly_differ(groups.pages[first[doi]][0], copy):  # a book, its chapter
                    groups.join(first[doi], copy.traits.key)
                break


def _pubmed_pages(hit: Hit) -> tuple[str, ...]:
    """The keys of the pages by which web engines know the paper."""
    return (
        f"pubmed.ncbi.nlm.nih.gov/{hit.pmid}",
        f"pmc.ncbi.nlm.nih.gov/articles/{hit.pmcid}",
        f"ncbi.nlm.nih.gov/pmc/articles/{hit.pmcid}",
    )


def _join_by_pdf(groups: _Groups, papers: list[Copy]) -> None:
    """A PDF that several titles point to is a book or a volume, and joins none of them."""
    pages_of = defaultdict(list)
    for copy in papers:
        if (pdf := copy.traits.pdf_key) and pdf != copy.traits.key:
            pages_of[pdf].append(copy)
    for pdf, (first, *others) in pages_of.items():
        if not any(_plainly_differ(first, other) for other in others):
            holder = pdf if pdf in groups.pages else first.traits.key
            for copy in (first, *others):
                groups.join(holder, copy.traits.key, unless=("doi", "arxiv"))


def _join_amp_copies(groups: _Groups) -> None:
    copies_of = defaultdict(list)
    for key in groups.pages:
        if "amp" in key and (original := amp_original(key)):
            copies_of[original].append(key)
    for original, keys in copies_of.items():
        lead = original if original in groups.pages else keys[0]
        page = groups.pages[lead][0]
        title = page.traits.title.split()
        is_article = _ARTICLE.search(original.partition("/")[2].rpartition("/")[2])
        for key in keys:
            copy = groups.pages[key][0]
            same_title = title and copy.traits.title.split() == title
            if same_title or (is_article and not _plainly_differ(page, copy)):
                groups.join(lead, key)


def _plainly_differ(one: Copy, other: Copy) -> bool:
    """Whether the titles share at most half their words. Engines cut titles and add to them."""
    words, others = (set(copy.traits.title.split()) - STOP_WORDS for copy in (one, other))
    return bool(words and others) and 2 * len(words & others) <= min(len(words), len(others))
