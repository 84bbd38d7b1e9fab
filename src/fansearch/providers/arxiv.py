"""arXiv: preprints, as an Atom feed."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from xml.etree.ElementTree import Element, ParseError, fromstring

from fansearch.hit import Hit
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Failure, Page, Provider, Rate
from fansearch.providers.common.replies import bounded, refusal, unreadable
from fansearch.providers.common.requests import get
from fansearch.providers.common.rows import as_paper, collect, iso_date, make_hit
from fansearch.query.grammar import any_of
from fansearch.query.model import Clause, Query, Term
from fansearch.ranking.words import STOP_WORDS

MAX_CLAUSES = 10  # all must match, so a long question would find nothing
COOL_DOWN = 300

_ATOM = "{http://www.w3.org/2005/Atom}"
_ARXIV = "{http://arxiv.org/schemas/atom}"
_WORD = re.compile(r"[^\W_]+(?:[-.'][^\W_]+)*")
_FIRST_DAY = date(1986, 1, 1)


class Arxiv(Provider):
    name = "arxiv"
    default_url = "https://export.arxiv.org"
    weight = 0.9
    kind = "papers"
    verticals = frozenset({"web", "scholar"})
    filters = frozenset({"phrase", "exclude_word", "intitle", "date"})
    opt_in = False
    home = "arxiv.org"
    home_filetypes = ("pdf",)
    rate = Rate(1, 3, concurrency=1)

    def request(self, query: Query) -> Request:
        fields = {"search_query": _search(query), "max_results": query.depth, "sortBy": "relevance"}
        headers = {**self.headers, "Accept": "application/atom+xml"}
        return get(f"{self.base_url}/api/query", fields, headers)

    def parse(self, response: Response, query: Query) -> Page:
        if response.status in (406, 429, 503):
            message = refusal(self, response).message
            raise Failure("rate_limit", message, "arXiv is throttling requests.", COOL_DOWN)
        entries = _entries(response.body)
        if entries and "/api/errors" in entries[0].findtext(f"{_ATOM}id", ""):
            message = bounded(entries[0].findtext(f"{_ATOM}summary")) or "arXiv refused the query."
            raise Failure("server_error" if response.status >= 500 else "bad_query", message)
        if response.status != 200:
            raise refusal(self, response)
        if entries is None:
            raise unreadable(self, response, "an Atom feed")
        return Page(collect(entries, lambda entry: _hit(entry, query.now)))

    def cannot_serve(self, query: Query) -> str | None:
        no_words = None if _WORD.search(query.text) else "It needs words to look for."
        return super().cannot_serve(query) or no_words


def _search(query: Query) -> str:
    """Bare words would be joined by OR, so each gets a field and an AND."""
    wanted = (any_of(terms) for clause in _key_clauses(query.clauses) if (terms := _terms(clause)))
    search = " AND ".join(dict.fromkeys(wanted))
    if "date" in query.filters:
        first = max(query.first_day or _FIRST_DAY, _FIRST_DAY)
        last = query.before or query.now.date()
        search += f" AND submittedDate:[{first:%Y%m%d}0000 TO {max(first, last):%Y%m%d}2359]"
    return " ANDNOT ".join([search, *_terms(query.operators.excluded)])


def _key_clauses(clauses: Sequence[Clause]) -> list[Clause]:
    """Every phrase, title word and choice; of the other words, the longest."""
    worded = [clause for clause in clauses if any(_WORD.search(term.text) for term in clause)]
    kept = [c for c in worded if _is_marked(c) or c[0].text.strip("?,.").lower() not in STOP_WORDS]
    if len(kept) > MAX_CLAUSES:
        best = sorted(kept, key=lambda clause: -len(clause[0].text))[:MAX_CLAUSES]
        kept = [clause for clause in kept if _is_marked(clause) or clause in best]
    return kept or worded[:MAX_CLAUSES]


def _is_marked(clause: Clause) -> bool:
    return len(clause) > 1 or clause[0].phrase or clause[0].in_title


def _terms(terms: Sequence[Term]) -> list[str]:
    written = []
    for term in terms:
        if words := " ".join(_WORD.findall(term.text)):
            bare = words.isalnum() and words not in ("AND", "OR", "NOT", "ANDNOT")
            value = words if bare else f'"{words}"'  # a bare hyphen would mean NOT
            written.append(f"{'ti' if term.in_title else 'all'}:{value}")
    return written


def _entries(body: bytes) -> list[Element] | None:
    if b"<!ENTITY" in body:  # no feed declares any, and they can multiply its size
        return None
    try:
        feed = fromstring(body)
    except (ParseError, ValueError, LookupError):
        return None
    return feed.findall(f"{_ATOM}entry") if feed.tag == f"{_ATOM}feed" else None


def _hit(entry: Element, now: datetime) -> Hit | None:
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
    return as_paper(
        hit,
        authors=[name.text for name in entry.iter(f"{_ATOM}name")],
        venue=entry.findtext(f"{_ARXIV}journal_ref"),
        doi=entry.findtext(f"{_ARXIV}doi"),
        pdf_url=links.get("pdf"),
    )
