"""The text of a PDF, page by page."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from fansearch.reading import limits
from fansearch.reading.document import Document, Unreadable, page_mark

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe
_TIDY = {
    **dict.fromkeys([*range(9), *range(11, 32), 0xAD, 0xFFFF]),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},  # ﬁ
}
_ACCENTS = dict(zip("¨´ˆ˜ˇ", "\u0308\u0301\u0302\u0303\u030c", strict=True))
_LOOSE_ACCENT = re.compile(r"([¨´ˆ](?=[aeiouAEIOU])|˜(?=[anoN])|ˇ(?=[cerszCSZ]))(.)")  # from TeX
_NOT_A_TITLE = re.compile(r"^(untitled|microsoft word|slide \d)|\.\w{3,4}$|^\S*$", re.IGNORECASE)
_SCANNED_CHARACTERS = 40  # a page: no more than a stamp or a page number on top of the image


def read_pdf(data: bytes) -> Document:
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(data)) as pdf:
            return _read(pdf)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable(
                "encrypted_pdf", "The PDF is encrypted and needs a password."
            ) from None
        raise Unreadable("broken_pdf", "The PDF is damaged and cannot be read.") from None


def _read(pdf: pdfium.PdfDocument) -> Document:
    if len(pdf) > limits.PDF_PAGES:
        raise Unreadable("too_large", f"The PDF has over {limits.PDF_PAGES:,} pages.")
    texts = list(_page_texts(pdf))
    if not any(texts):
        raise Unreadable("scanned_pdf", "The PDF has no text layer: it is scanned and needs OCR.")
    pages = (
        f"{page_mark(number)}\n\n{text or '(This page has no text layer.)'}"
        for number, text in enumerate(texts, 1)
    )
    about = {name: " ".join(_meta(pdf, name).split()) for name in ("Title", "Author")}
    return Document(
        _rejoined("\n\n".join(pages)),
        title=_largest_text(pdf) if _NOT_A_TITLE.search(about["Title"]) else about["Title"],
        author=about["Author"] or None,
        meta={"pages": str(len(texts))},
    )


def _meta(pdf: pdfium.PdfDocument, name: str) -> str:
    try:
        return str(pdf.get_metadata_value(name))[:300].translate(_TIDY)
    except UnicodeError:
        return ""


def _page_texts(pdf: pdfium.PdfDocument) -> Iterator[str]:
    room = limits.TEXT_CHARACTERS
    for number in range(1, len(pdf) + 1):
        with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as layer:
            room -= layer.count_chars()
            if room < 0:
                raise Unreadable(
                    "too_large", f"The PDF has over {limits.TEXT_CHARACTERS:,} characters."
                )
            text = _paragraphs(layer.get_text_range().translate(_TIDY), number)
            yield "" if len(text) < _SCANNED_CHARACTERS and _is_picture(page) else text


def _is_picture(page: pdfium.PdfPage) -> bool:
    width, height = page.get_size()
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return any((x1 - x0) * (y1 - y0) > 0.7 * width * height for x0, y0, x1, y1 in boxes)


def _paragraphs(text: str, number: int) -> str:
    """Keeps the lines, and ends a paragraph where a short one ends a sentence."""
    text = _LOOSE_ACCENT.sub(
        lambda pair: unicodedata.normalize("NFC", pair[2] + _ACCENTS[pair[1]]), text
    )
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    for edge in (0, -1):
        if len(lines) > 1 and lines[edge] == str(number):
            del lines[edge]
    width = sorted(map(len, lines))[len(lines) // 2] if lines else 0
    return "".join(
        line + ("\n\n" if len(line) < 0.85 * width and line[-1] in ".?!。？！" else "\n")
        for line in lines
    ).rstrip()


def _rejoined(text: str) -> str:
    """Drops each line-end hyphen, unless it belongs to the word: C-rich, or a compound in use."""

    def join(broken: re.Match[str]) -> str:
        left, right = broken.groups()
        plain = (left[-1:] + right[:1]).islower() or (left + right).isupper()
        belongs = not plain or not right[:1].isalpha() or f"{left}-{right}".lower() in compounds
        return left + "-" * belongs + right

    compounds = set(re.findall(r"\b\w++-\w+", text.lower()))
    return re.sub(r"\b(\w++)\ufffe(\w*)", join, text).replace("\ufffe", "-")  # PDFium's mark


def _largest_text(pdf: pdfium.PdfDocument) -> str:
    """The first upright run of the largest type on the first page: nearly always the title."""
    with closing(pdf[0]) as page, closing(page.get_textpage()) as layer:
        matrix, size, sized = raw.FS_MATRIX(), 0, []
        for index in range(min(layer.count_chars(), 3000)):
            character = chr(min(raw.FPDFText_GetUnicode(layer, index), 0xD7FF))
            if character.isalnum() and raw.FPDFText_GetMatrix(layer, index, matrix):
                size = round(raw.FPDFText_GetFontSize(layer, index) * abs(matrix.d))
            sized.append((size, character))
    runs = [
        (size, " ".join("".join(character for _, character in run).translate(_TIDY).split()))
        for size, run in groupby(sized, key=lambda pair: pair[0])
    ]
    titles = [run for run in runs if len(run[1]) > 5]
    title = max(titles, key=lambda run: run[0], default=(0, ""))[1]
    return _rejoined(title) if len(title) <= 180 else ""
