"""Crossref: the metadata of works that have a DOI."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from fansearch.hit import Hit
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Page, Provider, Rate
from fansearch.providers.common.citations import (
    by_authors,
    followed,
    none_related,
    rows_to_ask,
    total,
)
from fansearch.providers.common.keywords import no_words, subject, without_talk
from fansearch.providers.common.lookups import ONLY_LOOKED_UP, not_held, unwritable
from fansearch.providers.common.replies import read_json
from fansearch.providers.common.requests import get
from fansearch.providers.common.rows import MAX_PAGES, collect, dig, listed
from fansearch.providers.crossref_work import PAPER_TYPES, authors_of, read_work
from fansearch.query.identifiers import ARXIV_DOI, Identifier
from fansearch.query.model import Filter, Query

if TYPE_CHECKING:
    from fansearch.settings import Settings

FILTER_LENGTH = 3400  # characters of encoded DOIs in one request, which stays under 4 kB

_SELECT = (
    "DOI,type,title,subtitle,author,issued,abstract,container-title,is-referenced-by-count,"
    "updated-by,update-to"
)
_PAPERS_ONLY = ",".join(f"type:{kind}" for kind in PAPER_TYPES)
_DATA = re.compile(r"(?i)data ?(?:set|base)")
_PLAIN_DOI = re.compile(r"10\.\d{4,9}/[!-+\--~]{1,200}")  # a comma would end the filter
# DataCite's for Zenodo, figshare, Dryad, Dataverse, ResearchGate, OSF and Mendeley Data.
_NOT_CROSSREFS = tuple(f"10.{n}/" for n in (5281, 6084, 5061, 7910, 13140, 17605, 17632))


class Crossref(Provider):
    """Looks up DOIs. It matches words loosely, so it gets all but those about the search.

    For `references:`, the first request gets the paper's list, and the next ones its DOIs.
    Where it lacks a DOI, the second try asks whether any registry has it.
    """

    name = "crossref"
    default_url = "https://api.crossref.org"
    weight = 0.8
    kind = "papers"
    verticals = frozenset({"web", "scholar"})
    filters = frozenset({"date", "author", "references"})
    opt_in = False
    home = "doi.org"
    rate = Rate(1, 1, concurrency=1)

    def __init__(self, settings: "Settings") -> None:
        super().__init__(settings)
        if settings.fansearch_contact_email:
            self.rate = Rate(3, 1, concurrency=3)

    def request(self, query: Query) -> Request:
        contact = {"mailto": self.settings.fansearch_contact_email}
        if query.second_try:
            path = quote(_looked_up(query)[0].value, safe="").replace("%2F", "/", 1)
            return get(f"{self.base_url}/works/{path}/agency", contact, self.headers)
        if papers := _looked_up(query):
            fields: dict[str, object] = {
                "rows": max(query.depth, len(papers)),
                "select": "DOI,reference" if query.citation else f"{_SELECT},link,relation",
                "filter": ",".join(f"doi:{paper.value}" for paper in papers),
            }
        else:
            fields = _search(query)
        return get(f"{self.base_url}/works", fields | contact, self.headers)

    def parse(self, response: Response, query: Query) -> Page:
        if query.second_try:
            return Page([], caveat=_registry_says(response, query))
        message = read_json(self, response).get("message")
        works, papers = dig(message, "items"), _looked_up(query)
        types, kept = _types(query), works if papers else by_authors(query, works, authors_of)
        hits = collect(kept, lambda work: read_work(work, types))
        if not papers:
            hits.sort(key=_is_minor)
            return _rest_of_list(query, Page(hits), dig(message, "total-results"))
        if not works and len(papers) == 1 and not papers[0].value.startswith(_NOT_CROSSREFS):
            return Page([], next=replace(query, second_try=True))
        if query.citation and hits:
            return _reference_list(query, listed(dig(works, 0, "reference")))
        return Page(hits, caveat=not_held(papers, hits))

    def cannot_serve(self, query: Query) -> str | None:
        if (paper := followed(query)) and paper.scheme != "doi" and "references" in query.filters:
            return "It follows only the references of a DOI."
        has_words = query.is_relational or query.named("doi") or subject(query)
        why = unwritable(_looked_up(query)) if has_words else no_words(query)
        return super().cannot_serve(query) or why

    def applies(self, query: Query) -> frozenset[Filter]:
        return frozenset() if query.named("doi") else super().applies(query)


def _looked_up(query: Query) -> list[Identifier]:
    """The papers whose own records this request asks for."""
    paper = followed(query)
    return [paper] if paper and not query.cursor else query.named("doi")


def _search(query: Query) -> dict[str, object]:
    words = without_talk(subject(query))
    if query.cursor:
        among = ",".join(f"doi:{doi}" for doi in query.cursor.partition("\n")[0].split())
    else:
        among = _PAPERS_ONLY + ",type:dataset" * ("dataset" in _types(query))
    bounds = (("from-pub-date", query.first_day), ("until-pub-date", query.before))
    return {
        "query": words or None,
        "query.author": " ".join(map(str, query.authors)) or None,
        "rows": rows_to_ask(query),
        "select": _SELECT,
        "filter": ",".join([*(f"{name}:{day}" for name, day in bounds if day), among]),
        "sort": None if words or query.authors else "is-referenced-by-count",
        "order": None if words or query.authors else "desc",
    }


def _types(query: Query) -> tuple[str, ...]:
    return (*PAPER_TYPES, "dataset") if _DATA.search(query.text) else PAPER_TYPES


def _is_minor(hit: Hit) -> bool:
    return hit.minor


def _reference_list(query: Query, references: list[Any]) -> Page:
    """No rows yet. The cursor has a line of DOIs for each further request."""
    if not references:
        return Page([], caveat="The publisher has given it no list of this paper's references.")
    named = dict.fromkeys(str(dig(reference, "DOI")).lower() for reference in references)
    lines: list[list[str]] = [[]]
    length = 0
    for doi in filter(_PLAIN_DOI.fullmatch, named):
        if not doi.startswith((ARXIV_DOI, *_NOT_CROSSREFS)):
            size = len(quote(f",doi:{doi}", safe=","))
            if (length := length + size) > FILTER_LENGTH:
                lines.append([])
                length = size
            lines[-1].append(doi)
    usable, within_reach = sum(map(len, lines)), sum(map(len, lines[:MAX_PAGES]))
    caveat = f"The paper has {len(references)} references"
    if within_reach < usable:
        caveat += f", of which only the first {within_reach} with a DOI can be searched."
    elif usable < len(references):
        caveat += f", of which only the {usable} with a Crossref DOI can be shown."
    else:  # only the first caveat is shown, and an empty last request must not speak for all
        caveat = f"{caveat}." if len(lines) > 1 else ""
    if len(lines) > 1:
        caveat += f" Without words or dates, the rows may come from just the first {len(lines[0])}."
    cursor = "\n".join(map(" ".join, lines[:MAX_PAGES]))
    return Page([], next=replace(query, cursor=cursor) if cursor else None, caveat=caveat)


def _rest_of_list(query: Query, page: Page, count: object) -> Page:
    """Words, dates and authors are sought in all of a reference list. Else a full page will do."""
    rest = query.cursor.partition("\n")[2]
    page.total = total(query, count)
    is_narrowed = query.text or query.filters & {"date", "author"}
    if rest and (is_narrowed or len(page.hits) < query.depth):
        page.next = replace(query, cursor=rest)
    else:
        page.caveat = none_related(query, page.hits)
        page.total = page.total and page.total + len(rest.split())
    return page


def _registry_says(response: Response, query: Query) -> str:
    """The caveat after the agency route's reply; none where no registry has the DOI."""
    if response.status == 404 and b"resource not found" in response.body[:200].lower():
        return ONLY_LOOKED_UP if query.identifiers and subject(query) else ""
    return not_held(_looked_up(query), [])
