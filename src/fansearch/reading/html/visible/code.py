"""Give code its lines and its language, however a highlighter drew them."""

import re
from itertools import chain, islice

from fansearch.reading.html.dom import Element, Text, children, look_of, neighbour

_GUTTERS = "td:is(.linenos, .gutter, .rouge-gutter, .blob-num, .lntd:first-child), div.linenodiv"
_NOT_CODE = (
    ":scope > button, .linenos, .lineno, .line-numbers-rows, .ln, .lnt, .linenumber, .line-number,"
    ".hljs-ln-numbers"
)
_LINE = (
    ":is(span, code):is([style*='display:block'], [style*='display: block'],"
    "[style*='display:flex'], [style*='display: flex'], .line, [class*=-line], [data-line])"
)
_PREFORMATTED = re.compile(r"white-space\s*:\s*pre\s*(?:;|$)")
_LANGUAGE = re.compile(r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush: ?)([\w+#-]+)")


def mend_code(body: Element) -> None:
    """Rewrites the code blocks in place."""
    body.remove(_GUTTERS)
    for code in body.select("code:not(pre *, code *), div[style*=white-space], xmp, listing"):
        if code.tag == "div" and not _PREFORMATTED.search(code.attr("style") or ""):
            continue
        has_lines = code.tag in ("xmp", "listing") or len(code.select(f"div, br, {_LINE}")) > 1
        if has_lines and not code.closest("td, p, pre"):
            code.tag = "pre"
    for block in body.select("pre:not(pre *)"):
        block.remove(_NOT_CODE)
        _name_language(block)
        for line in block.select(_LINE) or _unnamed_lines(block):
            is_ended = line.text.endswith("\n") or line.select_one("br")
            if not is_ended and neighbour(line, 1) not in ("\n", ""):
                line.append(Text("\n"))


def _unnamed_lines(block: Element) -> list[Element]:
    """Code with no line break, made of like parts with nothing between them."""
    while len(block) == 1 and (inner := children(block)):
        block = inner[0]
    parts = children(block)
    if len(parts) < len(block) or len(set(map(look_of, parts))) != 1 or "\n" in block.text:
        return []
    are_tokens = 2 * sum(" " in part.text for part in parts) < len(parts)
    return [] if are_tokens else parts


def _name_language(block: Element) -> None:
    """Highlighters name it on the wrappers around the block."""
    for holder in islice(chain([block], block.ancestors), 3):
        if isinstance(holder, Element) and (found := _LANGUAGE.search(holder.attr("class") or "")):
            block.attrs["class"] = "" if found[1] == "default" else f"language-{found[1]}"
            return
