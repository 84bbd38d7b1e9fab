"""You.com: with a key, or without one for 100 searches a day."""

from typing import TYPE_CHECKING, Any

from fansearch.hit import Hit
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Page, Provider, Rate
from fansearch.providers.common import markets
from fansearch.providers.common.replies import read_json
from fansearch.providers.common.requests import post_json
from fansearch.providers.common.rows import collect, iso_date, joined, listed, make_hit
from fansearch.providers.common.wording import domain_lists, listed_filters, written
from fansearch.query.model import Filter, Query

if TYPE_CHECKING:
    from fansearch.settings import Settings

KEYLESS_URL = "https://api.you.com"

_PERIODS = {name: name for name in ("day", "week", "month", "year")}


class YouCom(Provider):
    name = "youcom"
    default_url = "https://ydc-index.io"
    url_setting = "youdotcom_api_url"
    verticals = frozenset({"web", "news"})
    filters = frozenset({"site", "exclude_site", "date", "country", "language"})
    key_settings = ("youdotcom_api_key", "ydc_api_key", "youcom_api_key")
    rate = Rate(10, 1)

    def __init__(self, settings: "Settings") -> None:
        super().__init__(settings)
        if self.key:
            self.headers["X-API-Key"] = self.key
        else:
            self.headers["Accept-Encoding"] = "identity"  # its keyless gzip can be corrupt
            self.base_url = self.base_url if self.configured_url else KEYLESS_URL

    def request(self, query: Query) -> Request:
        included, excluded = domain_lists(query)
        search = written(query, {"filetype", "phrase"}, " OR ".join)
        language = markets.language(query)
        fields = {
            # It has no news route, and sends news only where the query reads like news.
            "query": f"{search} news" if _needs_hint(query) else search,
            "count": min(query.depth, 100 if self.key else 50),
            "country": markets.country(query),
            "language": language and language.upper(),
            "freshness": markets.freshness(query, _PERIODS),
            "include_domains": included,
            "exclude_domains": None if included else excluded,  # it refuses both together
        }
        route = "search" if self.key else "agents/search"
        return post_json(f"{self.base_url}/v1/{route}", fields, self.headers)

    def parse(self, response: Response, query: Query) -> Page:
        sections = read_json(self, response).get("results")
        rows, partial = None, ""
        if isinstance(sections, dict):
            web, news = (sections.get(name) or [] for name in ("web", "news"))
            if isinstance(web, list) and isinstance(news, list):
                rows = (news or web) if query.vertical == "news" else web + news
            if query.vertical == "news" and web and not news:
                partial = "It sent no news section, so these are web results."
        return Page(collect(rows, lambda row: _hit(row, query)), partial=partial)

    def applies(self, query: Query) -> frozenset[Filter]:
        lists = listed_filters(query)
        if domain_lists(query)[0]:
            lists.discard("exclude_site")
        return (query.filters & {"date", "country", "language"}) - markets.left_out(query) | lists


def _needs_hint(query: Query) -> bool:
    return query.vertical == "news" and "news" not in query.text.lower().split()


def _hit(row: dict[str, Any], query: Query) -> Hit | None:
    snippet = joined([row.get("description"), *listed(row.get("snippets"))[:5]])
    return make_hit(row["url"], row.get("title"), snippet, iso_date(row.get("page_age"), query.now))
