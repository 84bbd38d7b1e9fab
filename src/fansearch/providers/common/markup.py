"""The text of a field that a provider sends as HTML, JATS, MathML or Markdown."""

import re
from html import unescape
from itertools import pairwise

from fansearch import mathml
from fansearch.mathml import Part
from fansearch.text import lowered, raised

MAX_LENGTH = 8000

_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*+)(\s[^<>]*+|/)?>")
_CLOSING = re.compile(r"</([a-zA-Z][\w:-]*+)")
_FOLLOWING = re.compile(r"(?:</?(?!(?:jats:)?(?:br|p)\b)[a-zA-Z][^<>]*+>){0,8}+(.?)")
_BLOCK = re.compile(r"br|p|div|li|h\d|title|label|sec|t[dhr]|list-item|disp-formula")
_ENTITY = re.compile(r"&amp;amp;|&#?\w{1,31};")  # publishers often escape "&" twice
_FORMULAS = frozenset({"math", "inline-formula", "mfrac"})
_MARKDOWN = re.compile(
    r"!\[[^\[\]]*+\](?:\([^()]*+\))?"  # an image
    r"|(?<!\w)\[([^\[\]]*+)\]\((?:https?:|[/#])[^()]*+\)"  # a link
    r"|(?<![\w*])\*\*(?=\S)([^*]++)(?<=\S)\*\*(?!\w)"  # bold
    r"|(?<!\S)#{2,6} |(?:^|(?<=\n)|(?<=\. ))# "  # a heading
)


def without_markup(value: object) -> str:
    """Anything but text gives "". A tag that is never closed, as in `vector<int>`, is text."""
    if not isinstance(value, str):
        return ""
    text = value[:MAX_LENGTH]
    return _without_tags(text) if "<" in text else without_entities(text)


def without_entities(text: str) -> str:
    """Only those that end in a semicolon, as `?a=1&copy=2` holds none."""
    if "&" not in text:
        return text
    return _ENTITY.sub(lambda found: unescape(found[0].replace("amp;amp;", "amp;")), text)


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
    names: list[str] = []  # the open elements
    contents: list[list[Part]] = [[]]  # the children, for the root and for each of them

    def close(following: str) -> None:
        name, children = names.pop(), contents.pop()
        contents[-1].append(Part(name, _element_text(name, children, following)))

    def add_text(piece: str) -> None:
        is_layout = names and piece.isspace() and _is_formula(names[-1])
        if piece and not is_layout:
            contents[-1].append(Part("", without_entities(piece)))

    done = 0
    for tag in _TAG.finditer(text):
        slash, full_name, rest = tag.groups("")
        is_empty = rest.endswith("/") or full_name == "br"
        is_certain = is_empty or rest.endswith('"') or full_name.startswith(("jats:", "mml:"))
        if not (is_certain or full_name in closed):
            continue
        add_text(text[done : tag.start()])
        done, name = tag.end(), full_name.rpartition(":")[2].lower()
        if is_empty:
            contents[-1].append(Part(name, _element_text(name, [], "")))
        elif not slash:
            names.append(name)
            contents.append([])
        elif name in names:
            following = found[1] if (found := _FOLLOWING.match(text, done)) else ""
            while names[-1] != name:
                close(following)
            close(following)
    add_text(text[done:])
    while names:
        close("")
    return _joined(contents[0])


def _is_formula(name: str) -> bool:
    return name == "alternatives" or (_is_mathml(name) and name not in ("mtext", "mo"))


def _is_mathml(name: str) -> bool:
    is_html = name in ("main", "mark", "monospace")
    return name.startswith(("m", "semantics", "annotation")) and not is_html


def _element_text(name: str, children: list[Part], following: str) -> str:
    if _is_mathml(name):
        return mathml.write(name, children)
    if name == "alternatives":  # one formula, as TeX and as MathML
        return next((child.text for child in reversed(children) if child.text), "")
    text = _joined(children)
    if name in ("sup", "sub"):
        return (raised if name == "sup" else lowered)(text, following)
    return f" {text} " if _BLOCK.fullmatch(name) else text


def _joined(children: list[Part]) -> str:
    """A formula never fuses with a letter or digit beside it."""
    texts = [child.text for child in children[:1]]
    for before, child in pairwise(children):
        touches = before.text[-1:].isalnum() and child.text[:1].isalnum()
        is_formula = not _FORMULAS.isdisjoint((before.tag, child.tag))
        texts.append(" " * (touches and is_formula) + child.text)
    return "".join(texts)
