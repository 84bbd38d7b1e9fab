"""arXiv: preprints, as an Atom feed."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from xml.etree.ElementTree import Element, ParseError, fromstring

from fansearch.hit import Hit
from fansearch.http.messages import Request, Response
from fansearch.providers.arxiv_query import MAX_WORDS, Search, arxiv_search, author_term
from fansearch.providers.base import Failure, Page, Provider, Rate
from fansearch.providers.common.citations import by_authors, none_related
from fansearch.providers.common.keywords import no_words, some_words, subject, without_identifiers
from fansearch.providers.common.lookups import ONLY_LOOKED_UP
from fansearch.providers.common.replies import bounded, refusal, unreadable
from fansearch.providers.common.requests import get
from fansearch.providers.common.rows import MAX_ROWS, as_paper, collect, iso_date, make_hit
from fansearch.query.identifiers import listing, parse_identifier
from fansearch.query.model import Filter, Query
from fansearch.query.relations import split_relations
from fansearch.ranking.abstracts import best_papers

SPARE_ROWS = 15  # asked for beyond those wanted, to choose from
COOL_DOWN = 300

_ATOM = "{http://www.w3.org/2005/Atom}"
_ARXIV = "{http://arxiv.org/schemas/atom}"
_FIRST_DAY = date(1986, 1, 1)
# arXiv has no field for it: authors say so in the comment or the abstract of a last version.
_WITHDRAWN = (
    r"(?i)(?:^\W*|[.:;] +)(?:(?:th(?:is|e) )?(?:article|draft|manuscript|paper|preprint|submission"
    r"|work) (?:(?:has been|is(?: being)?|was) )?withdrawn(?! from (?!arxiv))"
    r"|we (?:have withdrawn|withdraw) "
    r"(?:this|the|our) (?:article|manuscript|paper)"
    r"|withdrawn(?:\W*$| (?:by|due|because|as) |[.:,;]))"
)
_THROTTLED = "arXiv is throttling requests."
_REFUSED = (
    "arXiv is refusing this client, or throttling it. If this lasts, enable openalex, which "
    "indexes arXiv's papers."
)


class Arxiv(Provider):
    """Looks up arXiv ids. Other queries are asked loosely, and the best rows are kept."""

    name = "arxiv"
    default_url = "https://export.arxiv.org"
    weight = 0.9
    kind = "papers"
    verticals = frozenset({"web", "scholar"})
    filters = frozenset({"phrase", "exclude_word", "intitle", "date", "author"})
    opt_in = False
    home = "arxiv.org"
    home_filetypes = ("pdf",)
    rate = Rate(1, 3, concurrency=1)

    def request(self, query: Query) -> Request:
        if papers := query.named("arxiv"):
            ids = ",".join(paper.value + paper.version for paper in papers)
            fields = {"id_list": ids, "max_results": len(papers)}
        else:
            fields = {
                "search_query": _search(query).written(*_authors(query), *_dates(query)),
                "max_results": query.depth + SPARE_ROWS,
                "sortBy": "relevance",
            }
        headers = {**self.headers, "Accept": "application/atom+xml"}
        return get(f"{self.base_url}/api/query", fields, headers)

    def parse(self, response: Response, query: Query) -> Page:
        if response.status in (406, 429, 503):
            advice = _REFUSED if response.status == 406 else _THROTTLED
            raise Failure("rate_limit", refusal(self, response).message, advice, COOL_DOWN)
        is_final = query.authors or query.named("arxiv")
        feed = response.body if is_final else _best(response.body, query)
        entries = _entries(feed)
        if entries and "/api/errors" in entries[0].findtext(f"{_ATOM}id", ""):
            message = bounded(entries[0].findtext(f"{_ATOM}summary")) or "arXiv refused the query."
            raise Failure("server_error" if response.status >= 500 else "bad_query", message)
        if response.status != 200:
            raise refusal(self, response)
        if entries is None:
            raise unreadable(self, response, "an Atom feed")
        entries = by_authors(query, entries, _names)
        may_be_withdrawn = b"ithdraw" in feed
        hits = collect(entries, lambda entry: _hit(entry, query.now, may_be_withdrawn))
        return Page(hits, caveat=_caveat(query, hits))

    def cannot_serve(self, query: Query) -> str | None:
        has_words = query.authors or query.named("arxiv") or _search(query).conditions
        return super().cannot_serve(query) or (None if has_words else no_words(query))

    def applies(self, query: Query) -> frozenset[Filter]:
        return frozenset() if query.named("arxiv") else super().applies(query)


def _search(query: Query) -> Search:
    text = without_identifiers(query.typed) if query.identifiers else query.typed
    return arxiv_search(split_relations(text).rest if query.authors else text, query.operators)


def _authors(query: Query) -> list[str]:
    words = (word for name in query.authors for word in name.without_initials())
    return list(filter(None, map(author_term, words)))


def _dates(query: Query) -> list[str]:
    if "date" not in query.filters:
        return []
    first = max(query.first_day or _FIRST_DAY, _FIRST_DAY)
    last = query.before or query.now.date()
    return [f"submittedDate:[{first:%Y%m%d}0000 TO {max(first, last):%Y%m%d}2359]"]


def _best(feed: bytes, query: Query) -> bytes:
    """The feed with only its best entries, best first. Parsing them all would cost far more."""
    start, *entries = feed.split(b"<entry>")
    if len(entries) < 2:
        return feed
    last, closing, end = entries[-1].partition(b"</entry>")
    entries[-1] = last + closing
    search = _search(query)
    order = best_papers(
        " ".join(search.words),
        [_text(entry, b"<title>") for entry in entries[:MAX_ROWS]],
        lambda place: _text(entries[place], b"<summary>"),
        query.depth,
        search.title,
    )
    return b"<entry>".join([start, *[entries[place] for place in order]]) + end


def _text(entry: bytes, tag: bytes) -> str:
    if (start := entry.find(tag)) < 0:
        return ""
    return entry[start + len(tag) : entry.find(b"<", start + 1)].decode(errors="replace")


def _caveat(query: Query, hits: Sequence[Hit]) -> str:
    if not (papers := query.named("arxiv")):
        is_cut = not hits and _search(query).is_cut
        return some_words(MAX_WORDS) if is_cut else none_related(query, hits)
    found = {paper.value for hit in hits if (paper := parse_identifier(hit.url))}
    missing = [paper for paper in papers if paper.value not in found]
    if versioned := [paper for paper in missing if paper.version]:
        return f"It has no {versioned[0]}; try the id without its version."
    if missing and hits:
        return f"It has no {listing(missing)}."
    return ONLY_LOOKED_UP if missing and subject(query) else ""


def _entries(body: bytes) -> list[Element] | None:
    if b"<!ENTITY" in body:  # no feed declares any, and they can multiply its size
        return None
    try:
        feed = fromstring(body)
    except (ParseError, ValueError, LookupError):
        return None
    return feed.findall(f"{_ATOM}entry") if feed.tag == f"{_ATOM}feed" else None


def _names(entry: Element) -> list[str | None]:
    return [name.text for name in entry.iter(f"{_ATOM}name")]


def _hit(entry: Element, now: datetime, may_be_withdrawn: bool) -> Hit | None:
    links = {
        link.get("title") or link.get("rel"): link.get("href")
        for link in entry.findall(f"{_ATOM}link")
    }
    hit = make_hit(
        links.get("alternate") or entry.findtext(f"{_ATOM}id"),
        entry.findtext(f"{_ATOM}title"),
        entry.findtext(f"{_ATOM}summary"),
        iso_date(entry.findtext(f"{_ATOM}published"), now),
    )
    if hit and may_be_withdrawn:
        comment = " ".join(entry.findtext(f"{_ARXIV}comment", "")[:1000].split())
        if re.search(_WITHDRAWN, comment) or re.match(_WITHDRAWN, hit.snippet):
            hit.standing = "withdrawn"
    return as_paper(
        hit,
        authors=_names(entry),
        venue=entry.findtext(f"{_ARXIV}journal_ref"),
        doi=entry.findtext(f"{_ARXIV}doi"),
        pdf_url=links.get("pdf"),
    )
