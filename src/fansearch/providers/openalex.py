"""OpenAlex: an open index of scholarly works."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fansearch.hit import Hit, Version
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Page, Provider, Rate
from fansearch.providers.common.boolean import boolean_query, cut_caveat, wanted
from fansearch.providers.common.citations import (
    by_authors,
    followed,
    none_related,
    rows_to_ask,
    total,
)
from fansearch.providers.common.keywords import no_words, unsent
from fansearch.providers.common.lookups import Offer, not_held, open_copies, unwritable
from fansearch.providers.common.markup import without_markup
from fansearch.providers.common.replies import read_json
from fansearch.providers.common.requests import get
from fansearch.providers.common.rows import as_paper, collect, dig, iso_date, listed, make_hit
from fansearch.query.identifiers import Identifier
from fansearch.query.model import Filter, Query

MAX_ABSTRACT_WORDS = 250
MAX_WORDS = 7  # in two groups, they take five ORs: with more, OpenAlex allows fewer requests

_SELECT = (
    "id,doi,title,publication_date,authorships,cited_by_count,primary_location,best_oa_location,"
    "abstract_inverted_index,is_retracted"
)
_FOLLOW = {"cites": "cites", "references": "cited_by"}
_OWN_ID = re.compile(r"W\d{1,20}$")
_VERSIONS: dict[str, Version] = {
    "publishedVersion": "published",
    "acceptedVersion": "accepted",
    "submittedVersion": "preprint",
}


class OpenAlex(Provider):
    """Looks up every kind of identifier. It needs every word, so a question gets choices of words.

    For `cites:` and `references:`, the first request gets its own id of the paper. An arXiv paper
    that a journal has published is under the journal's DOI, so the second try asks by its page.
    """

    name = "openalex"
    default_url = "https://api.openalex.org"
    weight = 0.9
    kind = "papers"
    verticals = frozenset({"web", "scholar"})
    filters = frozenset(
        {"phrase", "exclude_word", "date", "language", "author", "cites", "references"}
    )
    key_settings = ("openalex_api_key",)
    rate = Rate(10, 1)

    def request(self, query: Query) -> Request:
        papers = _looked_up(query)
        fields = _look_up(query, papers) if papers else _search(query)
        headers = dict(self.headers)
        if self.key and "Authorization" in headers:  # a gateway's login has taken the header
            fields["api_key"] = self.key
        elif self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        return get(f"{self.base_url}/works", fields, headers)

    def parse(self, response: Response, query: Query) -> Page:
        data = read_json(self, response)
        works, papers = data.get("results"), _looked_up(query)
        if papers and query.citation and listed(works):
            found = [_OWN_ID.search(str(dig(work, "id"))) for work in listed(works)]
            if cursor := "|".join(own_id[0] for own_id in found if own_id):
                return Page([], next=replace(query, cursor=cursor))
        hits = collect(by_authors(query, works, _authors), lambda work: _hit(work, query))
        if not papers:
            caveat = "" if hits else none_related(query, hits) or cut_caveat(query, MAX_WORDS)
            return Page(hits, caveat=caveat, total=total(query, dig(data, "meta", "count")))
        if query.citation and papers[0].scheme == "arxiv" and not query.second_try:
            return Page([], next=replace(query, second_try=True))
        return Page(hits, caveat=not_held(papers, hits))

    def cannot_serve(self, query: Query) -> str | None:
        has_words = query.is_relational or query.identifiers or wanted(query, MAX_WORDS)
        why = unwritable(_looked_up(query)) if has_words else no_words(query)
        return super().cannot_serve(query) or why

    def applies(self, query: Query) -> frozenset[Filter]:
        return frozenset() if query.identifiers else super().applies(query) - unsent(query)


def _looked_up(query: Query) -> tuple[Identifier, ...]:
    """The papers whose own records this request asks for."""
    paper = followed(query)
    return (paper,) if paper and not query.cursor else query.identifiers


def _look_up(query: Query, papers: tuple[Identifier, ...]) -> dict[str, object]:
    """One filter takes one kind of identifier."""
    if query.second_try:
        name = "locations.landing_page_url"
        values = [f"{scheme}://arxiv.org/abs/{papers[0].value}" for scheme in ("http", "https")]
    elif values := [paper.doi for paper in papers if paper.doi]:
        name = "doi"
    else:
        name = f"ids.{papers[0].scheme}"
        values = [it.value.removeprefix("PMC") for it in papers if it.scheme == papers[0].scheme]
    return {
        "per_page": rows_to_ask(query),
        "select": "id" if query.citation else f"{_SELECT},ids,locations",
        "filter": f"{name}:{'|'.join(values)}",
    }


def _search(query: Query) -> dict[str, object]:
    words = boolean_query(query, MAX_WORDS)
    filters: dict[str, object] = {
        "from_publication_date": query.first_day,
        "to_publication_date": query.before,
        "language": query.language,
    }
    if query.citation:
        filters[_FOLLOW[query.citation.direction]] = query.cursor
    if query.authors:
        names = " ".join(word for author in query.authors for word in author.without_initials())
        filters["raw_author_name.search"] = names.replace(",", " ").lower()  # capitals are syntax
    return {
        "search": words or None,
        "per_page": rows_to_ask(query),
        "select": _SELECT,
        "filter": ",".join(f"{name}:{v}" for name, v in filters.items() if v) or None,
        "sort": None if words or query.authors else "cited_by_count:desc",
    }


def _hit(work: dict[str, Any], query: Query) -> Hit | None:
    place = work.get("primary_location")
    hit = as_paper(
        make_hit(
            dig(place, "landing_page_url") or work.get("doi") or work.get("id"),
            without_markup(work.get("title") or work.get("display_name")),
            without_markup(_abstract(work.get("abstract_inverted_index"))),
            iso_date(work.get("publication_date"), query.now),
        ),
        authors=_authors(work),
        venue=dig(place, "source", "display_name"),
        doi=work.get("doi"),
        pdf_url=dig(work, "best_oa_location", "pdf_url") or dig(place, "pdf_url"),
        citations=work.get("cited_by_count"),
        pmid=dig(work.get("ids"), "pmid") if "ids" in work else None,
        pmcid=dig(work.get("ids"), "pmcid") if "ids" in work else None,
    )
    if hit and work.get("is_retracted") is True:
        hit.standing = "retracted"
    if hit and query.identifiers:
        hit.copies = open_copies(_offers(work))
    return hit


def _authors(work: Any) -> list[object]:
    return [dig(each, "author", "display_name") for each in listed(dig(work, "authorships"))]


def _offers(work: dict[str, Any]) -> Iterator[Offer]:
    best = work.get("best_oa_location")
    for place in [best, *(it for it in listed(work.get("locations")) if dig(it, "is_oa"))]:
        version = _VERSIONS.get(str(dig(place, "version")))
        yield dig(place, "pdf_url"), version, True
        yield dig(place, "landing_page_url"), version, False


def _abstract(index: object) -> str:
    """It comes as each word's positions."""
    words = {
        position: word
        for word, positions in (index.items() if isinstance(index, dict) else ())
        for position in listed(positions)
        if isinstance(position, int) and position < MAX_ABSTRACT_WORDS
    }
    return " ".join(words[position] for position in sorted(words))
