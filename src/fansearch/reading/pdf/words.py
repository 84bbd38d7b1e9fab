"""The words of a page's text layer, with their places. All text that we give comes from here."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import compress, groupby, pairwise, repeat

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from fansearch.reading.pdf import direction
from fansearch.reading.pdf.glyphs import UNKNOWN, readable, tidy
from fansearch.reading.pdf.model import Box, Font, Word
from fansearch.reading.symbols import without_private_codes

_ASLANT = 4  # in place of a count of turns, so that a watermark joins no line
_BOLD = re.compile(r"bold|black|heavy|demi|medi(?!um)|cmb|sfbx|[-,]Bd?$", re.IGNORECASE)
_MONOSPACED = re.compile(r"mono(?!type)|courier|consol|menlo|cmtt|sftt|nimbusmon|typewr", re.I)
# PDFium joins a line that ends in a hyphen to the next, with \x02 for the hyphen.
_TOKEN = re.compile(r"[^\s\x02]+\x02?|\x02")
_SPACED_OUT = re.compile(r"(?:.?\s)?[A-Z]{1,2} [A-Z]{1,2}(?:\s.?)?", re.DOTALL)  # T I T L E

# Called for every word. The address, unlike pypdfium2's pointer, is quick to compare.
_text_object = ctypes.cast(
    raw.FPDFText_GetTextObject, ctypes.CFUNCTYPE(ctypes.c_void_p, raw.FPDF_TEXTPAGE, ctypes.c_int)
)


class _Frame:
    """Turns the file's coordinates into those of the page as it is shown."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        left, bottom, right, top = page.get_bbox()
        self.width, self.height = page.get_size()
        self.turns = page.get_rotation() // 90
        self._matrix = [
            (1, 0, 0, -1, -left, top),
            (0, 1, 1, 0, -bottom, -left),
            (-1, 0, 0, 1, right, -bottom),
            (0, -1, -1, 0, top, right),
        ][self.turns]

    def point(self, x: float, y: float) -> tuple[float, float]:
        a, b, c, d, e, f = self._matrix
        return a * x + c * y + e, b * x + d * y + f

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        (x0, y0), (x1, y1) = self.point(left, top), self.point(right, bottom)
        return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


def read_words(page: pdfium.PdfPage, layer: pdfium.PdfTextPage) -> list[Word]:
    """In the order of drawing, less what lies off the page."""
    frame = _Frame(page)
    words = _TextLayer(layer, frame).words()
    shown = Box(0, 0, frame.width, frame.height)
    words = [word for word in words if shown.distance(*word.box.middle) <= 2 * word.size]
    for number, word in enumerate(words):
        word.number = number
    return words


class _TextLayer:
    """One page's characters, as PDFium gives them."""

    def __init__(self, layer: pdfium.PdfTextPage, frame: _Frame) -> None:
        self._layer = handle = layer.raw
        self._frame = frame
        places = range(layer.count_chars())
        codes = map(raw.FPDFText_GetUnicode, repeat(handle), places)
        characters = [chr(code) if code < 0x110000 else UNKNOWN for code in codes]
        unmapped = list(
            compress(places, map(raw.FPDFText_HasUnicodeMapError, repeat(handle), places))
        )
        self._text = "".join(readable(characters, unmapped))
        spaces = [space.start() for space in re.finditer(" ", self._text)]
        self._guessed = {at for at in spaces if raw.FPDFText_IsGenerated(handle, at)}
        self._has_spaces = len(self._guessed) < 0.75 * len(spaces)  # TeX, for one, writes none
        self._scratch = raw.FS_RECTF(), raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
        self._settings: dict[int, tuple[float, Font, int]] = {}

    def words(self) -> list[Word]:
        words: list[Word] = []
        for line in re.finditer(r"[^\r\n]+", self._text):
            if direction.RIGHT_TO_LEFT.search(line[0]):
                places = (at for at in range(*line.span()) if not self._text[at].isspace())
                words += direction.in_visual_order([self._word(at, at + 1) for at in places])
                continue
            for token in _TOKEN.finditer(self._text, *line.span()):
                for start, end in self._parts(*token.span()):
                    word = self._word(start, end)
                    word.attached = bool(words) and self._touches(words[-1], word, start)
                    word.moved = self._has_spaces and start - 1 in self._guessed
                    if not (word.attached and words[-1].absorb(word)):
                        words.append(word)
        return [word for word in words if word.text]

    def _parts(self, start: int, end: int) -> Iterable[tuple[int, int]]:
        """The spans of a word that were each drawn in one go."""
        if _text_object(self._layer, start) == _text_object(self._layer, end - 1):
            return [(start, end)]
        runs = groupby(range(start, end), key=lambda at: _text_object(self._layer, at))
        return pairwise([*(next(run) for _, run in runs), end])

    def _touches(self, before: Word, word: Word, at: int) -> bool:
        """PDFium guesses at spaces, and often wrongly where a word was drawn in parts."""
        gap = (word.start - before.end) / max(before.size, word.size)
        if not -2 < gap < 0.5 or not (before.shares_line(word) or before.carries(word)):
            return False
        if not self._text[at - 1].isspace():
            return True
        if not before.text or (self._text[at - 1] == " " and at - 1 not in self._guessed):
            return False
        around = self._text[max(at - 4, 0) : at + 3]
        if self._has_spaces and gap < 0.3 and _SPACED_OUT.fullmatch(around):
            return True
        shifted = abs(before.baseline - word.baseline) > word.size / 12
        if shifted or unicodedata.category(before.text[-1]).startswith("M"):
            return gap < 1 / 7
        return gap < 1 / 20 and before.text[-1] != "f"  # which may overhang a real space

    def _word(self, start: int, end: int) -> Word:
        first, last, x, y = self._scratch
        raw.FPDFText_GetLooseCharBox(self._layer, start, first)
        raw.FPDFText_GetLooseCharBox(self._layer, end - 1, last)
        raw.FPDFText_GetCharOrigin(self._layer, start, x, y)
        if (drawn := _text_object(self._layer, start)) not in self._settings:
            self._settings[drawn] = self._setting(start)
        size, font, turns = self._settings[drawn]
        across, down = self._frame.point(x.value, y.value)
        if turns or self._frame.turns:
            ends = (
                self._frame.box(end.left, end.bottom, end.right, end.top) for end in (first, last)
            )
            box = Box.around(ends)
        else:  # the same, in half the time
            box = Box(
                *self._frame.point(first.left, first.top),
                *self._frame.point(last.right, last.bottom),
            )
        span = (
            (across, box.right, down),
            (-down, -box.top, across),
            (-across, -box.left, -down),
            (down, box.bottom, -across),
        )[turns % 4]
        text = self._text[start:end]
        if not (text.isascii() and text.isprintable()):
            text = without_private_codes(tidy(text), font.name)
        return Word(text, box, *span, size, font, turns)

    def _setting(self, at: int) -> tuple[float, Font, int]:
        matrix, buffer, flags = raw.FS_MATRIX(), ctypes.create_string_buffer(128), ctypes.c_int()
        raw.FPDFText_GetMatrix(self._layer, at, matrix)
        raw.FPDFText_GetFontInfo(self._layer, at, buffer, len(buffer), flags)
        scale = raw.FPDFText_GetFontSize(self._layer, at)
        size = abs(scale) * math.hypot(matrix.c, matrix.d)
        angle = math.atan2(scale * matrix.b, scale * matrix.a)
        quarters = angle / (math.pi / 2) - self._frame.turns if math.isfinite(angle) else 0
        turns = round(quarters) % 4 if abs(quarters - round(quarters)) < 0.15 else _ASLANT
        if not 2 <= size < 1000:  # a bitmap font may call any size 1
            box = raw.FS_RECTF()
            raw.FPDFText_GetLooseCharBox(self._layer, at, box)
            size = max(box.top - box.bottom, 1)
        return round(size, 1), _font(buffer.value), turns


@lru_cache(maxsize=256)
def _font(full_name: bytes) -> Font:
    name = full_name.decode("latin-1").rpartition("+")[2]
    return Font(name, bool(_BOLD.search(name)), bool(_MONOSPACED.search(name)))
