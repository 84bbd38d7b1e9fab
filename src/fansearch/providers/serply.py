"""Serply: Google's web results, the Google News feed, and papers."""

from dataclasses import replace
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

from fansearch.errors import SettingsError
from fansearch.hit import Hit
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Page, Provider
from fansearch.providers.common import caveats, google
from fansearch.providers.common.boxes import collect_with_boxes
from fansearch.providers.common.dates import leading_date, shown_date
from fansearch.providers.common.periods import named_period
from fansearch.providers.common.replies import read_json
from fansearch.providers.common.requests import get
from fansearch.providers.common.rows import (
    as_paper,
    collect,
    dig,
    iso_date,
    listed,
    make_hit,
    next_page,
)
from fansearch.query.locale import MAIN_LANGUAGE
from fansearch.query.model import PAGE_SIZE, Filter, Query

if TYPE_CHECKING:
    from fansearch.settings import Settings

PROXY_LOCATIONS = frozenset(
    ("EU", "CA", "US", "IE", "GB", "FR", "DE", "SE", "IN", "JP", "KR", "SG", "AU", "BR")
)
_WHEN = {"hour": "1h", "day": "1d", "week": "7d", "month": "31d", "year": "1y"}


class Serply(Provider):
    """Needs a key, and has a route for each vertical."""

    name = "serply"
    default_url = "https://api.serply.io"
    weight = 1.2
    verticals = frozenset({"web", "news", "scholar"})
    filters = google.FILTERS
    key_settings = ("serply_api_key",)
    needs_key = True
    opt_in = False

    def __init__(self, settings: "Settings") -> None:
        super().__init__(settings)
        self._location = (settings.serply_proxy_location or "").upper().replace("UK", "GB")
        if self._location and self._location not in PROXY_LOCATIONS:
            choices = ", ".join(sorted(PROXY_LOCATIONS))
            raise SettingsError(f"SERPLY_PROXY_LOCATION: must be one of {choices}")

    def request(self, query: Query) -> Request:
        fields: dict[str, Any] = {"q": query.google, "num": PAGE_SIZE, **google.parameters(query)}
        route = "search"
        if query.vertical == "scholar":  # not Google's index, so not its grammar
            route = "scholar"
            fields |= {"q": query.text, "tbs": None}
        elif _uses_feed(query):
            route = "news"
            fields |= _feed_fields(query)
        elif query.vertical == "news":
            fields["tbm"] = "nws"
        fields["start"] = (query.page - 1) * PAGE_SIZE or None
        return get(f"{self.base_url}/v1/{route}", fields, self._headers(query))

    def parse(self, response: Response, query: Query) -> Page:
        data = read_json(self, response)
        caveat = caveats.unapplied(self, query)
        if _uses_feed(query):
            return _feed(data.get("entries", dig(data, "feed", "entries")), query, caveat)
        if query.vertical == "scholar":
            hits = collect(data.get("articles", data.get("results")), _paper)
        else:
            hits = collect_with_boxes(
                data.get("results"),
                lambda row: _web_hit(row, query),
                query,
                answers=data.get("answers"),
                panels=data.get("knowledge_graph"),
                related=(data.get("news"), data.get("related_questions")),
            )
        return Page(hits, next_page(query, len(hits)), caveat=caveat)

    def takes_bare_operators(self, query: Query) -> bool:
        return query.vertical != "scholar"

    def applies(self, query: Query) -> frozenset[Filter]:
        if query.vertical == "scholar":
            return frozenset()
        applied = query.filters & self.filters
        return applied - {"date", "filetype", "inurl"} if _uses_feed(query) else applied

    def _headers(self, query: Query) -> dict[str, str]:
        device = self.settings.serply_device
        headers = {**self.headers, "X-Api-Key": self.key or "", "X-User-Agent": device}
        if (location := self._location or query.country or "") in PROXY_LOCATIONS:
            headers["X-Proxy-Location"] = location
        return headers


def _uses_feed(query: Query) -> bool:
    return query.vertical == "news" and not query.second_try


def _feed_fields(query: Query) -> dict[str, Any]:
    """The feed takes dates inside the query, and a locale as an edition."""
    words = [query.google]
    if period := named_period(query):
        words.append(f"when:{_WHEN[period]}")
    else:
        if query.first_day and "after:" not in query.google:
            words.append(f"after:{query.first_day}")
        if query.before and query.before < date.max and "before:" not in query.google:
            words.append(f"before:{query.before + timedelta(days=1)}")
    fields = {"q": " ".join(words), "num": None, "tbs": None, "resolve_links": "true"}
    if query.country or query.language:
        speakers = (code for code, main in MAIN_LANGUAGE.items() if main == query.language)
        country = query.country or query.dialect or next(speakers, "US")
        fields["ceid"] = f"{country}:{query.language or MAIN_LANGUAGE.get(country, 'en')}"
    return fields


def _feed(entries: object, query: Query, caveat: str) -> Page:
    hits = collect(entries, lambda entry: _news_hit(entry, query))
    if hits.loss and not hits:  # the other news route has the publishers' own links
        return Page([], next=replace(query, second_try=True))
    hits.sort(key=lambda hit: hit.published or "", reverse=True)
    return Page(hits, newest_first=True, caveat=caveat)


def _web_hit(row: dict[str, Any], query: Query) -> Hit | None:
    snippet = row.get("description")
    published = shown_date(dig(row, "metadata", "published_time"), query)
    published = published or leading_date(snippet, query)
    return make_hit(row["link"], row.get("title"), snippet, published)


def _news_hit(entry: dict[str, Any], query: Query) -> Hit | None:
    """Its summary is a list of links, so it makes no snippet."""
    title, publisher = entry.get("title"), dig(entry, "source", "title")
    if isinstance(title, str):
        title = title.removesuffix(f" - {publisher}")
    hit = make_hit(entry["link"], title, "", iso_date(entry.get("published"), query.now))
    return as_paper(hit, venue=publisher)


def _paper(row: dict[str, Any]) -> Hit | None:
    authors, venue, year = google.read_byline(row.get("description"))
    hit = make_hit(row["link"], row.get("title"), row.get("description"), year)
    return as_paper(
        hit,
        authors=[dig(each, "name") for each in listed(dig(row, "author", "authors"))] or authors,
        venue=venue,
        doi=row["link"].partition("doi.org/")[2],
        pdf_url=dig(row, "doc", "link") if dig(row, "doc", "type") in ("PDF", None) else None,
        citations=dig(row, "extras", "citations", "count"),
    )
