"""HTML to Markdown: the main content of a page, with what the page says about itself."""

from functools import cache

from fansearch.reading.document import Document
from fansearch.reading.html.about.dates import shown_date
from fansearch.reading.html.about.forwarding import forwards_to
from fansearch.reading.html.about.held import add_held_text
from fansearch.reading.html.about.metadata import Metadata
from fansearch.reading.html.about.prompts import Prompt
from fansearch.reading.html.about.walls import A_NOTICE, WallDetector, is_scripted
from fansearch.reading.html.content.aside import has_comments, set_aside
from fansearch.reading.html.content.choosing import main_content
from fansearch.reading.html.dom import Element, Tree, decode_text, parse, render, text_of
from fansearch.reading.html.visible.streamed import put_in_place
from fansearch.reading.html.visible.text import keep_visible_text
from fansearch.reading.html.writing.anchors import Anchors
from fansearch.reading.html.writing.links import resolve_links
from fansearch.reading.html.writing.markdown import prepare

__all__ = ["decode_text", "read_fragment", "read_html"]


def read_html(
    data: bytes | str, url: str = "", content_type: str = "", *, with_aside: bool = True
) -> Document:
    """Pure and thread-safe. Raises `Unreadable` for a page with too much markup."""
    tree = _load(data, content_type)
    # Pruning takes away what tells why a page has little text. Few pages need that again.
    original = cache(lambda: _load(data, content_type))
    base_url, body = tree.base_url(url), _body_of(tree)
    about, scripted = Metadata(tree, base_url), is_scripted(tree)
    keep_visible_text(body)

    headline, genre = about.headline(body), about.genre(url)
    title, heading = about.title(headline), text_of(headline)
    prompt = Prompt(body)
    content = main_content(body, headline, genre, scripted)
    author = about.author(content.element)
    published = about.published() or shown_date(content, genre == "discussion")

    detector = WallDetector(original)
    wall = detector.wall(content, about.tab_title, heading, prompt)
    is_shell = detector.is_shell(content)
    target = forwards_to(tree, content, url, is_shell)
    if wall or add_held_text(content, title, original) > A_NOTICE:
        target, is_shell = None, False

    anchors = Anchors(content.element)
    links = resolve_links(content.element, base_url)
    anchors.mark(prepare(content.element))
    markdown, offsets = anchors.locate(render(content.element))
    aside = set_aside(body, content) if with_aside else Element("div")
    has_comments_aside = has_comments(aside)
    return Document(
        markdown,
        title,
        author,
        published,
        links,
        about.meta,
        is_shell,
        wall,
        aside=render(prepare(aside, links=False)),
        has_comments_aside=has_comments_aside,
        forwards_to=target,
        anchors=offsets,
    )


def read_fragment(html: str, url: str = "") -> str:
    """The Markdown of HTML that is all content, such as a feed's entry."""
    body = _body_of(parse(html))
    keep_visible_text(body)
    resolve_links(body, url)
    return render(prepare(body))


def _load(data: bytes | str, content_type: str) -> Tree:
    tree = parse(data, content_type)
    put_in_place(_body_of(tree))
    return tree


def _body_of(tree: Tree) -> Element:
    return tree.select_one("body, frameset") or Element("body")
