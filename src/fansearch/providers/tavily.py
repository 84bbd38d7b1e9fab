"""Tavily: web and news, with passages chosen for the query."""

from datetime import date, timedelta
from typing import Any

from fansearch.hit import Hit
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Page, Provider, Rate
from fansearch.providers.common import caveats
from fansearch.providers.common.markup import without_markdown
from fansearch.providers.common.periods import covering_period, named_period
from fansearch.providers.common.replies import out_of_quota, read_json, refusal
from fansearch.providers.common.requests import post_json
from fansearch.providers.common.rows import collect, iso_date, make_hit
from fansearch.providers.common.wording import domain_lists, listed_filters, shortened, written
from fansearch.query.locale import COUNTRY_NAMES
from fansearch.query.model import Filter, Query
from fansearch.text import together

MAX_QUERY = 400


class Tavily(Provider):
    """Needs a key, and its snippets are passages of the page."""

    name = "tavily"
    default_url = "https://api.tavily.com"
    weight = 1.1
    verticals = frozenset({"web", "news"})
    filters = frozenset({"site", "exclude_site", "phrase", "date", "country"})
    key_settings = ("tavily_api_key",)
    needs_key = True
    rate = Rate(100, 60)  # a development key

    def request(self, query: Query) -> Request:
        included, excluded = domain_lists(query)
        exact = _is_exact(query)
        fields: dict[str, Any] = {
            "query": _quoted(query) if exact else shortened(query.text, MAX_QUERY),
            "max_results": min(query.depth, 20),
            "topic": "news" if query.vertical == "news" else "general",
            "include_domains": included,
            "exclude_domains": excluded,
            "exact_match": exact or None,
            "country": _country(query),
            "include_published_date": True,
            "filter_by_published_date": "date" in query.filters or None,  # or undated rows stay
        }
        if named_period(query):
            fields["time_range"] = covering_period(query)
        else:
            fields["start_date"] = query.first_day
            # It refuses a range that starts and ends on one day.
            is_one_day = query.before and query.first_day == query.before != date.max
            fields["end_date"] = query.before and query.before + timedelta(days=bool(is_one_day))
        headers = {**self.headers, "Authorization": f"Bearer {self.key}"}
        return post_json(f"{self.base_url}/search", fields, headers)

    def parse(self, response: Response, query: Query) -> Page:
        if response.status in (432, 433):
            raise out_of_quota(self, refusal(self, response).message)
        hits = collect(read_json(self, response).get("results"), lambda row: _hit(row, query))
        cut = caveats.SHORTENED if len(query.text) > MAX_QUERY else ""
        return Page(hits, caveat=together(cut, caveats.unapplied(self, query)))

    def applies(self, query: Query) -> frozenset[Filter]:
        carried: dict[Filter, object] = {
            "phrase": _is_exact(query),
            "date": query.recency != "hour",
            "country": _country(query),
        }
        return frozenset(name for name in query.filters if carried.get(name)) | listed_filters(
            query
        )


def _quoted(query: Query) -> str:
    return written(query, {"phrase"}, " ".join)


def _is_exact(query: Query) -> bool:
    """`exact_match` demands every quoted phrase, which is wrong for a choice of phrases."""
    has_choice = any(len(c) > 1 and any(t.phrase for t in c) for c in query.operators.clauses)
    return "phrase" in query.filters and not has_choice and len(_quoted(query)) <= MAX_QUERY


def _country(query: Query) -> str | None:
    return COUNTRY_NAMES.get(query.country or "") if query.vertical == "web" else None


def _hit(row: dict[str, Any], query: Query) -> Hit | None:
    published = iso_date(row.get("published_date"), query.now)
    text = row.get("content")
    return make_hit(row["url"], row.get("title"), without_markdown(text), published, text)
