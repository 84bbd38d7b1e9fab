"""The HTML library, in one place: its API still changes between minor versions."""

import re
from itertools import islice

from turbohtml import Comment, Element, Markdown, Node, Text
from turbohtml import Document as Tree
from turbohtml import parse as _parse
from turbohtml.detect import detect

from fansearch.reading.document import Unreadable

__all__ = ["Comment", "Element", "Node", "Text", "Tree"]

INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "big", "cite", "code", "del", "dfn", "em", "font", "i", "ins", "kbd"}
    | {"mark", "nobr", "q", "ruby", "s", "samp", "small", "span", "strong", "sub", "sup", "time"}
    | {"tt", "u", "var"}
)
MAX_TAGS = 300_000
MAX_ELEMENTS = 150_000

_NEARBY = 20  # nodes; looking further for a neighbour could take quadratic time
_MOST_REOPENED = 2_000_000
_FORMATTING = "b|big|code|em|font|i|s|small|strike|strong|tt|u"
_OPENS = re.compile(rf"<(?=[bcefistu])(?:{_FORMATTING})(?=[\s/>])".encode(), re.IGNORECASE)
_OPENS_OR_CLOSES = re.compile(rf"</?(?:{_FORMATTING})(?=[\s/>])".encode(), re.IGNORECASE)
_RENAMED = _FORMATTING.replace("|", "-,") + "-"
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_STYLE = Markdown(
    images=Markdown.Images(mode="ignore"),
    tables=Markdown.Tables(cell_blocks="text"),
    escaping=Markdown.Escaping(mode="none", asterisks=False, underscores=False),
)


def parse(data: bytes | str, content_type: str = "") -> Tree:
    """The tree that a browser builds. The parser flattens what is nested over 512 deep."""
    if isinstance(data, bytes) and b"<\0" in data[:1024]:  # UTF-16 would hide its tags from us
        data = decode_text(data, content_type)
    if isinstance(data, str):
        data, content_type = data.encode(errors="replace"), "charset=utf-8"
    tags = data.count(b"<")
    refuse_over(MAX_TAGS, tags, "tags")
    # The standard reopens each unclosed <b> or <font> in every later block. Where that could
    # multiply the page, they are parsed under names that it does not treat so.
    renamed = tags * tags > _MOST_REOPENED and tags * len(_OPENS.findall(data)) > _MOST_REOPENED
    if renamed:
        data = _OPENS_OR_CLOSES.sub(rb"\g<0>-", data)
    tree = _parse(
        data,
        encoding=_charset(content_type),
        detect_encoding=True,
        positions=False,
        allow_declarative_shadow_roots=False,
    )
    # Misnested markup makes more elements than it has tags.
    refuse_over(MAX_ELEMENTS, tree.xpath_one("count(/descendant::*)"), "elements")
    for element in tree.select(_RENAMED) if renamed else ():
        element.tag = element.tag[:-1]
    return tree.remove("path")  # often a fifth of the elements, and never text


def decode_text(data: bytes, content_type: str) -> str:
    """Plain text, Markdown or JSON. A byte-order mark outranks the header, and that a guess."""
    label = _charset(content_type, start=data[:3])
    # Text may quote a <meta> tag, which the detector would obey.
    codec = f"whatwg-{label}" if label else detect(data.replace(b"<", b"=")).codec
    return data.decode(codec or "utf-8").removeprefix("\ufeff")


def render(node: Node) -> str:
    """The node as Markdown."""
    return node.to_markdown(_STYLE)


def text_of(node: Node | None) -> str:
    """The text on one line."""
    return " ".join(node.text.split()) if node else ""


def text_within(node: Node, limit: int) -> str | None:
    """The text, unless it has more than `limit` characters besides spaces. Reads no further."""
    for text in node.stripped_strings:
        limit -= len(text)
        if limit < 0:
            return None
    return node.text


def children(parent: Element) -> list[Element]:
    """Its child elements, without text or comments."""
    return [child for child in parent if type(child) is Element]


def look_of(element: Element) -> tuple[str, str]:
    """The tag and the first class: equal for the posts of a thread or the cards of a listing."""
    names = (element.attr("class") or "").split(None, 1)
    return element.tag, names[0] if names else ""


def sibling(node: Node, step: int) -> Element | None:
    """The element before (-1) or after (1)."""
    nodes = node.next_siblings if step > 0 else node.previous_siblings
    return next((one for one in islice(nodes, _NEARBY) if type(one) is Element), None)


def is_among_words(node: Node) -> bool:
    """Text stands beside it, in the same element."""
    beside = (*islice(node.previous_siblings, 3), *islice(node.next_siblings, 3))
    return any(type(one) is Text and not one.data.isspace() for one in beside)


def neighbour(node: Node, step: int) -> str:
    """The character before (-1) or after (1), if the same line has one."""
    for _ in range(_NEARBY):
        if beside := node.next_sibling if step > 0 else node.previous_sibling:
            node = beside
            if type(node) is Element and node.tag not in INLINE:
                break
            if type(node) is not Comment and (text := node.text):
                return text[0 if step > 0 else -1]
        elif isinstance(node.parent, Element) and node.parent.tag in INLINE:
            node = node.parent
        else:
            break
    return ""


def _charset(content_type: str, start: bytes = b"") -> str | None:
    """The header's encoding. The standard says to pass over a label that it does not list."""
    found = _CHARSET.search(content_type)
    try:
        return _parse(start, encoding=found[1]).encoding if found else None
    except LookupError:
        return None


def refuse_over(limit: int, count: object, what: str) -> None:
    """Raises `Unreadable` where the page has more than `limit` of `what`."""
    if isinstance(count, int | float) and count > limit:
        raise Unreadable("too_large", f"The page has more than {limit:,} {what}.")
