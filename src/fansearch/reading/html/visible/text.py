"""Reduce a page to the text that a reader can see."""

from fansearch.reading.html.dom import Element
from fansearch.reading.html.sizes import size_of
from fansearch.reading.html.visible.cells import build_tables, drawn_cells, fill_cells, name_icons
from fansearch.reading.html.visible.code import mend_code
from fansearch.reading.html.visible.drawn import write_drawn_text
from fansearch.reading.html.visible.formulas import mark_shifted_text, write_formulas
from fansearch.reading.html.visible.frames import name_frames
from fansearch.reading.html.visible.hidden import settle_hidden, spoken_labels
from fansearch.reading.html.visible.sheets import apply_style_sheets

# Form fields stay, without their text: they show what a block is for.
_NOT_TEXT = (
    "script, style, link, meta, title, template, svg, canvas, iframe, object, embed, video, audio,"
    "img, source, input[type=hidden], option, optgroup, datalist, noembed, noframes, rt, rp"
)


def keep_visible_text(body: Element) -> None:
    """Runs each step of this package on the body, in place."""
    name_frames(body)
    apply_style_sheets(body)
    write_formulas(body)
    write_drawn_text(body)
    build_tables(body)
    spoken = spoken_labels(body)
    name_icons(body, spoken)
    meanings = drawn_cells(body)
    settle_hidden(body, spoken)
    body.remove(_NOT_TEXT)
    for field in body.select("textarea"):
        field.clear()
    fill_cells(meanings)
    mark_shifted_text(body)
    mend_code(body)
    # Some forums put the whole thread in <noscript>; elsewhere it holds a notice or a tracker.
    if fallbacks := body.select("noscript:not(noscript *)"):
        half = size_of(body.text) / 2
        for fallback in fallbacks:
            if size_of(fallback.text) < half:
                fallback.decompose()
