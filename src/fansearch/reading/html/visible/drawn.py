"""Keep the text that is shown in a drawing, a picture of a symbol or a text box."""

from fansearch.reading.html.dom import Element, Text, is_among_words, neighbour

_HIDDEN = "[hidden], [aria-hidden=true], [style*=display][style*=none], [class*=hidden]"
_DRAWINGS = f"svg:not(svg *, a *, {_HIDDEN}):has(text, foreignObject)"
_BOXES = f"textarea:is([readonly], :not(form *)):not(:empty, {_HIDDEN})"


def write_drawn_text(body: Element) -> None:
    """Puts plain text in the place of each such element."""
    for drawing in body.select(_DRAWINGS):
        labels = drawing.select(":is(text, foreignObject):not(defs *, symbol *, foreignObject *)")
        drawing.remove("style, script, title")
        words = " · ".join(" ".join(label.stripped_strings) for label in labels)
        drawing.insert_before(Text(f" {words} "))
    for box in body.select(_BOXES):
        box.replace_with(
            Element("pre" if "\n" in box.text.strip() else "div", children=[Text(box.text)])
        )
    for picture in body.select("img, svg:not(a *, button *)"):
        if is_among_words(picture) and (symbol := _symbol(picture)):
            picture.insert_before(Text(symbol))


def _symbol(picture: Element) -> str:
    """Older journals draw "≥" and "μ". A picture that says nothing still parts two numbers."""
    alt = (picture.attr("alt") or "").strip()
    if len(alt) == 1 and not (alt.isascii() and alt.isalpha()):
        return alt
    return " " * (neighbour(picture, -1).isdigit() and neighbour(picture, 1).isdigit())
