"""Exa: search by meaning, over the web, news and papers."""

from typing import TYPE_CHECKING, Any

from fansearch.hit import Hit
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Page, Provider, Rate
from fansearch.providers.common import caveats
from fansearch.providers.common.markup import without_entities, without_markdown
from fansearch.providers.common.replies import read_json
from fansearch.providers.common.requests import post_json
from fansearch.providers.common.rows import (
    MAX_SNIPPET,
    MAX_TEXT,
    as_paper,
    collect,
    dig,
    iso_date,
    joined,
    listed,
    make_hit,
)
from fansearch.providers.common.wording import domain_lists, listed_filters
from fansearch.query.model import Filter, Query, Vertical

if TYPE_CHECKING:
    from fansearch.settings import Settings

_TEXT_CHARACTERS = 4000  # more than a snippet, for a page that proves unreadable
_CATEGORIES = {"news": "news", "scholar": "publication"}
_FILTER_OF_FIELD: dict[str, Filter] = {
    "includeDomains": "site",
    "excludeDomains": "exclude_site",
    "includeText": "phrase",
    "excludeText": "exclude_word",
    "startPublishedDate": "date",
    "endPublishedDate": "date",
    "userLocation": "country",
}


class Exa(Provider):
    """Needs a key, and sends part of each page's text."""

    name = "exa"
    default_url = "https://api.exa.ai"
    verticals = frozenset({"web", "news", "scholar"})
    filters = frozenset({"site", "exclude_site", "phrase", "exclude_word", "date", "country"})
    key_settings = ("exa_api_key",)
    needs_key = True
    rate = Rate(10, 1)

    def __init__(self, settings: "Settings") -> None:
        super().__init__(settings)
        self._ignored: set[tuple[Vertical, Filter]] = set()  # as its replies have warned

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
            "contents": {"text": {"maxCharacters": _TEXT_CHARACTERS}},
        }
        headers = {**self.headers, "x-api-key": self.key or ""}
        return post_json(f"{self.base_url}/search", fields, headers)

    def parse(self, response: Response, query: Query) -> Page:
        data = read_json(self, response)
        self._ignored.update((query.vertical, name) for name in _ignored_filters(data))
        hits = collect(data.get("results"), lambda row: _hit(row, query))
        return Page(hits, caveat=caveats.unapplied(self, query))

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
        sent = (name for name in query.filters if carried.get(name))
        return frozenset(name for name in sent if (query.vertical, name) not in self._ignored)


def _ignored_filters(reply: dict[str, Any]) -> list[Filter]:
    """A warning names the request's field by a JSON pointer, such as `/includeText/0`."""
    fields = [
        dig(str(dig(warning, "path")).split("/"), 1)
        for warning in listed(reply.get("warnings"))
        if dig(warning, "code") == "IGNORED_FIELD"
    ]
    return [_FILTER_OF_FIELD[field] for field in fields if field in _FILTER_OF_FIELD]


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
    text = without_entities(joined([row.get("text")])[:MAX_TEXT])
    start = without_markdown(text[: MAX_SNIPPET + 1])
    hit = make_hit(row["url"], row.get("title"), start, published, text)
    author = row.get("author")
    return as_paper(hit, authors=author.split(", ") if isinstance(author, str) else ())
