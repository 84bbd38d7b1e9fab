"""Bytes to Markdown, by what the bytes are rather than by what the server calls them."""

import re

from fansearch.reading import limits
from fansearch.reading.document import Document, Unreadable
from fansearch.reading.html import decode_text, read_html

# The MIME Sniffing Standard's bytes that no text holds.
_BINARY = re.compile(rb"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_PDF = re.compile(rb"\s*%PDF-|.{0,1024}?%PDF-\d\.\d\s+(?:%[^\r\n]{0,99}\s+){0,3}\d+ \d+ obj", re.S)
_HTML_DOCUMENT = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html|head|body)\b", re.I)
_HTML_TAG = re.compile(r"\s*<(?:!--|(?:meta|title|script|div|p|h\d|table|main|article)[\s>])", re.I)
_WALLS = {
    "blocked": "The site showed a block page instead of the content",
    "captcha": "The site asked for proof of being human (a CAPTCHA) instead of the content",
    "login": "The site asked for a login instead of showing the content",
}


def to_markdown(data: bytes, url: str = "", content_type: str = "") -> str:
    """The Markdown of a page or PDF. Raises a `ValueError` that names why there is none."""
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"data must be bytes, not {type(data).__name__}.")
    return checked(convert(bytes(data), url or "", content_type or "")).markdown


def is_pdf(data: bytes) -> bool:
    return bool(_PDF.match(data[:2048]))


def convert(data: bytes, url: str, content_type: str) -> Document:
    pdf = is_pdf(data)
    limit = limits.PDF_BYTES if pdf else limits.PAGE_BYTES
    if len(data) > limit:
        raise Unreadable("too_large", f"The file is over {limit // limits.MEGABYTE} MB.")
    if pdf:
        from fansearch.reading.pdf import read_pdf

        return read_pdf(data)
    start = decode_text(data[:2048], content_type)
    if _is_html(start, media_type(content_type)):
        return read_html(data, url, content_type)
    text = decode_text(data, content_type).replace("\r\n", "\n").strip("\n")
    heading = re.match(r"# +(.{1,200})$", text[:300], re.MULTILINE)
    return Document(text, title=heading[1].strip() if heading else "")


def checked(document: Document) -> Document:
    """The document, unless it is a wall or has no text."""
    if document.wall:
        raise Unreadable(document.wall, _WALLS[document.wall] + ".")
    if not document.markdown.strip():
        if document.script_shell:
            raise Unreadable("needs_browser", "The page has no text until its scripts have run.")
        raise Unreadable("empty", "The page has no text.")
    return document


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def _is_html(start: str, declared: str) -> bool:
    """Tells HTML from other text, and refuses what is neither."""
    if _HTML_DOCUMENT.match(start):
        return True
    if len(_BINARY.findall(start.encode(errors="replace"))) > len(start) // 100:
        raise Unreadable("binary", "This is a binary file, not a page, a PDF or text.")
    if "html" in declared:
        return "<" in start or not start.lstrip().startswith(("{", "["))
    named = declared.startswith("text/") or declared.endswith(("json", "xml"))
    return not named and bool(_HTML_TAG.match(start) or re.search("</(p|div|h1|title)>", start))
