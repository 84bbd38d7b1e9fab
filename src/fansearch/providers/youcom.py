"""You.com: with a key, or without one for 100 searches a day."""

import re
import unicodedata
from collections import Counter
from typing import TYPE_CHECKING, Any

from fansearch.hit import Hit
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Page, Provider, Rate
from fansearch.providers.common import caveats, markets
from fansearch.providers.common.replies import read_json
from fansearch.providers.common.requests import post_json
from fansearch.providers.common.rows import MAX_SNIPPET, collect, iso_date, joined, listed, make_hit
from fansearch.providers.common.wording import domain_lists, written
from fansearch.query.grammar import any_of
from fansearch.query.model import Filter, Query
from fansearch.text import together

if TYPE_CHECKING:
    from fansearch.settings import Settings

KEYLESS_URL = "https://api.you.com"

_PERIODS = {name: name for name in ("day", "week", "month", "year")}
_SYNTAX = re.compile(r"(?<!\S)(?:[-+]|lang:)\S+")
_NOT_ENGLISH = re.compile(r"[^\W\d_a-zA-Z]")
_LANGUAGE_OF_SCRIPT = {
    "ARABIC": "ar",
    "BENGALI": "bn",
    "CJK": "zh-hans",
    "CYRILLIC": "ru",
    "DEVANAGARI": "hi",
    "GREEK": "el",
    "HANGUL": "ko",
    "HEBREW": "he",
    "TAMIL": "ta",
    "TELUGU": "te",
    "THAI": "th",
}


class YouCom(Provider):
    """Without a key it is the fallback, where no other web provider is set up."""

    name = "youcom"
    default_url = "https://ydc-index.io"
    url_setting = "youdotcom_api_url"
    verticals = frozenset({"web", "news"})
    filters = frozenset(
        {"site", "exclude_site", "filetype", "exclude_word", "date", "country", "language"}
    )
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
        language = _language(query)
        fields = {
            "query": _search(query),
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
        caveat = together(caveats.unapplied(self, query), _language_caveat(query))
        return Page(collect(rows, lambda row: _hit(row, query)), partial=partial, caveat=caveat)

    def applies(self, query: Query) -> frozenset[Filter]:
        asked = query.operators
        carried: dict[Filter, object] = {
            "site": not any(site.path for site in asked.sites),
            "exclude_site": not any(site.path for site in asked.excluded_sites),
            "filetype": True,
            "exclude_word": True,
            "date": query.recency != "hour",
            "country": markets.country(query),
            "language": _language(query),
        }
        return frozenset(name for name in query.filters if carried.get(name))


def _search(query: Query) -> str:
    """The words, with the operators and with those sites that its lists cannot hold."""
    asked = query.operators
    words = written(query, {"filetype", "phrase", "exclude_word"}, " OR ".join, _SYNTAX)
    parts = [words.replace(" -filetype:", " NOT filetype:")]
    # It has no news route, and sends news only where the query reads like news.
    if query.vertical == "news" and "news" not in query.text.lower().split():
        parts.append("news")
    included, excluded = domain_lists(query)
    if asked.sites and not included:
        parts.append(any_of(list({f"site:{site.host}": None for site in asked.sites})))
    in_list = () if included else excluded or ()
    parts += [
        f"NOT site:{site.host}"
        for site in asked.excluded_sites
        if not site.path and site.host not in in_list
    ]
    return " ".join(parts)


def _language(query: Query) -> str | None:
    """Told none, it looks only at English pages, so the query's script is the better guess."""
    if query.language:
        return "el" if query.language == "el" else markets.language(query)
    if query.text.isascii():
        return None
    scripts = Counter(unicodedata.name(c, "").partition(" ")[0] for c in query.text if c.isalpha())
    if scripts["HIRAGANA"] or scripts["KATAKANA"]:
        return "ja"
    scripts["CJK"] *= 4  # a character is about a word
    return _LANGUAGE_OF_SCRIPT.get(scripts.most_common(1)[0][0]) if scripts.total() else None


def _language_caveat(query: Query) -> str:
    sent = _language(query)
    if query.language:
        return "" if sent else "It lacks that language, and searched in English; try English words."
    if not sent and not _NOT_ENGLISH.search(query.text):
        return ""
    return f"It searched only pages in the language {sent or 'en'}; set language to try another."


def _hit(row: dict[str, Any], query: Query) -> Hit | None:
    parts = [row.get("description"), *listed(row.get("snippets"))]
    snippet, published = joined(parts[:6]), iso_date(row.get("page_age"), query.now)
    text = joined(parts, "\n\n") if parts[6:] or len(snippet) > MAX_SNIPPET else None
    return make_hit(row["url"], row.get("title"), snippet, published, text)
