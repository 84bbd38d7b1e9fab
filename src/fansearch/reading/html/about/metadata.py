"""What a page says about itself: title, author, date and the like."""

import html
import re
from collections.abc import Iterator
from typing import Any

from fansearch.reading.html.about.dates import iso_date
from fansearch.reading.html.content.choosing import Genre
from fansearch.reading.html.dom import Element, Tree, text_of
from fansearch.reading.html.writing.links import web_address

_LONGEST = 500
_META = {
    "description": ("description", "og:description"),
    "site_name": ("og:site_name", "application-name"),
    "doi": ("citation_doi",),
    "pdf_url": ("citation_pdf_url",),
}
_DATES = (
    *("citation_publication_date", "citation_date", "article:published_time", "datepublished"),
    *("dc.date.issued", "dcterms.issued", "dc.date", "pubdate", "publish_date", "date"),
)
_AUTHORS = ("citation_author", "author", "article:author", "dc.creator")
_BYLINE = "[itemprop=author] [itemprop=name], [itemprop=author], [rel=author], .byline, .author"
_OF_OTHERS = "[itemtype$=Comment], [itemtype$=Answer], [itemprop=review], #comments, .comment"
_WORKS = re.compile("Article|Posting|Question|Recipe|Report|Review|WebPage")
_WORK_TYPES = re.compile("Article|BlogPosting|Product|Recipe")
_DISCUSSION_TYPES = re.compile("DiscussionForumPosting|QAPage")
_DISCUSSION_URL = re.compile(
    r"forums?\b|\b(threads?|(view|show)(topic|thread)|discuss(ions?)?|community|boards?)[./]"
    r"|/(questions|issues|pull|topic)/\d|/comments/|/item\?id="
)
_SEPARATOR = re.compile(r" [-|–—·»:]+ |[|｜]")


class Metadata:
    """Reads the head and the JSON-LD at once, so that the tree may be pruned afterwards."""

    def __init__(self, tree: Tree, base_url: str) -> None:
        self._tags: dict[str, list[str]] = {}
        for tag in tree.select(f"meta[content]:not(:is({_OF_OTHERS}) *)"):
            name = tag.attr("property") or tag.attr("name") or tag.attr("itemprop") or ""
            if value := _clean(tag.attr("content")):
                self._tags.setdefault(name.lower(), []).append(value)
        self._things = list(_things(tree.json_ld()))
        self._works = [thing for thing in self._things if _WORKS.search(str(thing.get("@type")))]
        self._types = [str(thing.get("@type")) for thing in self._things]
        self._types += [item.attr("itemtype") or "" for item in tree.select("[itemtype]")]
        titles = (tag for tag in tree.select("title") if tag.namespace.value == "html")
        self.tab_title = text_of(next(titles, None))[:_LONGEST]
        self.meta = {key: value for key, names in _META.items() if (value := self._first(*names))}
        if link := web_address(self.meta.pop("pdf_url", "#"), base_url):
            self.meta["pdf_url"] = link
        if tree.root and (language := _clean(tree.root.attr("lang"))):
            self.meta["language"] = language

    def genre(self, url: str) -> Genre:
        """What kind of page it is, by its declared types and its URL."""
        types = " ".join(self._types)
        if _DISCUSSION_TYPES.search(types) or _DISCUSSION_URL.search(url):
            return "discussion"
        return "work" if _WORK_TYPES.search(types) else "unknown"

    def headline(self, body: Element) -> Element | None:
        """The `h1` that heads the content: not the site's logo, not that of a pop-up."""
        stated = [title.casefold() for title in (self._first("og:title"), self.tab_title)]
        site = self.meta.get("site_name") or _SEPARATOR.split(self.tab_title)[-1]

        def fit(heading: Element) -> tuple[bool, bool, bool]:
            text = text_of(heading).strip("¶# ").casefold()
            in_chrome = heading.closest("nav, footer, aside, dialog, [role=dialog], [role=banner]")
            is_stated = any(text in title for title in stated)
            is_site = text == site.casefold() and text != stated[1]
            return bool(text) and not in_chrome, not is_site, is_stated

        best = max(body.find_all("h1", limit=8), key=fit, default=None)
        return best if best and fit(best)[0] else None

    def title(self, headline: Element | None) -> str:
        """The page's title, without the site's name where that can be told apart."""
        heading = text_of(headline).strip("¶ ")[:_LONGEST]
        stated = self._first("citation_title", "og:title") or self.tab_title
        site = self.meta.get("site_name", "")
        if not stated or (heading and stated == site):
            return heading
        parts = [part.strip() for part in _SEPARATOR.split(stated)]
        if heading and heading != site and stated.startswith(heading):
            rest = stated.removeprefix(heading)
            if _SEPARATOR.match(rest):
                return heading
        if len(parts) > 1 and parts[-1] == site:
            return stated.removesuffix(site).rstrip(" -|｜–—·»:")
        return stated

    def author(self, content: Element) -> str | None:
        """Who the page says wrote it."""
        by_id = {str(thing["@id"]): thing for thing in self._things if "@id" in thing}
        candidates = [_names(work.get("author"), by_id) for work in self._works[:10]]
        candidates += [self._tags.get(name, []) for name in _AUTHORS]
        credit = content.select_one(_BYLINE)
        if credit and credit.closest(f"{_OF_OTHERS}, .comments"):
            credit = None
        byline = re.sub(r"(?i)^(written |posted )?by:? ", "", text_of(credit))
        candidates.append([byline] if len(byline) < 60 and not re.search(r"[\d|]", byline) else [])
        for names in candidates:
            if people := [name for name in names if name and "://" not in name]:
                return "; ".join(dict.fromkeys(people))[:_LONGEST]
        return None

    def published(self) -> str | None:
        """The date that the page declares. That of a customer's review is not the page's."""
        sells = "Product" in self._types
        works = [work for work in self._works if not (sells and work.get("@type") == "Review")]
        candidates = [_clean(work.get("datePublished")) for work in works]
        candidates += [self._first(name) for name in _DATES]
        return next(filter(None, map(iso_date, candidates)), None)

    def _first(self, *names: str) -> str:
        return next((self._tags[name][0] for name in names if name in self._tags), "")


def _clean(value: object) -> str:
    if not isinstance(value, str):
        return ""
    return " ".join(html.unescape(value[:_LONGEST]).encode(errors="replace").decode().split())


def _things(blocks: list[Any]) -> Iterator[dict[str, Any]]:
    """The objects that JSON-LD blocks describe, wherever the common layouts put them."""
    for value in blocks:  # grows as it is read
        if isinstance(value, list):
            blocks += value
        elif isinstance(value, dict):
            yield value
            blocks += [value[key] for key in ("@graph", "mainEntity") if key in value]


def _names(author: object, by_id: dict[str, dict[str, Any]]) -> list[str]:
    names = []
    for one in author if isinstance(author, list) else [author]:
        if isinstance(one, dict):
            one = one.get("name") or by_id.get(str(one.get("@id")), {}).get("name")
        names.append(_clean(one))
    return names
