"""Pages whose content is at another address: frames and `<meta>` redirects."""

import re

from fansearch.reading.html.boxes import SENTENCE, Box, size_of
from fansearch.reading.html.dom import Element, Text, Tree
from fansearch.reading.html.links import web_address

_FORWARDING_SECONDS = 10  # a longer delay is a session's timeout, not a redirect
_NOTICE = 500  # "This page has moved" and the like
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


def forwards_to(tree: Tree, content: Box, url: str, is_shell: bool) -> str | None:
    """Where the content is, if this page has next to none of its own. A shell's is yet to come."""
    if content.size > _NOTICE:
        return None
    delay, target = tree.meta_refresh(url) or (0, url)
    if target == url or delay > _FORWARDING_SECONDS:
        frames = content.element.select("a[data-frame]")
        if is_shell or len(frames) != 1 or content.size - size_of(frames[0].text) >= SENTENCE:
            return None
        target = frames[0].attr("href") or ""
    address = web_address(target.strip(), tree.base_url(url))
    return None if address == url else address
