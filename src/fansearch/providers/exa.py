"""Exa: search by meaning, over the web, news and papers."""

from typing import Any

from fansearch.hit import Hit
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Page, Provider, Rate
from fansearch.providers.common.markup import without_entities, without_markdown
from fansearch.providers.common.replies import read_json
from fansearch.providers.common.requests import post_json
from fansearch.providers.common.rows import MAX_SNIPPET, as_paper, collect, iso_date, make_hit
from fansearch.providers.common.wording import domain_lists, listed_filters
from fansearch.query.model import Filter, Query

_CATEGORIES = {"news": "news", "scholar": "research paper"}


class Exa(Provider):
    name = "exa"
    default_url = "https://api.exa.ai"
    verticals = frozenset({"web", "news", "scholar"})
    filters = frozenset({"site", "exclude_site", "phrase", "exclude_word", "date", "country"})
    key_settings = ("exa_api_key",)
    needs_key = True
    rate = Rate(10, 1)

    def request(self, query: Query) -> Request:
        included, excluded = domain_lists(query)
        fields = {
            "query": query.text,
            "type": "auto",
            "numResults": query.depth,
            "category": _CATEGORIES.get(query.vertical),
            "includeDomains": included,
            "excludeDomains": None if included else excluded,  # it refuses both together
            "includeText": _phrase(query),
            "excludeText": _excluded_text(query),
            "startPublishedDate": _start(query),
            "endPublishedDate": query.before and f"{query.before}T23:59:59.999Z",
            "userLocation": query.country,
            "contents": {"text": {"maxCharacters": MAX_SNIPPET}},
        }
        headers = {**self.headers, "x-api-key": self.key or ""}
        return post_json(f"{self.base_url}/search", fields, headers)

    def parse(self, response: Response, query: Query) -> Page:
        return Page(collect(read_json(self, response).get("results"), lambda row: _hit(row, query)))

    def applies(self, query: Query) -> frozenset[Filter]:
        lists = listed_filters(query)
        carried: dict[Filter, object] = {
            "site": "site" in lists,
            "exclude_site": "exclude_site" in lists and not domain_lists(query)[0],
            "phrase": _phrase(query),
            "exclude_word": _excluded_text(query),
            "date": True,
            "country": True,
        }
        return frozenset(name for name in query.filters if carried.get(name))


def _phrase(query: Query) -> list[str] | None:
    clauses = [c for c in query.operators.clauses if any(term.phrase for term in c)]
    return _one_short([term.text for clause in clauses for term in clause])


def _excluded_text(query: Query) -> list[str] | None:
    return _one_short([term.text for term in query.operators.excluded if not term.in_title])


def _one_short(texts: list[str]) -> list[str] | None:
    """It takes a single text of up to five words."""
    return texts if len(texts) == 1 and len(texts[0].split()) <= 5 else None


def _start(query: Query) -> str | None:
    """Rounded down, so that the request repeats."""
    since, first = query.since, query.first_day
    hour = since.hour if since and since.date() == first and query.recency == "hour" else 0
    return f"{first}T{hour:02}:00:00.000Z" if first else None


def _hit(row: dict[str, Any], query: Query) -> Hit | None:
    published = iso_date(row.get("publishedDate"), query.now)
    if published and published.endswith("T00:00:00+00:00"):  # it knows only the day
        published = published[:10]
    text = without_entities(without_markdown(row.get("text")))
    hit = make_hit(row["url"], row.get("title"), text, published)
    author = row.get("author")
    return as_paper(hit, authors=author.split(", ") if isinstance(author, str) else ())
