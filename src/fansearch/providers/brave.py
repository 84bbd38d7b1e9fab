"""Brave Search: web and news, from its own index."""

import re
from typing import Any

from fansearch.hit import Hit
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Page, Provider, Rate
from fansearch.providers.common import caveats, markets
from fansearch.providers.common.boxes import collect_with_boxes
from fansearch.providers.common.dates import shown_date
from fansearch.providers.common.markup import without_markup
from fansearch.providers.common.replies import bad_key, out_of_quota, read_json, refusal
from fansearch.providers.common.requests import get
from fansearch.providers.common.rows import dig, joined, listed, make_hit, next_page
from fansearch.providers.common.wording import shortened, written
from fansearch.query.model import Filter, Query
from fansearch.text import together

MAX_COUNT = 20

_OPERATORS: frozenset[Filter] = frozenset(
    {"site", "exclude_site", "filetype", "phrase", "exclude_word", "intitle"}
)
_SYNTAX = re.compile(r"(?<!\S)(?:-|(?:lang|language|loc|location):)\S+")
_PER_SECOND = re.compile(r"([1-9]\d{0,3}) *,")  # the limit a month follows
_RELATED = ("faq", "discussions", "news", "videos")
_PERIODS = {"day": "pd", "week": "pw", "month": "pm", "year": "py"}


class Brave(Provider):
    """Needs a key, and is paced as its replies say."""

    name = "brave"
    default_url = "https://api.search.brave.com"
    weight = 1.1
    verticals = frozenset({"web", "news"})
    filters = _OPERATORS | {"date", "country", "language"}
    key_settings = ("brave_api_key",)
    needs_key = True
    rate = Rate(1, 1)  # that of its old free keys, until a reply tells the key's own

    def request(self, query: Query) -> Request:
        language = markets.language(query)
        fields = {
            "q": _within_limits(_search(query)),
            "count": min(query.depth, MAX_COUNT),
            "offset": query.page - 1 or None,
            "country": markets.country(query),
            "search_lang": "jp" if language == "ja" else language,
            "freshness": markets.freshness(query, _PERIODS),
            "text_decorations": "false" if query.vertical == "web" else None,
        }
        headers = {"Accept": "application/json", "X-Subscription-Token": self.key or ""}
        url = f"{self.base_url}/res/v1/{query.vertical}/search"
        return get(url, fields, self.headers | headers)

    def parse(self, response: Response, query: Query) -> Page:
        if limit := _PER_SECOND.match(response.headers.get("x-ratelimit-limit", "")):
            self.rate = Rate(int(limit[1]), 1)
        if response.status != 200:
            if b'"SUBSCRIPTION_TOKEN_INVALID"' in response.body:
                raise bad_key(self, refusal(self, response).message)
            if b'"QUOTA_LIMITED"' in response.body:
                raise out_of_quota(self, refusal(self, response).message)
        data = read_json(self, response)
        rows = data.get("results") if query.vertical == "news" else dig(data, "web", "results")
        if data.get("type") == "search" and "web" not in data:  # how it says "no hits"
            rows = []
        hits = collect_with_boxes(
            rows,
            lambda row: _hit(row, query),
            query,
            panels=dig(data, "infobox", "results"),
            related=[dig(data, name, "results") for name in _RELATED],
            to_text=without_markup,
        )
        caveat = together(
            "" if _fits(query) else caveats.SHORTENED,
            caveats.unapplied(self, query),
            caveats.corrected(dig(data, "query", "altered")),
        )
        is_last = dig(data, "query", "more_results_available") is False
        following = None if is_last else next_page(query, len(hits), MAX_COUNT)
        return Page(hits, following, caveat=caveat)

    def takes_bare_operators(self, query: Query) -> bool:
        return bool(query.operators.sites)

    def applies(self, query: Query) -> frozenset[Filter]:
        carried: dict[Filter, object] = {
            **dict.fromkeys(_OPERATORS, _fits(query)),
            "date": query.recency != "hour",
            "country": markets.country(query),
            "language": markets.language(query),
        }
        return frozenset(name for name in query.filters if carried.get(name))


def _search(query: Query) -> str:
    return written(query, _OPERATORS, " OR ".join, _SYNTAX)


def _within_limits(search: str) -> str:
    return shortened(search, 400, words=50)


def _fits(query: Query) -> bool:
    search = _search(query)
    return _within_limits(search) == search


def _hit(row: dict[str, Any], query: Query) -> Hit | None:
    published = shown_date(row.get("page_age") or row.get("age"), query)
    title, snippet = without_markup(row.get("title")), without_markup(row.get("description"))
    more = listed(row.get("extra_snippets"))[:5]
    text = joined([snippet, *map(without_markup, more)], "\n\n") if more else None
    return make_hit(row["url"], title, snippet, published, text)
