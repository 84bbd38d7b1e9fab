"""What a page shows besides its content."""

from fansearch.reading.html.content.boxes import Page
from fansearch.reading.html.content.names import Kind, kind_of
from fansearch.reading.html.dom import Element
from fansearch.reading.html.sizes import SENTENCE, size_of

_MAYBE_REMARKS = (
    ":is(div, section, ol, ul, li, article):not(form *)"
    ":is([class*=omment], [id*=omment], [class*=eview], [id*=eview])"
)
_MOST_TRIED = 200


def set_aside(body: Element, content: Page) -> Element:
    """The page without its content, once that has been written."""
    removed = sorted(content.removed, key=lambda box: box.place)
    content.element.clear()
    for box in removed:
        content.element.append(Element("div", children=[box.element]))
    return body


def has_comments(aside: Element) -> bool:
    """Whether readers wrote some of it. A form that asks for a comment is none."""
    return any(
        kind_of(block, block.tag) is Kind.REMARKS
        and not block.select_one("form, textarea")
        and any(size_of(text) >= SENTENCE / 2 for text in block.stripped_strings)
        for block in aside.select(_MAYBE_REMARKS)[:_MOST_TRIED]
    )
