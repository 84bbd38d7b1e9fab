"""What an HTML page holds besides its main content."""

from fansearch.reading.html.dom import parse, render
from fansearch.reading.html.visible import keep_visible_text

_FORWARDING_SECONDS = 10  # a longer delay is a session's timeout, not a redirect


def whole_text(data: bytes, content_type: str) -> str:
    """With sidebars, comments and footers: a quote from those is on the page too."""
    body = parse(data, content_type).select_one("body")
    if body is None:
        return ""
    keep_visible_text(body)
    return render(body)


def forwarded_to(data: bytes, url: str, content_type: str) -> str | None:
    """Where a `<meta http-equiv="refresh">` sends the reader."""
    delay, target = parse(data, content_type).meta_refresh(url) or (0, url)
    return target if target != url and delay <= _FORWARDING_SECONDS else None
