"""Europe PMC: the life sciences, with abstracts and open full text."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Any

from fansearch.hit import Hit, Version
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Failure, Page, Provider, Rate
from fansearch.providers.common.boolean import boolean_query, cut_caveat, wanted
from fansearch.providers.common.citations import (
    by_authors,
    followed,
    none_related,
    rows_to_ask,
    total,
)
from fansearch.providers.common.keywords import no_words, unsent
from fansearch.providers.common.lookups import Offer, not_held, open_copies
from fansearch.providers.common.markup import without_markup
from fansearch.providers.common.replies import bounded, read_json
from fansearch.providers.common.requests import get
from fansearch.providers.common.rows import as_paper, collect, dig, iso_date, listed, make_hit
from fansearch.query.authors import Name
from fansearch.query.grammar import any_of
from fansearch.query.identifiers import Identifier
from fansearch.query.model import Filter, Query
from fansearch.standing import Standing, gravest

MAX_WORDS = 12

_LOOK_UP = {"doi": 'DOI:"{}"', "pmid": "(EXT_ID:{} AND SRC:MED)", "pmcid": "PMCID:{}"}
_FOLLOW = {"cites": "CITES", "references": "REFFED_BY"}
_RECORD = re.compile(r"[A-Z]{3}/[A-Za-z0-9.-]{1,40}")
_STANDINGS: dict[str, Standing] = {  # from publication types, and from links to notices
    "retracted publication": "retracted",
    "retraction in": "retracted",
    "preprint-withdrawal": "withdrawn",
    "preprint-removal": "withdrawn",
    "partial retraction in": "partly_retracted",
    "expression of concern in": "expression_of_concern",
}


class EuropePmc(Provider):
    """Looks up DOIs, PMIDs and PMC ids. It needs every word, so a question gets choices of words.

    For `cites:` and `references:`, the first request gets its own id of the paper.
    """

    name = "europepmc"
    default_url = "https://www.ebi.ac.uk"
    weight = 0.9
    kind = "papers"
    verticals = frozenset({"web", "scholar"})
    filters = frozenset({"phrase", "exclude_word", "date", "author", "cites", "references"})
    home = "europepmc.org"
    home_filetypes = ("pdf",)
    rate = Rate(10, 1)

    def request(self, query: Query) -> Request:
        papers = _looked_up(query)
        is_list = query.cursor and not (query.text or query.authors)
        fields = {
            "query": any_of([_LOOK_UP[it.scheme].format(it.value) for it in papers])
            if papers
            else " AND ".join(_conditions(query)),
            "format": "json",
            "resultType": "lite" if papers and query.citation else "core",
            "pageSize": rows_to_ask(query),
            "sort": "CITED desc" if is_list else None,
        }
        return get(f"{self.base_url}/europepmc/webservices/rest/search", fields, self.headers)

    def parse(self, response: Response, query: Query) -> Page:
        data = read_json(self, response)
        if message := bounded(data.get("errMsg")):  # with status 200
            raise Failure("bad_query", message, "Try a shorter or plainer query.")
        records, papers = dig(data, "resultList", "result"), _looked_up(query)
        kept = records if papers else by_authors(query, records, _authors)
        hits = collect(kept, lambda record: _hit(record, query))
        if not papers:
            caveat = "" if hits else none_related(query, hits) or cut_caveat(query, MAX_WORDS)
            return Page(hits, caveat=caveat, total=total(query, data.get("hitCount")))
        if query.citation and hits:
            source, own_id = hits[0].url.split("/")[-2:]
            return Page([], next=replace(query, cursor=f"{own_id}_{source}"))
        return Page(hits, caveat=not_held(papers, hits))

    def cannot_serve(self, query: Query) -> str | None:
        if (paper := followed(query)) and paper.scheme == "arxiv":
            return "It does not know arXiv's ids."
        has_words = query.is_relational or _looked_up(query) or wanted(query, MAX_WORDS)
        return super().cannot_serve(query) or (None if has_words else no_words(query))

    def applies(self, query: Query) -> frozenset[Filter]:
        is_lookup = query.identifiers and _looked_up(query)
        return frozenset() if is_lookup else super().applies(query) - unsent(query)


def _looked_up(query: Query) -> list[Identifier]:
    """The papers whose own records this request asks for."""
    if paper := followed(query):
        return [] if query.cursor else [paper]
    return [paper for paper in query.identifiers if paper.scheme in _LOOK_UP]


def _conditions(query: Query) -> Iterator[str]:
    """The words come last, as they may end in a NOT."""
    if query.citation:
        yield f"{_FOLLOW[query.citation.direction]}:{query.cursor}"
    yield from map(_author, query.authors)
    if "date" in query.filters:
        first = max(query.first_day or date.min, date(1000, 1, 1))
        yield f"FIRST_PDATE:[{first} TO {max(first, query.before or date(2999, 12, 31))}]"
    if words := boolean_query(query, MAX_WORDS):
        yield words


def _author(name: Name) -> str:
    """Older records have only initials."""
    forms = [f"{name.family} {name.given[:1]}".strip(), " ".join(name.without_initials())]
    return any_of([f'AUTH:"{form}"' for form in forms[: 1 + (forms[1] != name.family)]])


def _hit(record: dict[str, Any], query: Query) -> Hit | None:
    path = f"{record['source']}/{record['id']}"
    if not _RECORD.fullmatch(path):
        raise ValueError(path)
    copies = open_copies(_offers(record))
    hit = as_paper(
        make_hit(
            f"https://europepmc.org/article/{path}",
            without_markup(record.get("title")).removesuffix("."),
            without_markup(record.get("abstractText")),
            iso_date(record.get("firstPublicationDate") or record.get("pubYear"), query.now),
        ),
        authors=_authors(record),
        venue=dig(record, "journalInfo", "journal", "title")
        or record.get("journalTitle")
        or dig(record, "bookOrReportDetails", "publisher"),
        doi=record.get("doi"),
        pdf_url=next((copy.url for copy in copies if copy.pdf), None),
        citations=record.get("citedByCount"),
        pmid=record.get("pmid"),
        pmcid=record.get("pmcid"),
    )
    if hit:
        hit.copies = copies if query.identifiers else ()
        hit.standing = gravest([hit.standing, *map(_STANDINGS.get, _labels(record))])
    return hit


def _authors(record: Any) -> list[object]:
    if people := listed(dig(record, "authorList", "author")):
        return [
            f"{given} {dig(person, 'lastName')}"
            if (given := dig(person, "firstName") or dig(person, "initials"))
            else dig(person, "fullName") or dig(person, "collectiveName")
            for person in people
        ]
    names = dig(record, "authorString")
    return [*names.removesuffix(".").split(", ")] if isinstance(names, str) else []


def _labels(record: dict[str, Any]) -> list[str]:
    notices = listed(dig(record, "commentCorrectionList", "commentCorrection"))
    types = listed(dig(record, "pubTypeList", "pubType")) or str(record.get("pubType")).split("; ")
    return [str(label).lower() for label in (*types, *(dig(it, "type") for it in notices))]


def _offers(record: dict[str, Any]) -> Iterator[Offer]:
    """A manuscript in its own archive is the author's; a publisher's site has the final text."""

    def version(site: object) -> Version:
        if record["source"] == "PPR":
            return "preprint"
        is_archived = site in ("Europe_PMC", "PubMedCentral")
        return "accepted" if is_archived and record.get("authMan") == "Y" else "published"

    links = listed(dig(record, "fullTextUrlList", "fullTextUrl"))
    for link in links:
        if dig(link, "availabilityCode") in ("OA", "F"):
            yield dig(link, "url"), version(dig(link, "site")), dig(link, "documentStyle") == "pdf"
    if not links and record.get("hasPDF") == "Y" and record.get("pmcid"):  # a short record
        pdf = f"https://europepmc.org/articles/{record['pmcid']}?pdf=render"
        yield pdf, version("Europe_PMC") if "authMan" in record else None, True
