"""Make links absolute, and turn those that lead to no other web page into plain text."""

from ada_url import URL

from fansearch.reading.html.dom import Element, Text

MAX_LINKS = 200
_LINK_BYTES = 4_000_000  # a long base URL would otherwise multiply the size of a page of links
_PERMALINKS = frozenset({"#", "¶", "§", "🔗", "\u200b"})


def resolve_links(content: Element, base_url: str) -> tuple[str, ...]:
    """Returns the first distinct targets."""
    targets: dict[str, None] = {}
    room = _LINK_BYTES
    for link in content.select("a[href]"):
        href = (link.attr("href") or "").strip()
        link.attrs.clear()
        label = next(filter(None, map(str.strip, link.strings)), "")
        if "#" in href and label in _PERMALINKS and link.text.strip() == label:
            link.decompose()
        elif label and room > 0 and (target := web_address(href, base_url)):
            _label_of(link).attrs["href"] = target
            targets[target] = None
            room -= len(target)
    return tuple(targets)[:MAX_LINKS]


def web_address(href: str, base_url: str) -> str | None:
    """The absolute http(s) URL, unless `href` leads elsewhere or stays on the page."""
    if href.startswith("#"):
        return None
    for base in (base_url, None):  # a base that is no URL must not cost the absolute links
        try:
            address: str = URL(href, base=base).href
        except ValueError:
            continue
        return address if address.startswith(("http://", "https://")) else None
    return None


def _label_of(link: Element) -> Element:
    """A link around a whole card moves to the card's heading, or else to its first words."""
    if not link.select_one("div, p, li, h1, h2, h3, h4, h5, h6"):
        return link
    link.tag = "div"
    heading = link.select_one("h1, h2, h3, h4, h5, h6")
    if heading and any(heading.stripped_strings):
        return heading.wrap_children(Element("a"))
    words = next(node for node in link.descendants if type(node) is Text and node.data.strip())
    return words.wrap(Element("a"))
