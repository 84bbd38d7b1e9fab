"""Providers' text as one bounded line, free of markup and entities."""

import re
from html import unescape

from fansearch.text import INVISIBLE

_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*+)(\s[^<>]*+|/)?>")
_CLOSING = re.compile(r"</([a-zA-Z][\w:-]*+)")
_ALWAYS_MARKUP = ("jats:", "mml:")
_BREAK = re.compile(r"(?:jats:)?(?:br|p|div|li|h\d|title|sec|t[dhr]|list-item)", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp;)?(#?\w{1,31};)")  # also one that was escaped twice
_MARKDOWN = re.compile(
    r"!\[[^\[\]]*+\](?:\([^()]*+\))?"  # an image
    r"|(?<!\w)\[([^\[\]]*+)\]\((?:https?:|[/#])[^()]*+\)"  # a link
    r"|(?<![\w*])\*\*(?=\S)([^*]++)(?<=\S)\*\*(?!\w)"  # bold
    r"|(?<!\S)#{2,6} |(?:^|(?<=\n)|(?<=\. ))# "  # a heading
)


def plain(value: object, limit: int) -> str:
    """Anything but text gives "". A tag that is never closed, as in `vector<int>`, is text."""
    if not isinstance(value, str):
        return ""
    text = value[: limit * 8]
    if "<" in text:
        text = _without_tags(text)
    if "&" in text:
        text = _ENTITY.sub(lambda found: unescape(f"&{found[1]}"), text)
    return line(text, limit)


def line(text: str, limit: int) -> str:
    """For text that is known to hold no markup."""
    text = text[: limit * 2].strip()
    if "\n" in text:  # abstracts have little else to tidy, and this is far quicker than a split
        text = text.replace("\n\n", " ").replace("\n", " ")
    if not text.isprintable() or "  " in text:
        text = " ".join(text.split())
        if not text.isprintable():
            text = " ".join(INVISIBLE.sub("", text).split())
    if len(text) <= limit:
        return text
    space = text.rfind(" ", limit // 2, limit)
    return text[: space if space > 0 else limit - 1] + "…"


def without_markdown(value: object) -> str:
    """For providers that send the start of a page as Markdown."""
    if not isinstance(value, str):
        return ""
    text = value[:4000]
    if "#" in text or "**" in text or "[" in text:
        return _MARKDOWN.sub(lambda found: found[1] or found[2] or "", text)
    return text


def _without_tags(text: str) -> str:
    closed = set(_CLOSING.findall(text))

    def replacement(tag: re.Match[str]) -> str:
        name, rest = tag[2], tag[3] or ""
        is_markup = (
            name in closed
            or name == "br"
            or name.startswith(_ALWAYS_MARKUP)
            or rest.endswith(("/", '"'))
        )
        return (" " if _BREAK.fullmatch(name) else "") if is_markup else tag[0]

    return _TAG.sub(replacement, text)
