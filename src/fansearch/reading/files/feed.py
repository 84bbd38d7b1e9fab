"""An RSS or Atom feed: each entry under its title, with its date and link."""

import time
from io import BytesIO
from typing import Any

import feedparser

from fansearch.reading import markup
from fansearch.reading.document import Document
from fansearch.reading.files.archive import broken
from fansearch.reading.html import read_fragment
from fansearch.untrusted import one_line

_WRONG_LABEL = (feedparser.CharacterEncodingOverride, feedparser.NonXMLContentType)


def read_feed(data: bytes, url: str, content_type: str) -> Document:
    """The feed as Markdown. `url` is the base of its links."""
    headers = {"content-location": url, "content-type": content_type}
    # As a stream, since it would take bare bytes for the name of a file to open.
    parsed = feedparser.parse(
        BytesIO(data), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
    )
    damaged = parsed.bozo and not isinstance(parsed.bozo_exception, _WRONG_LABEL)
    if damaged and not parsed.entries:
        raise broken()
    title = one_line(_text(parsed.feed.get("title_detail"), url))
    blocks = [markup.heading(title, 1), _text(parsed.feed.get("subtitle_detail"), url)]
    blocks.append("(This feed is damaged, so entries may be missing.)" * damaged)
    links: dict[str, None] = {}
    for entry in parsed.entries:
        link = entry.get("link", "")
        if link.startswith(("http://", "https://")):
            links[link] = None
        date = entry.get("published_parsed") or dict(entry).get("updated_parsed")
        about = (date and time.strftime("%Y-%m-%d", date), entry.get("author"), link)
        bodies = filter(None, [*entry.get("content", ()), entry.get("summary_detail")])
        blocks += [
            markup.heading(_text(entry.get("title_detail"), url) or "Untitled", 2),
            markup.plain(one_line(" · ".join(filter(None, about)))),
            _text(max(bodies, key=lambda body: len(body.value), default=None), link or url),
        ]
    return Document(markup.joined(*blocks), title[:300], links=tuple(links)[:200])


def _text(field: Any, url: str) -> str:
    if not field:
        return ""
    if "html" in field.type and ("<" in field.value or "&" in field.value):
        return read_fragment(field.value, url)
    return markup.plain(field.value)
