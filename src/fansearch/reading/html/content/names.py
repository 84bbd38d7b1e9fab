"""What an element's tag, role and class names say about it."""

import re
from enum import IntEnum, auto
from functools import lru_cache

from fansearch.reading.html.dom import Element


class Kind(IntEnum):
    """Where an element has several, the first wins."""

    CHROME = auto()
    """Most likely the site's rather than the page's: a menu, a footer, a consent notice."""
    UNSEEN = auto()
    """Hidden, with no sign that anything shows it."""
    SUSPECT = auto()
    """Named like clutter, though sites also give such names to what wraps their content."""
    REMARKS = auto()
    """Readers' comments and reviews: the content of a discussion, an appendix elsewhere."""
    CONTENT = auto()
    """Named like the body of an article."""
    HEADER = auto()
    """Heads either the site or the text."""


def _words(kind: Kind, words: str) -> dict[str, Kind]:
    return dict.fromkeys(words.split(), kind)


_TAGS = _words(Kind.CHROME, "nav footer dialog") | _words(Kind.SUSPECT, "aside form")
_TAGS["header"] = Kind.HEADER
SITE_ROLES = "navigation banner contentinfo dialog alertdialog menu menubar search tooltip"
_ROLES = _words(Kind.CHROME, SITE_ROLES) | _words(Kind.SUSPECT, "complementary toolbar")
# A pair of words is listed run together, and matches however the site joins them.
_NAMES = (
    _words(Kind.CHROME, "consent gdpr onetrust cookiebot cookiebanner cookienotice cookiebar")
    | _words(
        Kind.SUSPECT,
        """
        nav navbar navigation menu submenu megamenu breadcrumb breadcrumbs pagination pager toc
        footer masthead topbar siteheader sidebar toolbar skip dropdown offcanvas drawer minicart
        cookie cookies modal popup popover tooltip lightbox newsletter subscribe signup login cta
        ad ads advert advertisement promo sponsored upsell upsells crosssell
        share sharing social related similar recommended recommendations trending respond
        tags taglist signature reactions authorbio authorbox aboutauthor postprofile userextras
        usertitle userstats authorinfo wishlist facet facets
        """,
    )
    | _words(Kind.SUSPECT, "noprint")
    | _words(Kind.UNSEEN, "editsection headerlink")
    | _words(Kind.REMARKS, "comment comments commentlist disqus")
    | _words(Kind.REMARKS, "reviews customerreview userreview reviewlist")
    | _words(Kind.CONTENT, "articlebody articlecontent entrycontent postcontent postbody")
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Random letters spell "ad" or "nav" by chance, as in table__adKqa and node-3ad9.
_GENERATED = re.compile(
    r"(?<=__)(?=[a-z]*[A-Z\d])\w{5}$|(?<![a-z\d])(?=[a-f]*\d)[a-f\d]{4,}(?![a-z])"
)
# These describe an element's state, subject or styling, as in has-sidebar and tag-social.
_MODIFIER = re.compile(r"(?:^|[-_])(?:has|with|no|not|is|tag|category)[-_A-Z]|[:\[]")
_NOTES = re.compile(r"note|admonition|callout")
_TELLING = frozenset({"id", "role", "hidden", "aria-hidden"})
_LONGEST_NAME = 300


def kind_of(element: Element, tag: str) -> Kind | None:
    """What kind of block the element claims to be, if it claims anything."""
    names = element.attr("class") or ""
    if tag not in _TAGS and _TELLING.isdisjoint(element.attrs):  # spares most elements the rest
        return _kind_of_names(names[:_LONGEST_NAME])
    role = element.attr("role") or ""
    is_hidden = "hidden" in element.attrs or element.attr("aria-hidden") == "true"
    if tag == "aside" and _NOTES.search(names + role) and not is_hidden:
        return None
    anchor = element.attr("id") or ""
    if anchor and not _is_slug(element):
        names += " " + anchor
    named, stated = _kind_of_names(names[:_LONGEST_NAME]), _ROLES.get(role) or _TAGS.get(tag)
    return min(filter(None, (named, stated, Kind.UNSEEN if is_hidden else None)), default=None)


def _is_slug(element: Element) -> bool:
    """An id made from a heading, such as "cookie-objects", names a subject and not a purpose."""
    if element.tag not in ("div", "ul"):
        return element.tag != "ol"
    return element.has_class("section") or element.has_class("sect1")


@lru_cache(maxsize=4096)
def _kind_of_names(names: str) -> Kind | None:
    return min(filter(None, map(_kind_of_name, names.split())), default=None)


@lru_cache(maxsize=4096)
def _kind_of_name(name: str) -> Kind | None:
    if _MODIFIER.search(name) or not _kind_of_words(name):  # spares most names the next search
        return None
    return _kind_of_words(_GENERATED.sub("", name))


def _kind_of_words(name: str) -> Kind | None:
    words = list(map(str.lower, _WORD.findall(name)))
    words += map(str.__add__, words[:-1], words[1:])
    return None if _NAMES.keys().isdisjoint(words) else min(filter(None, map(_NAMES.get, words)))
