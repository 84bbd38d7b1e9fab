"""Write content as lean Markdown, after mending what would come out wrong or as raw HTML."""

import re

from fansearch.reading.html.dom import Element, Text, render

_LANGUAGE = re.compile(r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush: ?)([\w+#-]+)")
_STYLING = "span, font, b, strong, i, em, u, mark, small, big, a:not([href])"
_LABELS = "span, a, time, button, label"
_INVISIBLE = re.compile("[\xad\u200b\ufeff]")
_NEEDS_CARE = re.compile("[]<`~#\xa0\xad\u200b\ufeff]")
# Only what would turn text into a link, a tag, a fence or a heading. Escaping more, as in
# snake\_case or 4\.7, costs tokens and spoils quotations.
_MARKUP = re.compile(r"(?<=\])\(|<(?=[a-zA-Z/!?])|`(?=``)|~(?=~~)|\\(?=[<`~])")
_HEADING_MARK = re.compile(r"\A(\s*)(#{1,6}\s)")


def write_markdown(content: Element) -> str:
    _name_languages(content)
    _mark_by_position(content)
    _part_labels(content)
    content.strip_tags(_STYLING).normalize()
    _tidy_text(content)
    for block in content.select("ul, ol, li, blockquote, table, h1, h2, h3, h4, h5, h6"):
        if not any(block.stripped_strings):
            block.decompose()
    return render(content)


def _name_languages(content: Element) -> None:
    """Highlighters name a block's language on the wrappers around it."""
    for block in content.select("pre"):
        holder: object = block
        for _ in range(3):
            if not isinstance(holder, Element):
                break
            if found := _LANGUAGE.search(holder.attr("class") or ""):
                block.attrs["class"] = "" if found[1] == "default" else f"language-{found[1]}"
                break
            holder = holder.parent


def _mark_by_position(content: Element) -> None:
    """Without marks, 10<sup>6</sup> would read as 106 and a struck price as the real one."""
    for raised in content.select("sup"):
        first = next(raised.strings, "")
        if first[:1].isdigit() or first[:1] in ("-", "−") or (first.isalpha() and len(first) == 1):
            raised.insert_before(Text("^"))
    for struck in content.select("del, s, strike"):
        struck.tag = "span"
        if any(struck.stripped_strings):
            struck.insert_before(Text("~~"))
            struck.insert_after(Text("~~"))


def _part_labels(content: Element) -> None:
    """Labels that only a style sheet keeps apart, such as a name and a date, get a space."""
    for label in content.select(f":is({_LABELS}) + :is({_LABELS})"):
        before = label.previous_sibling
        touching = type(before) is Element and _is_word(before) and _is_word(label)
        if touching and not label.closest("pre, code, p"):
            label.insert_before(Text(" "))


def _is_word(element: Element) -> bool:
    text = next(element.strings, "")
    return len(text) > 1 and text[0].isalnum() and text[-1].isalnum()


def _as_plain_text(text: str, starts_line: bool) -> str:
    text = _MARKUP.sub(r"\\\g<0>", _INVISIBLE.sub("", text).replace("\xa0", " "))
    return _HEADING_MARK.sub(r"\1\\\2", text) if starts_line else text


def _tidy_text(content: Element) -> None:
    waiting = [content]
    while waiting:
        parent = waiting.pop()
        line_is_empty = True
        for node in parent:
            if type(node) is Text:
                text = node.data
                if text.isspace():
                    node.data = " "
                    continue
                if _NEEDS_CARE.search(text):
                    node.data = _as_plain_text(text, line_is_empty)
                line_is_empty = False
            elif type(node) is Element:
                tag = node.tag
                if tag == "center" or (tag == "br" and line_is_empty):
                    node.tag = "p"
                if tag not in ("pre", "code", "kbd", "samp", "tt"):
                    waiting.append(node)
                line_is_empty = tag in ("br", "p", "div", "ul", "ol", "blockquote", "pre", "table")
