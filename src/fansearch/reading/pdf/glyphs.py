"""From what a font's glyphs claim to be, to the characters that a reader sees."""

import re
import unicodedata

from fansearch.text import SURROGATE

UNKNOWN = "\ufffd"
BROKEN = "\ufffe"  # a hyphen that ends a line

_PRESENTATION_FORMS = (*range(0xFB00, 0xFDF0), *range(0xFE70, 0xFEFD))  # ﬁ, and Arabic's shapes
_TIDY = {
    **dict.fromkeys([*range(32), 0xFFFF, *range(0xFDD0, 0xFDF0)]),
    **{code: unicodedata.normalize("NFKC", chr(code)).strip() for code in _PRESENTATION_FORMS},
    2: BROKEN,
    0xAD: BROKEN,
}
_TEX_LIGATURES = dict(zip("\x0b\x0c\r\x0e\x0f\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬂﬃﬄ" * 2, strict=True))
_LIGATURE = "(?:f[filtj]|ff[il]|t[ti]|Th)"
_ACCENTS = dict(zip("¨´ˆ˜ˇ", "\u0308\u0301\u0302\u0303\u030c", strict=True))
_LOOSE_ACCENT = re.compile(r"([¨´ˆ](?=[aeiouAEIOU])|˜(?=[anoN])|ˇ(?=[cerszCSZ]))(.)")  # from TeX
_DOUBLED = re.compile(r"([\U0001d400-\U0001d7cb])\1")  # Word maps each letter of a formula twice
_IN_ADDRESS = re.compile(r"(?:://|www\.|@)\S*$")


def readable(characters: list[str], unmapped: list[int]) -> list[str]:
    """Where a font has no Unicode map, PDFium gives its glyph numbers as if they were characters.

    Often they are, and then vowels and digits are common and control codes rare.
    """
    codes = [characters[at] for at in unmapped if characters[at] != " "]
    usual = sum(code in "aeiouAEIOU0123456789" for code in codes)
    controls = sum(code < " " for code in codes)
    trusted = usual >= len(codes) / 4 and controls <= len(codes) / 20
    for at in unmapped:
        code = _TEX_LIGATURES.get(characters[at], characters[at])
        characters[at] = code if code == " " or (trusted and code > " ") else UNKNOWN
    return characters


def tidy(text: str) -> str:
    """With surrogate pairs joined, and a font's odd characters replaced."""
    if SURROGATE.search(text):
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _DOUBLED.sub(r"\1", text.translate(_TIDY))


def with_ligatures(word: str, other_reading: str) -> str:
    """Fills an unknown glyph with the ligature that liteparse finds there, by its name."""
    letters = re.search(rf"[a-zA-Z]*{UNKNOWN}[a-z]+|[a-zA-Z]{{2,}}{UNKNOWN}", word)
    if not letters:
        return word
    found = set(re.findall(rf"\b{letters[0].replace(UNKNOWN, _LIGATURE)}\b", other_reading))
    return word.replace(letters[0], found.pop()) if len(found) == 1 else word


def with_accents(text: str) -> str:
    """With each accent that was drawn apart put on its letter."""
    return _LOOSE_ACCENT.sub(
        lambda pair: unicodedata.normalize("NFC", pair[2] + _ACCENTS[pair[1]]), text
    )


def rejoined(text: str) -> str:
    """Drops each line-end hyphen, unless it belongs: in C-rich, a web address or a compound."""

    def join(broken: re.Match[str]) -> str:
        left, right = broken.groups()
        ends = left[-1] + right[0]
        one_word = ends.isalpha() and (ends.islower() or (left + right).isupper())
        address = _IN_ADDRESS.search(text[max(0, broken.start() - 80) : broken.start()])
        belongs = not one_word or address or is_compound(left.lower(), right.lower())
        return left + "-" * bool(belongs) + right

    def is_compound(left: str, right: str) -> bool:
        """The file has it elsewhere, or has both of its halves and never the two as one word."""
        halves = min(len(left), len(right)) > 3 and {left, right} <= words
        return f"{left}-{right}" in compounds or (halves and left + right not in words)

    if BROKEN not in text:
        return text
    words = set(re.findall(rf"[\w{BROKEN}]+", text.lower()))
    compounds = set(re.findall(r"\b\w++-\w+", text.lower()))
    return re.sub(rf"\b(\w++){BROKEN}(\w+)", join, text).replace(BROKEN, "-")
