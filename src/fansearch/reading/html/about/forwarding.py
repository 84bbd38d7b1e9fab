"""Pages whose content is at another address: frames and `<meta>` redirects."""

from fansearch.reading.html.content.boxes import Box
from fansearch.reading.html.dom import Tree
from fansearch.reading.html.sizes import SENTENCE, size_of
from fansearch.reading.html.writing.links import web_address

_FORWARDING_SECONDS = 10  # a longer delay is a session's timeout, not a redirect
_NOTICE = 500  # "This page has moved" and the like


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
