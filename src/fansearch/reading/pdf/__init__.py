"""A PDF as Markdown: the words from PDFium's text layer, laid out with liteparse as the guide."""

import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from liteparse import LiteParse, ParseError
from liteparse.types import ParsedPage

from fansearch.reading import limits, markup
from fansearch.reading.document import Document, Unreadable, page_mark
from fansearch.reading.pdf import annotations
from fansearch.reading.pdf.glyphs import UNKNOWN, rejoined
from fansearch.reading.pdf.headings import Headings
from fansearch.reading.pdf.layout import into_blocks
from fansearch.reading.pdf.lines import usual_setting
from fansearch.reading.pdf.margins import Margins
from fansearch.reading.pdf.metadata import bookmarks, stated
from fansearch.reading.pdf.model import Line, Word
from fansearch.reading.pdf.scripts import with_late_scripts
from fansearch.reading.pdf.words import read_words
from fansearch.reading.pdf.writing import write_blocks
from fansearch.reading.sanitize import sanitized_text

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe
_BATCH = 50  # pages in memory at once
_SCANNED_CHARACTERS = 40  # a page: no more than a stamp or a page number on top of the image
_BLANK = "(This page has no text layer.)"
_UNMAPPED = "(The text of this page cannot be read: its font has no Unicode map.)"
_DAMAGED = "(This page is damaged and cannot be read.)"


def read_pdf(data: bytes) -> Document:
    """Raises `Unreadable` where no page has text that can be read."""
    data = data[data.find(b"%PDF-") :]  # else liteparse would look for another format
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(data)) as pdf:
            return _Reader(pdf).read(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            message = "The PDF is encrypted and needs a password."
            raise Unreadable("encrypted_pdf", message) from None
        raise _broken() from None
    except ParseError:
        raise _broken() from None


@dataclass
class _Page:
    """One page on its way from words to blocks."""

    number: int
    layout: ParsedPage | None
    words: list[Word] = field(default_factory=list)
    margins: list[Line] = field(default_factory=list)
    fault: str = ""


class _Reader:
    """Reads one file, a batch of pages at a time."""

    def __init__(self, pdf: pdfium.PdfDocument) -> None:
        if len(pdf) > limits.PDF_PAGES:
            raise Unreadable("too_large", f"The PDF has over {limits.PDF_PAGES:,} pages.")
        self._pdf = pdf
        self._margins = Margins(len(pdf))
        self._headings = Headings(bookmarks(pdf))
        self._characters = 0

    def read(self, data: bytes) -> Document:
        texts = list(self._texts(data))
        faults = set(texts) <= {_BLANK, _UNMAPPED, _DAMAGED}
        if faults and _UNMAPPED in texts:
            message = (
                "The PDF's text cannot be read: its fonts have no Unicode map, so it needs OCR."
            )
            raise Unreadable("unreadable_pdf", message)
        if faults and _BLANK in texts:
            raise Unreadable(
                "scanned_pdf", "The PDF has no text layer: it is scanned and needs OCR."
            )
        if faults:
            raise _broken()
        pages = (markup.joined(page_mark(number), text) for number, text in enumerate(texts, 1))
        title, author = stated(self._pdf)
        return Document(
            rejoined(markup.joined(*pages)),
            title=title or rejoined(self._headings.title),
            author=author or None,
            meta={"pages": str(len(texts))},
        )

    def _texts(self, data: bytes) -> Iterator[str]:
        parser = LiteParse(
            ocr_enabled=False,
            quiet=True,
            output_format="text",
            max_pages=limits.PDF_PAGES,
            continue_on_page_error=True,
            keep_headers_footers=True,
            extract_links=False,
            extract_blocks=True,
            extract_annotations=True,
            extract_form_fields=True,
        )
        for batch in parser.parse_batches(data, _BATCH):
            layouts = {page.page_num: page for page in batch.result.pages}
            numbers = range(batch.start_page, batch.end_page + 1)
            pages = [self._page(number, layouts.get(number)) for number in numbers]
            if words := [word for page in pages for word in page.words]:
                self._headings.body = usual_setting(words)
            yield from map(self._text, pages)

    def _page(self, number: int, layout: ParsedPage | None) -> _Page:
        try:
            with closing(self._pdf[number - 1]) as page, closing(page.get_textpage()) as layer:
                self._characters += layer.count_chars()
                markup.refuse_over_limit(self._characters)
                words, height = read_words(page, layer), page.get_height()
                text = "".join(word.text for word in words)
                if len(text) < _SCANNED_CHARACTERS and _is_picture(page):
                    return _Page(number, layout, fault=_BLANK)
        except pdfium.PdfiumError:
            return _Page(number, layout, fault=_DAMAGED)
        if text.count(UNKNOWN) > 0.9 * len(text):
            return _Page(number, layout, fault=_UNMAPPED)
        return _Page(number, layout, words, self._margins.note(words, number, height))

    def _text(self, page: _Page) -> str:
        running = self._margins.running(page.margins, page.number)
        words = with_late_scripts([word for word in page.words if word not in running])
        words += annotations.form_values(page.layout)
        for number, word in enumerate(words):
            word.number = number
        blocks = self._headings.mark(
            into_blocks(words, page.layout, self._headings.body[0]), page.number
        )
        text = write_blocks(blocks, self._headings.body)
        text = markup.joined(page.fault, text, *annotations.notes(page.layout))
        return sanitized_text(text) if text or running else _BLANK


def _is_picture(page: pdfium.PdfPage) -> bool:
    width, height = page.get_size()
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return any((x1 - x0) * (y1 - y0) > 0.7 * width * height for x0, y0, x1, y1 in boxes)


def _broken() -> Unreadable:
    return Unreadable("broken_pdf", "The PDF is damaged and cannot be read.")
