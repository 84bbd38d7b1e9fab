"""Open or name the frames of a page, so that their text is not lost without a word."""

import re

from fansearch.reading.html.dom import MAX_TAGS, Element, Text, parse, refuse_over

_FRAMES = (
    ":is(frame[src], iframe[src], :is(embed, object):is([type$=pdf], [src$=pdf], [data$=pdf]))"
    ":not(noscript *, object *, [hidden], [src=''], [src^='about:'], [src^='javascript:'],"
    "[src*=captcha i])"
)
_NO_SIZE = re.compile(r"(?<![\w-])(?:width|height)\s*:\s*[01](?:px)?\s*(?:[;!]|$)|display:\s*none")


def name_frames(body: Element) -> None:
    """A frame gives the text that it holds, or else a link to where its text is."""
    holding = list(filter(_is_shown, body.select("iframe[srcdoc]:not([hidden])")))
    pages = [frame.attr("srcdoc") or "" for frame in holding]
    refuse_over(MAX_TAGS, sum(page.count("<") for page in pages), "tags")
    for frame, page in zip(holding, pages, strict=True):
        if inside := parse(page).select_one("body:not(:empty)"):
            frame.replace_with(Element("div", children=list(inside)))
    for frame in filter(_is_shown, body.select(_FRAMES)):
        name = (frame.attr("title") or "").strip()[:100]
        label = Text(f"Frame: {name}" if name else "Frame")
        source = frame.attr("src") or frame.attr("data") or ""
        link = Element("a", {"href": source, "data-frame": ""}, [label])
        frame.replace_with(Element("div", children=[link]))


def _is_shown(frame: Element) -> bool:
    """A tracker has no size."""
    size = f"width:{frame.attr('width')};height:{frame.attr('height')};{frame.attr('style')}"
    return not _NO_SIZE.search(size)
