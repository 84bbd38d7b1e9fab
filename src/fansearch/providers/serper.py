"""Serper: Google's web, news and scholar results."""

import re
from dataclasses import replace
from typing import Any

from fansearch.hit import Hit
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Page, Provider, Rate
from fansearch.providers.common import caveats, google
from fansearch.providers.common.boxes import collect_with_boxes
from fansearch.providers.common.dates import leading_date, shown_date
from fansearch.providers.common.replies import read_json
from fansearch.providers.common.requests import post_json
from fansearch.providers.common.rows import as_paper, dig, make_hit, next_page
from fansearch.providers.common.wording import URL_FILTERS, WORD_FILTERS
from fansearch.query.model import Filter, Query
from fansearch.text import together

_ROUTES = {"web": "search", "news": "news", "scholar": "scholar"}
_LIKE_AN_OPERATOR = re.compile(r'["“”]|(?<!\S)-+|\bOR\b|:')
_REFUSED = "Serper's free plan refused the operators, so the words were sent without them."


class Serper(Provider):
    """Needs a key, and gives ten rows a request."""

    name = "serper"
    default_url = "https://google.serper.dev"
    weight = 1.2
    verticals = frozenset({"web", "news", "scholar"})
    filters = google.FILTERS
    key_settings = ("serper_api_key",)
    needs_key = True
    opt_in = False
    rate = Rate(50, 1)

    def request(self, query: Query) -> Request:
        fields: dict[str, Any] = {
            "q": _plain_query(query) if query.second_try else query.google,
            **google.parameters(query),
            "page": query.page if query.page > 1 else None,
        }
        if query.vertical == "scholar":
            fields["tbs"] = None
            fields["as_ylo"] = query.first_day and query.first_day.year
            fields["as_yhi"] = query.before and query.before.year
        headers = {**self.headers, "X-API-KEY": self.key or ""}
        return post_json(f"{self.base_url}/{_ROUTES[query.vertical]}", fields, headers)

    def parse(self, response: Response, query: Query) -> Page:
        refused = response.status == 400 and b"pattern not allowed" in response.body.lower()
        if refused and not query.second_try and _plain_query(query) not in ("", query.google):
            return Page([], next=replace(query, second_try=True))
        data = read_json(self, response)
        hits = collect_with_boxes(
            data.get("news" if query.vertical == "news" else "organic"),
            lambda row: _hit(row, query),
            query,
            answers=data.get("answerBox"),
            panels=data.get("knowledgeGraph"),
            related=(data.get("topStories"), data.get("peopleAlsoAsk")),
        )
        caveat = together(
            caveats.unapplied(self, query),
            caveats.corrected(dig(data, "searchInformation", "showingResultsFor")),
            caveats.suggested(dig(data, "searchInformation", "didYouMean")),
        )
        partial = _REFUSED if query.second_try else ""
        return Page(hits, next_page(query, len(hits)), partial, caveat=caveat)

    def takes_bare_operators(self, query: Query) -> bool:
        return True

    def applies(self, query: Query) -> frozenset[Filter]:
        applied = query.filters & self.filters
        if query.vertical == "scholar":  # it knows only years
            applied -= {"date", "inurl"}
        return applied - URL_FILTERS - WORD_FILTERS if query.second_try else applied


def _plain_query(query: Query) -> str:
    """A single site's name stays as a word, so that some rows pass our own filter."""
    sites = query.operators.sites
    text = f"{query.text} {sites[0].host}" if len(sites) == 1 else query.text
    return " ".join(_LIKE_AN_OPERATOR.sub(" ", text).split())


def _hit(row: dict[str, Any], query: Query) -> Hit | None:
    snippet = row.get("snippet")
    published = shown_date(row.get("date") or row.get("year"), query)
    published = published or leading_date(snippet, query)
    hit = make_hit(row["link"], row.get("title"), snippet, published)
    if query.vertical == "news":
        return as_paper(hit, venue=row.get("source"))
    if query.vertical == "scholar":
        authors, venue, _ = google.read_byline(row.get("publicationInfo"))
        pdf_url, citations = row.get("pdfUrl"), row.get("citedBy")
        return as_paper(hit, authors=authors, venue=venue, pdf_url=pdf_url, citations=citations)
    return hit
