"""HTML to Markdown: the main content of a page, with what the page says about itself."""

from fansearch.reading.document import Document
from fansearch.reading.html.dom import decode_text, parse, render

__all__ = ["decode_text", "read_html"]


def read_html(data: bytes | str, url: str = "", content_type: str = "") -> Document:
    tree = parse(data, content_type)
    about = tree.article()
    tree.resolve_links(tree.base_url(url))
    tree.remove("head, script, style, svg, nav, footer, aside, button, select, [hidden]")
    root = tree.select_one("main") or tree
    targets = (link.attr("href") or "" for link in root.select("a[href^=http]"))
    return Document(
        render(root),
        title=about.title or "",
        author=about.byline,
        links=tuple(dict.fromkeys(targets))[:200],
    )
