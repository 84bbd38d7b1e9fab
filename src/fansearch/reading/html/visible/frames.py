"""Name the frames of a page, so that their text is not lost without a word."""

import re

from fansearch.reading.html.dom import Element, Text

_FRAMES = (
    ":is(frame[src], iframe[src], :is(embed, object):is([type$=pdf], [src$=pdf], [data$=pdf]))"
    ":not(noscript *, object *, [hidden], [src=''], [src^='about:'], [src^='javascript:'],"
    "[src*=captcha i])"
)
_NO_SIZE = re.compile(r"(?<![\w-])(?:width|height)\s*:\s*[01](?:px)?\s*(?:[;!]|$)|display:\s*none")


def name_frames(body: Element) -> None:
    """Put a link in the place of each frame, whose text is not in this page."""
    for frame in body.select(_FRAMES):
        size = f"width:{frame.attr('width')};height:{frame.attr('height')};{frame.attr('style')}"
        if not _NO_SIZE.search(size):  # else a tracker
            name = (frame.attr("title") or "").strip()[:100]
            label = Text(f"Frame: {name}" if name else "Frame")
            source = frame.attr("src") or frame.attr("data") or ""
            link = Element("a", {"href": source, "data-frame": ""}, [label])
            frame.replace_with(Element("div", children=[link]))
