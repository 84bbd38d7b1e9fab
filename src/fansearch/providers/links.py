"""Where a provider's link really leads."""

import re
from base64 import urlsafe_b64decode
from urllib.parse import parse_qs, unquote, urlsplit

from ada_url import check_url, normalize_url

MAX_URL_LENGTH = 8000

# The group matches a plain domain name, which is valid without asking the URL parser.
_TIDY = re.compile(
    r"https?://(?:((?:(?!xn--)[a-z0-9-]++\.)++[a-z]++)|[a-z0-9][a-z0-9.:-]*+)"
    r"(?:[/?#][!#-;=?-\[\]-~]*+)?"
)
_ENGINES = ("google", "bing.com", "duckduckgo.com", "doubleclick.net", "search.yahoo.")
_GOOGLE = r"google\.(?:com?\.)?[a-z]{2,3}"
_WRAPPER = re.compile(
    rf"(?:www\.|scholar\.|news\.)?{_GOOGLE}/(?:(?:news/|scholar_)?url|goto/?)"
    r"|(?:\w+\.)?duckduckgo\.com/l/?"
)
_BING_WRAPPER = re.compile(r"(?:www\.)?bing\.com/ck/a")
_YAHOO_WRAPPER = re.compile(r"r\.search\.yahoo\.com/(?:.*?/)?RU=([^/]+)")
_NEWS_WRAPPER = re.compile(r"news\.google\.com/(?:[\w/]+/)?(?:articles|read)/([\w-]+)")
_ENGINE_PAGE = re.compile(
    rf"(?:www\.|scholar\.|news\.|maps\.)?{_GOOGLE}/"
    r"(?:search|aclk|imgres|scholar|local|localservices|viewer|maps(?!/(?:about|d)\b))(?:/.*)?"
    rf"|maps\.{_GOOGLE}/|(?:www\.)?bing\.com/(?:search|aclick|aclk)"
    r"|(?:\w+\.)?duckduckgo\.com/y\.js|(?:\w+\.)?search\.yahoo\.com/search.*"
    r"|(?:www\.)?googleadservices\.com/.*|(?:[\w.]+\.)?doubleclick\.net/.*"
)


class OpaqueLink(ValueError):
    """A redirect to a real page, whose address cannot be read from it."""


def web_url(url: object) -> str | None:
    """An absolute http(s) URL, changed only where it holds characters that need encoding."""
    if not isinstance(url, str) or len(url) > MAX_URL_LENGTH:
        return None
    if tidy := _TIDY.fullmatch(url):
        return url if tidy[1] or check_url(url) else None
    try:
        encoded = normalize_url(url.strip())
    except ValueError:
        return None
    return encoded if encoded.startswith(("http://", "https://")) else None


def destination(url: object) -> str | None:
    """The page behind any redirect wrapper; None for an ad, an engine's own page or a bad URL."""
    link = web_url(url)
    try:
        return link and unwrapped(link)
    except OpaqueLink:
        return None


def unwrapped(url: str, depth: int = 3) -> str | None:
    """As `destination()`, for a URL that `web_url()` has passed. Raises `OpaqueLink`."""
    start = url[:64]
    for engine in _ENGINES:
        if engine in start:
            break
    else:
        return url
    try:
        target = _target(url)
    except ValueError:
        target = ""
    if target is None or target == url:
        return target
    if depth and (link := web_url(target)):
        return unwrapped(link, depth - 1)
    raise OpaqueLink(url)


def _target(url: str) -> str | None:
    """What a wrapper holds, which may be no URL. None for an ad or an engine's own page."""
    parts = urlsplit(url)
    page = f"{parts.hostname}{parts.path or '/'}"
    fields = {name: values[0] for name, values in parse_qs(parts.query).items()}
    if _WRAPPER.fullmatch(page):
        return fields.get("uddg") or fields.get("url") or fields.get("q", "")
    if _BING_WRAPPER.fullmatch(page):
        return _base64(fields.get("u", "").removeprefix("a1")).decode()
    if found := _YAHOO_WRAPPER.match(page):
        return unquote(found[1])
    if found := _NEWS_WRAPPER.fullmatch(page):
        return _news_target(_base64(found[1]))
    is_search = page == "duckduckgo.com/" and "q" in fields
    return None if is_search or _ENGINE_PAGE.fullmatch(page) else url


def _news_target(record: bytes) -> str:
    """Older Google News ids hold the address, as field 4 of a protobuf; newer ones are opaque."""
    found = re.match(rb'\x08\x13"([\x80-\xff]?)([\x00-\x7f])(http.*)', record, re.DOTALL)
    if not found:
        return ""
    low, high, rest = found.groups()
    return rest[: (low[0] & 0x7F) + (high[0] << 7) if low else high[0]].decode()


def _base64(text: str) -> bytes:
    return urlsafe_b64decode(text + "==")
