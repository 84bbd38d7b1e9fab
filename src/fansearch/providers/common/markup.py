"""The text of a field that a provider sends as HTML, JATS, MathML or Markdown."""

import re
from html import unescape

from fansearch.text import lowered, raised

MAX_LENGTH = 8000

_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*+)(\s[^<>]*+|/)?>")
_CLOSING = re.compile(r"</([a-zA-Z][\w:-]*+)")
_FOLLOWING = re.compile(r"(?:</?(?!(?:jats:)?(?:br|p)\b)[a-zA-Z][^<>]*+>){0,8}+(.?)")
_BLOCK = re.compile(r"br|p|div|li|h\d|title|label|sec|t[dhr]|mt[dr]|list-item|disp-formula")
_ENTITY = re.compile(r"&amp;amp;|&#?\w{1,31};")  # publishers often escape "&" twice
_PRESCRIPTS = "\0"  # marks the place of `<mprescripts/>` among its siblings
_ONE_TERM = re.compile(r"[\w.]*")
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
    contents: list[list[str]] = [[]]  # the text of each child, for the root and for each of them

    def close(following: str) -> None:
        children = contents.pop()
        contents[-1].append(_element_text(names.pop(), children, following))

    def add_text(piece: str) -> None:
        is_layout = names and piece.isspace() and _is_formula(names[-1])
        if piece and not is_layout:
            contents[-1].append(without_entities(piece))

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
            contents[-1].append(_element_text(name, [], ""))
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
    return "".join(contents[0])


def _is_formula(name: str) -> bool:
    return name == "alternatives" or (name[0] == "m" and name not in ("mark", "mtext", "mo"))


def _element_text(name: str, children: list[str], following: str) -> str:
    text = "".join(children)
    match name, children:
        case "sup", _:
            return raised(text, following)
        case "sub", _:
            return lowered(text, following)
        case "msup" | "mover", [base, above]:
            return base + raised(above, following)
        case "msub" | "munder", [base, below]:
            return base + lowered(below, following)
        case "msubsup" | "munderover", [base, below, above]:
            return base + lowered(below) + raised(above, following)
        case "mmultiscripts", [base, *scripts]:
            return _with_scripts(base, scripts, following)
        case "mprescripts", _:
            return _PRESCRIPTS
        case "mfrac", [above, below]:
            return f" {_term(above)}/{_term(below)} "
        case "msqrt", _:
            return f"√({text})"
        case "mroot", [base, degree]:
            return f"{_term(base)}^(1/{_term(degree)})"
        case "mfenced", _:
            return f"({', '.join(children)})"
        case "alternatives", _:  # one formula, as TeX and as MathML
            return next(filter(None, reversed(children)), "")
        case "annotation" | "annotation-xml", _:
            return ""
    return f" {text} " if _BLOCK.fullmatch(name) else text


def _with_scripts(base: str, scripts: list[str], following: str) -> str:
    """Pairs of lowered and raised text, first those after the base and then those before it."""

    def written(pairs: list[str], then: str) -> str:
        return "".join((lowered, raised)[at % 2](text, then) for at, text in enumerate(pairs))

    split = scripts.index(_PRESCRIPTS) if _PRESCRIPTS in scripts else len(scripts)
    return written(scripts[split + 1 :], base) + base + written(scripts[:split], following)


def _term(text: str) -> str:
    text = text.strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"
