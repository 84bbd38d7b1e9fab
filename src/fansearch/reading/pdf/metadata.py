"""What a PDF says about itself: its title, author and bookmarks."""

import re
from collections import defaultdict
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import pypdfium2 as pdfium

from fansearch.reading.pdf.glyphs import tidy
from fansearch.untrusted import one_line

_NOT_A_TITLE = re.compile(r"^(untitled|microsoft word|slide \d)|\.\w{3,4}$|^\S*$", re.IGNORECASE)
_MOST_BOOKMARKS = 20_000


class Bookmark(NamedTuple):
    """An entry of the PDF's own outline."""

    title: str
    depth: int


def stated(pdf: pdfium.PdfDocument) -> tuple[str, str]:
    """The title, unless it is only a file's name, and the author."""
    title, author = _field(pdf, "Title"), _field(pdf, "Author")
    return "" if _NOT_A_TITLE.search(title) else title, author


def bookmarks(pdf: pdfium.PdfDocument) -> dict[int, list[Bookmark]]:
    """By the number of the page that each leads to."""
    pages = defaultdict(list)
    for entry in islice(pdf.get_toc(), _MOST_BOOKMARKS):
        place = entry.get_dest()
        if place and (index := place.get_index()) is not None:
            with suppress(UnicodeError):
                pages[index + 1].append(Bookmark(entry.get_title(), entry.level))
    return pages


def _field(pdf: pdfium.PdfDocument, name: str) -> str:
    try:
        return tidy(one_line(pdf.get_metadata_value(name)[:300]))
    except UnicodeError:
        return ""
