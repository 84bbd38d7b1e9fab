"""Which kind of file some bytes are, told without a parser and from their start alone."""

import re

PDF = "application/pdf"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
EPUB = "application/epub+zip"
ZIP = "application/zip"
OLD_OFFICE = "application/x-ole-storage"  # also any Office file that has a password
RTF = "application/rtf"
CSV = "text/csv"
NOTEBOOK = "application/x-ipynb+json"
RSS = "application/rss+xml"
ATOM = "application/atom+xml"

_PROLOG = r"\s*(?:(?:<\?[^>]*>|<!--.*?-->|<!DOCTYPE[^>]*>)\s*)*+"
_SIGNATURES = {
    RTF: re.compile(r"\s*\{\\rtf"),
    RSS: re.compile(_PROLOG + r"<(?:rss[\s>]|rdf:RDF[^>]*purl\.org/rss/)", re.DOTALL),
    ATOM: re.compile(_PROLOG + r"<(?:\w+:)?feed[\s>]", re.DOTALL),
    NOTEBOOK: re.compile(r'\s*\{\s*"(?:nbformat"|cells"\s*:\s*\[.*"cell_type")', re.DOTALL),
}
_PDF = re.compile(rb"\s*%PDF-|.{0,1024}?%PDF-\d\.\d\s+(?:%[^\r\n]{0,99}\s+){0,3}\d+ \d+ obj", re.S)
_NAMED_INSIDE = re.compile(rb"application/(?:epub\+zip|vnd\.oasis\.opendocument\.[a-z]+)")
_MAIN_PARTS = {
    b"word/document": DOCX,
    b"xl/workbook": XLSX,
    b"ppt/presentation": PPTX,
    b"META-INF/container.xml": EPUB,
}
_CSV_TYPES = re.compile(r"/(?:x-)?(?:csv|tsv|(?:comma|tab)-separated-values)$")
_CSV_PATH = re.compile(r"[^?#]*\.[ct]sv(?:[?#]|$)", re.IGNORECASE)
_NOTEBOOK_PATH = re.compile(r"[^?#]*\.ipynb(?:[?#]|$)", re.IGNORECASE)


def binary_type(data: bytes) -> str | None:
    """The media type of a binary document, or None for other bytes."""
    if data.startswith(b"PK\x03\x04"):
        if named := _NAMED_INSIDE.search(data, 0, 200):
            return named[0].decode()
        # The list of parts is at the end, after any file that is embedded in this one.
        place, kind = max((data.rfind(part), kind) for part, kind in _MAIN_PARTS.items())
        return kind if place >= 0 else ZIP
    if data.startswith(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"):
        return OLD_OFFICE
    return PDF if _PDF.match(data[:2048]) else None


def text_type(start: str, url: str, declared: str) -> str | None:
    """CSV has no signature, so its type or name decides, unless a page came in its place."""
    for kind, signature in _SIGNATURES.items():
        if signature.match(start):
            return kind
    if start.lstrip().startswith("{"):
        return NOTEBOOK if declared == NOTEBOOK or _NOTEBOOK_PATH.match(url) else None
    named = _CSV_TYPES.search(declared) or _CSV_PATH.match(url)
    return CSV if named and not start.lstrip().startswith("<") else None
