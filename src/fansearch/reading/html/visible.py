"""Reduce a tree to what a reader without scripts could see as text."""

from fansearch.reading.html.boxes import size_of
from fansearch.reading.html.dom import Element, Text

_NOT_TEXT = (
    "script, style, link, meta, title, template, svg, canvas, iframe, object, embed, video, audio,"
    "img, source, input, select, textarea, datalist, noembed, noframes, rt, rp"
)
_LINE_NUMBERS = ".linenos, .lineno, .linenodiv, td.gutter, .rouge-gutter, .line-numbers-rows"
_FORMULAS = "math, script[type^='math/tex']"


def keep_visible_text(body: Element) -> None:
    for template in body.select("template[shadowrootmode]"):
        template.replace_with(*(node for content in template for node in content))
    _write_formulas(body)
    body.remove(_NOT_TEXT).remove(_LINE_NUMBERS)
    # Some forums put the whole thread in <noscript>; elsewhere it holds a notice or a tracker.
    body.strip_tags("noscript noscript")
    if fallbacks := body.select("noscript"):
        half = size_of(body.text) / 2
        for fallback in fallbacks:
            if size_of(fallback.text) < half:
                fallback.decompose()


def _write_formulas(body: Element) -> None:
    """Put a formula's TeX source in place of its layout, which as text would be a jumble."""
    body.remove(".katex-html, .MathJax_Preview")
    for formula in body.select(_FORMULAS):
        if formula.tag == "script":
            source: str | None = formula.text
        else:
            note = formula.select_one(":scope > semantics > annotation[encoding$=tex i]")
            source = note.text if note else formula.attr("alttext")
        if source and source.strip():
            # Wikis hide the formula and show a picture of it.
            if isinstance(holder := formula.parent, Element) and holder.tag == "span":
                holder.attrs.clear()
            formula.replace_with(Element("code", children=[Text(f"${source.strip()}$")]))
