"""SearXNG: a metasearch engine that you host yourself."""

import re
from typing import Any

from fansearch.hit import Hit
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Failure, Page, Provider
from fansearch.providers.common import caveats
from fansearch.providers.common.boxes import collect_with_boxes
from fansearch.providers.common.dates import leading_date
from fansearch.providers.common.markup import without_markup
from fansearch.providers.common.periods import covering_period, named_period
from fansearch.providers.common.replies import bounded, loads, read_json, refusal
from fansearch.providers.common.requests import get
from fansearch.providers.common.rows import (
    as_paper,
    dig,
    iso_date,
    listed,
    make_hit,
    next_page,
)
from fansearch.providers.common.wording import URL_FILTERS, WORD_FILTERS, quoting, written
from fansearch.query.locale import MAIN_LANGUAGE
from fansearch.query.model import PAGE_SIZE, Filter, Query
from fansearch.text import together

_CATEGORIES = {"web": "general", "news": "news", "scholar": "science"}
_COMMANDS = re.compile(r"(?<!\S)[!:<]\S+")  # choose an engine, a language or a timeout
_OPERATORS = URL_FILTERS | WORD_FILTERS  # passed on, but only some engines obey them


class Searxng(Provider):
    """At the default address it must first pass a health check, as any program may be there."""

    name = "searxng"
    default_url = "http://localhost:8080"
    url_setting = "searxng_instance_url"
    weight = 1.1
    verticals = frozenset({"web", "news", "scholar"})
    filters = frozenset({"date", "country", "language"})
    opt_in = False

    def request(self, query: Query) -> Request:
        scholar = query.vertical == "scholar"  # its engines know neither operators nor periods
        fields = {
            "q": quoting(_COMMANDS, query.text if scholar else written(query, _OPERATORS)),
            "format": "json",
            "categories": _CATEGORIES[query.vertical],
            "language": _locale(query),
            "time_range": None if scholar else covering_period(query),
            "pageno": query.page if query.page > 1 else None,
        }
        return get(f"{self.base_url}/search", fields, self.headers)

    def parse(self, response: Response, query: Query) -> Page:
        if response.status == 403:
            raise Failure(
                "misconfigured",
                "HTTP 403: JSON is not enabled on this SearXNG.",
                "Add json to search.formats in its settings.yml.",
            )
        if response.status == 429:
            advice = "Its limiter is on: set server.limiter to false in its settings.yml."
            raise Failure("rate_limit", refusal(self, response).message, advice)
        data = read_json(self, response)
        hits = collect_with_boxes(
            data.get("results"),
            lambda row: _hit(row, query),
            query,
            answers=data.get("answers"),
            panels=data.get("infoboxes"),
        )
        failed = _failed_engines(listed(data.get("unresponsive_engines")), found_any=bool(hits))
        spelling = caveats.suggested(dig(data, "corrections", 0))
        return Page(
            hits,
            next_page(query, len(hits), max(len(hits), PAGE_SIZE)),
            partial=failed,
            transient=bool(failed),
            caveat=together(caveats.unapplied(self, query), spelling),
        )

    def takes_bare_operators(self, query: Query) -> bool:
        return query.vertical != "scholar"

    def applies(self, query: Query) -> frozenset[Filter]:
        applied = query.filters & self.filters
        if query.vertical == "scholar" or named_period(query) in (None, "hour"):
            applied -= {"date"}
        return applied if _locale(query) else applied - {"country"}

    def health_checks(self) -> list[Request]:
        """Not /healthz: its "OK" is what many programs say. A front end may hide /config."""
        routes = () if self.configured_url else ("config", "search?format=json")
        return [Request("GET", f"{self.base_url}/{route}", self.headers) for route in routes]

    def passes_health_check(self, response: Response) -> bool:
        reply = loads(response.body)
        return isinstance(reply, dict) and (
            ("engines" in reply and ("instance_name" in reply or "safe_search" in reply))
            or "unresponsive_engines" in reply
            or reply == {"error": "No query"}
        )


def _failed_engines(down: list[Any], found_any: bool) -> str:
    """Never a `Failure`: a reply does not say whether other engines searched and found nothing."""
    if not down:
        return ""
    names = bounded(", ".join(f"{dig(each, 0)} ({dig(each, 1)})" for each in down[:50]))
    if found_any:
        return f"Some of its engines failed: {names}."
    return (
        f"It has no rows, and these engines failed: {names}. Wait until they are no longer "
        "suspended, or enable others in its settings.yml."
    )


def _locale(query: Query) -> str | None:
    """A country can be given only as part of a language."""
    region = query.country or query.dialect
    language = query.language or MAIN_LANGUAGE.get(region or "")
    return f"{language}-{region}" if language and region else language


def _hit(row: dict[str, Any], query: Query) -> Hit | None:
    title, snippet = row.get("title"), row.get("content")
    if "crossref" in (row.get("engine"), *listed(row.get("engines"))):  # it passes on JATS
        title, snippet = without_markup(title), without_markup(snippet)
    published = iso_date(row.get("publishedDate"), query.now) or leading_date(snippet, query)
    hit = make_hit(row["url"], title, snippet, published)
    if not (row.get("authors") or row.get("doi") or row.get("pdf_url") or row.get("journal")):
        return hit
    return as_paper(
        hit,
        authors=row.get("authors"),
        venue=row.get("journal"),
        doi=row.get("doi"),
        pdf_url=row.get("pdf_url"),
    )
