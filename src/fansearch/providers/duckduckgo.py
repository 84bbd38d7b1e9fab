"""DuckDuckGo's HTML page. It is no API, and a burst of searches draws a challenge."""

import re
from typing import Any

from fansearch.hit import Hit
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Failure, Page, Provider, Rate
from fansearch.providers.common import caveats
from fansearch.providers.common.boxes import collect_with_boxes
from fansearch.providers.common.periods import covering_period, named_period
from fansearch.providers.common.replies import refusal, unreadable
from fansearch.providers.common.requests import post_form
from fansearch.providers.common.rows import iso_date, make_hit
from fansearch.providers.common.wording import (
    URL_FILTERS,
    WORD_FILTERS,
    quoting,
    shortened,
    written,
)
from fansearch.query.locale import MAIN_LANGUAGE
from fansearch.query.model import Filter, Query
from fansearch.text import together

MAX_QUERY = 499
COOL_DOWN = 600

_OPERATORS = URL_FILTERS | WORD_FILTERS
_COMMANDS = re.compile(r"(?<!\S)(?:[!\\]\S*|\w++!(?!\S))")  # bangs redirect to another site
_REGIONS = """us-en us-es uk-en de-de fr-fr es-es es-ca it-it br-pt pt-pt ru-ru nl-nl jp-jp kr-kr
cn-zh tw-tzh hk-tzh ar-es au-en at-de be-nl be-fr bg-bg ca-en ca-fr cl-es co-es hr-hr cz-cs dk-da
ee-et fi-fi gr-el hu-hu is-is in-en id-en ie-en il-en lv-lv lt-lt my-en mx-es nz-en no-no pk-en
pe-es ph-en pl-pl ro-ro sg-en sk-sk za-en se-sv ch-de ch-fr th-en tr-tr ua-uk vn-en"""
_ISO = {"uk-": "gb-", "-jp": "-ja", "-kr": "-ko", "-tzh": "-zh"}
_REGION_OF = {
    re.sub("|".join(_ISO), lambda found: _ISO[found[0]], code): code for code in _REGIONS.split()
}


class DuckDuckGo(Provider):
    """Needs no key, and reads its rows from the results page."""

    name = "duckduckgo"
    default_url = "https://html.duckduckgo.com"
    filters = _OPERATORS | {"date", "country", "language"}
    rate = Rate(1, 2, concurrency=1)  # none is published

    def request(self, query: Query) -> Request:
        period = covering_period(query)
        fields = {
            "q": shortened(_search(query), MAX_QUERY),
            "kl": _REGION_OF.get(_locale(query), "wt-wt"),
            "df": period and period[0],
        }
        return post_form(f"{self.base_url}/html/", fields, self.headers)

    def parse(self, response: Response, query: Query) -> Page:
        import turbohtml

        page = turbohtml.parse(response.body.decode(errors="replace"))
        rows = list(page.select(".result:not(.result--ad):has(a.result__a)"))
        challenged = page.select_one("#challenge-form, .anomaly-modal__modal")
        if response.status in (202, 403, 418) or (challenged and not rows):
            message = "DuckDuckGo asked for proof that a person is searching."
            raise Failure("blocked", message, "Use a provider that has an API.", COOL_DOWN)
        if response.status != 200:
            raise refusal(self, response)
        panel = _panel(page)
        if not (rows or panel or page.select_one(".no-results, .result--no-result, .result--ad")):
            raise unreadable(self, response, "a page of results")
        spelling = page.select_one("#did_you_mean a")
        caveat = together(
            "" if len(_search(query)) <= MAX_QUERY else caveats.SHORTENED,
            caveats.unapplied(self, query),
            caveats.suggested(spelling.text) if spelling else "",
        )
        hits = collect_with_boxes(rows, lambda row: _hit(row, query), query, panels=panel)
        return Page(hits, caveat=caveat)

    def takes_bare_operators(self, query: Query) -> bool:
        return True

    def applies(self, query: Query) -> frozenset[Filter]:
        country, _, language = _locale(query).partition("-")
        carried: dict[Filter, bool] = {
            "date": named_period(query) not in (None, "hour"),
            "country": country.upper() == query.country,
            "language": language == query.language,
        }
        whole = len(_search(query)) <= MAX_QUERY
        return frozenset(name for name in query.filters if carried.get(name, whole))


def _search(query: Query) -> str:
    return quoting(_COMMANDS, written(query, _OPERATORS))


def _locale(query: Query) -> str:
    """The closest of its regions, as ISO codes: `gb-en`."""
    country = query.country or query.dialect or ""
    language = query.language or MAIN_LANGUAGE.get(country)
    choices = [locale for locale in _REGION_OF if locale[:2] == country.lower()]
    spoken = [locale for locale in choices or _REGION_OF if locale[3:] == language]
    if query.country and not choices and not query.language:
        return ""
    return next(iter(spoken or choices), "")


def _panel(page: Any) -> dict[str, str] | None:
    if not (link := page.select_one(".zci__heading a[href]")):
        return None
    abstract = page.select_one(".zci__result")
    return {"url": _href(link), "title": link.text, "snippet": abstract.text if abstract else ""}


def _href(link: Any) -> str:
    url: str = link.attr("href")
    return f"https:{url}" if url.startswith("//") else url


def _hit(row: Any, query: Query) -> Hit | None:
    link, snippet = row.select_one("a.result__a"), row.select_one(".result__snippet")
    stamp = row.select_one(".result__extras__url > span:not(.result__icon)")
    published = iso_date(stamp.text, query.now) if stamp else None
    return make_hit(_href(link), link.text, snippet.text if snippet else "", published)
