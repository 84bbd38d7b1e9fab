"""HTML to Markdown: the main content of a page, with what the page says about itself."""

from fansearch.reading.document import Document
from fansearch.reading.html.about.dates import shown_date
from fansearch.reading.html.about.forwarding import forwards_to
from fansearch.reading.html.about.held import HeldText
from fansearch.reading.html.about.metadata import Metadata
from fansearch.reading.html.about.obstacles import A_NOTICE, Obstacles
from fansearch.reading.html.about.prompts import Prompt
from fansearch.reading.html.content.choosing import main_content, set_aside
from fansearch.reading.html.dom import Element, decode_text, parse, render, text_of
from fansearch.reading.html.visible.streamed import put_in_place
from fansearch.reading.html.visible.text import keep_visible_text
from fansearch.reading.html.writing.anchors import Anchors
from fansearch.reading.html.writing.links import resolve_links
from fansearch.reading.html.writing.markdown import prepare

__all__ = ["decode_text", "read_html"]


def read_html(data: bytes | str, url: str = "", content_type: str = "") -> Document:
    """Pure and thread-safe. Raises `Unreadable` for a page with too much markup."""
    tree = parse(data, content_type)
    base_url = tree.base_url(url)
    body = tree.select_one("body, frameset") or Element("body")
    put_in_place(body)
    about, obstacles, held = Metadata(tree, base_url), Obstacles(tree), HeldText(tree)
    keep_visible_text(body)

    headline, genre = about.headline(body), about.genre(url)
    title, heading = about.title(headline), text_of(headline)
    anchors, prompt = Anchors(body), Prompt(body)
    content = main_content(body, headline, genre, obstacles.scripted)
    author = about.author(content.element)
    published = about.published() or shown_date(content, genre == "discussion")

    wall = obstacles.wall(content, about.tab_title, heading, prompt)
    is_shell = obstacles.is_shell(content)
    target = forwards_to(tree, content, url, is_shell)
    if wall or held.add_to(content, title) > A_NOTICE:
        target, is_shell = None, False

    links = resolve_links(content.element, base_url)
    anchors.mark(prepare(content.element))
    markdown, offsets = anchors.locate(render(content.element))
    return Document(
        markdown,
        title,
        author,
        published,
        links,
        about.meta,
        is_shell,
        wall,
        aside=render(prepare(set_aside(body, content), links=False)),
        forwards_to=target,
        anchors=offsets,
    )
