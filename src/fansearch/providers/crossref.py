"""Crossref: the metadata of works that have a DOI."""

import re
from datetime import date
from typing import TYPE_CHECKING, Any

from fansearch.hit import Hit
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Page, Provider, Rate
from fansearch.providers.common.keywords import no_words, subject, without_talk
from fansearch.providers.common.lookups import not_held
from fansearch.providers.common.markup import without_markup
from fansearch.providers.common.replies import read_json
from fansearch.providers.common.requests import get
from fansearch.providers.common.rows import MAX_AUTHORS, as_paper, collect, dig, listed, make_hit
from fansearch.query.identifiers import Identifier
from fansearch.query.model import Filter, Query

if TYPE_CHECKING:
    from fansearch.settings import Settings

_SELECT = "DOI,title,author,issued,abstract,container-title,is-referenced-by-count"
_HEADING = re.compile(r"\s*<(?:jats:)?title>(?:abstract|summary)\.?</(?:jats:)?title>", re.I)
_ESCAPED_TAG = re.compile(r"&lt;(/?(?:i|b|em|p|su[bp]|scp|strong|title))&gt;")


class Crossref(Provider):
    """Looks up DOIs. It matches words loosely, so it gets all but those about the search."""

    name = "crossref"
    default_url = "https://api.crossref.org"
    weight = 0.8
    kind = "papers"
    verticals = frozenset({"web", "scholar"})
    filters = frozenset({"date"})
    opt_in = False
    home = "doi.org"
    rate = Rate(1, 1, concurrency=1)

    def __init__(self, settings: "Settings") -> None:
        super().__init__(settings)
        if settings.fansearch_contact_email:
            self.rate = Rate(3, 1, concurrency=3)

    def request(self, query: Query) -> Request:
        papers = query.named("doi")
        bounds = (("from-pub-date", query.first_day), ("until-pub-date", query.before))
        filters = [("doi", paper.value) for paper in papers] or bounds
        fields = {
            "query": None if papers else without_talk(subject(query)),
            "rows": max(query.depth, len(papers)),
            "select": _SELECT,
            "filter": ",".join(f"{name}:{value}" for name, value in filters if value) or None,
            "mailto": self.settings.fansearch_contact_email,
        }
        return get(f"{self.base_url}/works", fields, self.headers)

    def parse(self, response: Response, query: Query) -> Page:
        hits = collect(dig(read_json(self, response), "message", "items"), _hit)
        return Page(hits, caveat=not_held(query.named("doi"), hits) if query.identifiers else "")

    def cannot_serve(self, query: Query) -> str | None:
        has_words = query.named("doi") or subject(query)
        return super().cannot_serve(query) or (None if has_words else no_words(query))

    def applies(self, query: Query) -> frozenset[Filter]:
        return frozenset() if query.named("doi") else super().applies(query)


def _hit(work: dict[str, Any]) -> Hit | None:
    doi = work["DOI"]
    if not doi.startswith("10."):
        raise ValueError(doi)
    venue = dig(work, "container-title", 0)
    hit = make_hit(
        Identifier("doi", doi).url,
        _markup(dig(work, "title", 0) or work.get("title") or venue),
        _markup(work.get("abstract")),
        _date(dig(work.get("issued") or work.get("published"), "date-parts", 0)),
    )
    authors = [
        f"{author.get('given') or ''} {author.get('family') or author.get('name') or ''}"
        for author in listed(work.get("author"))[:MAX_AUTHORS]
        if isinstance(author, dict)
    ]
    citations = work.get("is-referenced-by-count")
    return as_paper(hit, authors=authors, venue=without_markup(venue), doi=doi, citations=citations)


def _markup(text: object) -> str:
    """Publishers deposit tags both bare and escaped, and head an abstract with "Abstract"."""
    if not isinstance(text, str):
        return ""
    if "&lt;" in text:
        text = _ESCAPED_TAG.sub(r"<\1>", text)
    text = text.replace("<jats:p>", " ").replace("</jats:p>", " ")  # mostly the only tags
    heading = _HEADING.match(text)
    return without_markup(text[heading.end() :] if heading else text)


def _date(parts: Any) -> str | None:
    try:
        return date(*(*parts, 1, 1)[:3]).isoformat()[: 1 + 3 * len(parts)]
    except (TypeError, ValueError, OverflowError):
        return None
