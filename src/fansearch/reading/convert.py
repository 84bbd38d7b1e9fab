"""Bytes to Markdown, by what the bytes are rather than by what the server calls them."""

import re
from dataclasses import replace

from fansearch.reading import limits, markup
from fansearch.reading.document import Document, Unreadable
from fansearch.reading.files import types
from fansearch.reading.html import decode_text, read_html
from fansearch.reading.sanitize import sanitized

# The MIME Sniffing Standard's bytes that no text holds.
_BINARY = re.compile(rb"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_HTML_DOCUMENT = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html|head|body)\b", re.I)
_HTML_TAG = re.compile(r"\s*<(?:!--|(?:meta|title|script|div|p|h\d|table|main|article)[\s>])", re.I)
_WALLS = {
    "blocked": "The site showed a block page instead of the content",
    "captcha": "The site asked for proof of being human (a CAPTCHA) instead of the content",
    "consent": "The site asked for consent (to cookies, terms or an age check) instead of showing "
    "the content",
    "login": "The site asked for a login instead of showing the content",
}


def to_markdown(data: bytes, url: str = "", content_type: str = "") -> str:
    """The Markdown of a page or file. Raises a `ValueError` that names why there is none."""
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"data must be bytes, not {type(data).__name__}.")
    return checked(convert(bytes(data), url or "", content_type or "", with_aside=False)).markdown


def file_type(data: bytes, url: str = "", content_type: str = "") -> str | None:
    """The media type of a file that needs a parser of its own; none for a page or plain text.

    The first few kilobytes are enough, though a zipped document may then be `application/zip`.
    """
    return types.binary_type(data) or types.text_type(
        decode_text(data[:2048], content_type), url, media_type(content_type)
    )


def convert(data: bytes, url: str, content_type: str, *, with_aside: bool = True) -> Document:
    """Reads a page, a file or plain text. Raises `Unreadable`."""
    kind = file_type(data, url, content_type)
    limit = limits.FILE_BYTES if kind else limits.PAGE_BYTES
    if len(data) > limit:
        raise Unreadable("too_large", f"The file is over {limit // limits.MEGABYTE} MB.")
    if kind:
        document = _read_file(kind, data, url, content_type)
        markup.refuse_over_limit(len(document.markdown))
    elif _is_html(decode_text(data[:2048], content_type), media_type(content_type)):
        return sanitized(read_html(data, url, content_type, with_aside=with_aside))
    else:
        document = Document(decode_text(data, content_type).strip("\r\n"))
    document = sanitized(document, paged="pages" in document.meta)
    heading = re.match(r"# +(.{1,200})$", document.markdown[:300], re.MULTILINE)
    return replace(document, title=document.title or (heading[1].strip() if heading else ""))


def _read_file(kind: str, data: bytes, url: str, content_type: str) -> Document:
    """Each parser is imported when its first file comes."""
    if kind == types.PDF:
        from fansearch.reading.pdf import read_pdf

        return read_pdf(data)
    if kind in (types.RSS, types.ATOM):
        from fansearch.reading.files.feed import read_feed

        return read_feed(data, url, content_type)
    if kind == types.NOTEBOOK:
        from fansearch.reading.files.notebook import read_notebook

        return read_notebook(decode_text(data, "charset=utf-8"))
    if kind == types.CSV:
        from fansearch.reading.files.delimited import read_csv

        _refuse_binary(decode_text(data[:2048], content_type))
        return read_csv(decode_text(data, content_type))
    from fansearch.reading.files import office

    if kind == types.RTF:
        return office.read_rtf(data)
    if kind == types.OLD_OFFICE:
        return office.read_old_office(data)
    return office.read_zipped(data)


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
    """A Content-Type without its parameters, in lower case."""
    return content_type.partition(";")[0].strip().lower()


def _is_html(start: str, declared: str) -> bool:
    """Tells HTML from other text, and refuses what is neither."""
    if _HTML_DOCUMENT.match(start):
        return True
    _refuse_binary(start)
    if "html" in declared:
        return "<" in start or not start.lstrip().startswith(("{", "["))
    named = declared.startswith("text/") or declared.endswith(("json", "xml"))
    return not named and bool(_HTML_TAG.match(start) or re.search("</(p|div|h1|title)>", start))


def _refuse_binary(start: str) -> None:
    if len(_BINARY.findall(start.encode(errors="replace"))) > len(start) // 100:
        raise Unreadable("binary", "This is a binary file, not a page, a document or text.")
