"""HTML to Markdown: the main content of a page, with what the page says about itself."""

from fansearch.reading.document import Document
from fansearch.reading.html.content import main_content, set_aside
from fansearch.reading.html.dom import Element, decode_text, parse, text_of
from fansearch.reading.html.forwarding import forwards_to, name_frames
from fansearch.reading.html.links import resolve_links
from fansearch.reading.html.markdown import write_markdown
from fansearch.reading.html.metadata import Metadata
from fansearch.reading.html.obstacles import Obstacles
from fansearch.reading.html.tables import mend_tables
from fansearch.reading.html.visible import keep_visible_text

__all__ = ["decode_text", "read_html"]


def read_html(data: bytes | str, url: str = "", content_type: str = "") -> Document:
    """Pure and thread-safe. Raises `Unreadable` for a page with too much markup."""
    tree = parse(data, content_type)
    base_url = tree.base_url(url)
    about, obstacles = Metadata(tree), Obstacles(tree)
    body = tree.select_one("body, frameset") or Element("body")
    name_frames(body)
    keep_visible_text(body)
    headline = about.headline(body)
    title, heading = about.title(headline), text_of(headline)
    content = main_content(body, headline, about.genre(url), obstacles.scripted)
    author, published = about.author(content.element), about.published(content.element)
    wall = obstacles.wall(content, about.tab_title, heading)
    script_shell = obstacles.is_shell(content)
    target = None if wall else forwards_to(tree, content, url)
    mend_tables(content.element)
    links = resolve_links(content.element, base_url)
    markdown = write_markdown(content.element)
    rest = set_aside(body, content)
    mend_tables(rest)
    return Document(
        markdown,
        title,
        author,
        published,
        links,
        about.meta,
        script_shell,
        wall,
        aside=write_markdown(rest),
        forwards_to=target,
    )
