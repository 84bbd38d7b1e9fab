"""The HTML library, behind one door: its API still changes between minor versions."""

import re

from turbohtml import Document as Tree
from turbohtml import Element, Markdown, Node, Text
from turbohtml import parse as _parse
from turbohtml.detect import detect

__all__ = ["Element", "Node", "Text", "Tree", "decode_text", "parse", "render"]

_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_STYLE = Markdown(
    images=Markdown.Images(mode="ignore"),
    tables=Markdown.Tables(cell_blocks="text"),
    escaping=Markdown.Escaping(mode="none", asterisks=False, underscores=False),
)


def parse(data: bytes | str, content_type: str = "") -> Tree:
    if isinstance(data, str):
        return _parse(data.removeprefix("\ufeff"), positions=False)
    return _parse(data, encoding=_charset(content_type), detect_encoding=True, positions=False)


def decode_text(data: bytes, content_type: str) -> str:
    """Plain text, Markdown or JSON, decoded as a browser would."""
    label = _charset(content_type)
    codec = f"whatwg-{label}" if label else detect(data).codec or "utf-8"
    return data.decode(codec)


def render(node: Node) -> str:
    return node.to_markdown(_STYLE)


def _charset(content_type: str) -> str | None:
    """The header's encoding. The standard says to pass over a label that it does not list."""
    found = _CHARSET.search(content_type)
    try:
        return _parse(b"", encoding=found[1]).encoding if found else None
    except LookupError:
        return None
