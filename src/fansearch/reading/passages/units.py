"""Text as the units that a quote must get right: words, numbers, signs and raised text."""

import re
import unicodedata
from typing import NamedTuple

from fansearch.text import raised

BARRIER = "\0"
"""No quote can reach across this."""

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30fa\u3400-\u9fff\uf900-\ufaff"
_ACCENTS = "\u0300-\u036f\u0590-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff"  # not in \w
_SUPERSCRIPTS = "²³¹⁰-ⁿ\u02b0-\u02b8\u02e1-\u02e3\u1d2c-\u1d61"
_FRACTIONS = "¼-¾⅐-⅞"
_CURRENCIES = "$¢£¥\u20a0-\u20bf"
_LETTER = rf"(?:[^\W\d_{_UNSPACED}{_SUPERSCRIPTS}{_FRACTIONS}₀-₉]|[{_ACCENTS}](?<!\d))"
_UNIT = re.compile(
    rf"""(?P<word>{_LETTER}+(?:(?:['’ʼ‘´`]|[-‐‑]\n?|[\u200c\u200d\u2060]){_LETTER}+)*)
      | (?P<number>(?:(?<![\w.)\]"”])\.)?\d+(?:[.,:/'’_·⁄٫٬．]\d+)* | [₀-₉]+ | [{_FRACTIONS}])
      # A dash before a number is a sign or a range, unless it is a word's hyphen: COVID-19.
      | (?P<minus>(?:[−－]|(?<!{_LETTER}{{2}})[-‐‑‒–—])(?:[{_CURRENCIES}])?
            (?=\s{{0,8}}[{_CURRENCIES}]?[.,]?[\d{_FRACTIONS}]))
      | (?P<raised>[{_SUPERSCRIPTS}]+
          | \^(?:[-+−–]?[^\W_{_UNSPACED}]+(?:\.\d+)?
              | \((?:[^()\n]|\([^()\n]{{0,20}}\)){{1,40}}\) | \{{[^{{}}\n]{{1,40}}\}}))
      | (?i:\[Page[ ]\d{{1,4}}\]) | (?<=[A-Za-z])\# | !(?==)
      | (?:(?<=\d)|(?<=\d[ ]))[*/·](?=[ ]?\d)
      | [{_UNSPACED}{_CURRENCIES}{BARRIER}ー%‰％+=<>±×÷°~&✓✔✗✘＋＜-＞\u2190-\u2211\u2213-\u22ff]""",
    re.VERBOSE,
)
_SAME = str.maketrans("’ʼ‘´`‐‑‒–—−－⁄", "'''''-------/", "\u200c\u200d\u2060")

_NOTE = re.compile(r"\^\((?:\d{1,3}(?:[,-]\d{1,3})*|[a-z])\)")
_BEFORE_A_NOTE = re.compile(
    rf"(?:[.,;:!?”\"’。，、{_UNSPACED}]|{_LETTER}{{3}}\)?|\b(?:19|20)\d\d\)?|[A-Z]{{3}}-?\d+)\Z"
)
_FIRST_NOTE = re.compile(r"\^\(1\b")
_COMMON_POWERS = ("^(2)", "^(3)", "^(n)")
_OPERAND = re.compile(rf"[/÷×*·=+] ?\(?{_LETTER}+\)?\Z")
_NUMERALS = re.compile(
    "[\\d〇一二三四五六七八九十百千万萬億亿][〇一二三四五六七八九十百千万萬億亿]"
)
_SHORT_WORD = re.compile(rf"{_LETTER}{{2}}\Z")
_BEFORE_A_POWER = re.compile(
    r"(?:met(?:er|re)s?|[米里尺]|(?<![a-z])(?:[cmk]m|miles?|inch(?:es)?|f(?:oo|ee)t|yards?"
    r"|sec(?:onds?)?|min|mol|rad|sin|cos|tan|log|sigma|chi))\Z",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}[ \xa0\u2009\u202f]\d{3}(?!\d)")


class Unit(NamedTuple):
    """`key` is the same however the unit was typeset."""

    key: str
    kind: str | None
    start: int
    end: int


def units_of(text: str) -> list[Unit]:
    """Words may be joined or parted, since PDFs do both. A number is fenced, so it cannot be."""
    return [
        Unit(_key(found[0], found.lastgroup), found.lastgroup, *found.span())
        for found in _UNIT.finditer(text)
    ]


def with_notes(text: str, units: list[Unit]) -> list[Unit]:
    """The units, with the kind "note" for raised text that is a footnote's mark and no power."""
    has_first = any(unit.kind == "raised" and _FIRST_NOTE.match(unit.key) for unit in units)
    return [
        unit._replace(kind="note") if _is_note(text, unit, has_first) else unit for unit in units
    ]


def _key(text: str, kind: str | None) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.translate(_SAME)).translate(_SAME)
    text = text.casefold()
    if kind == "word":
        return text.replace("-", "").replace("\n", "").replace("`", "'")
    if kind == "raised":
        return raised("".join(text.split()).lstrip("^({").rstrip(")}"), following="a") or "^"
    return f"({text})" if kind == "number" else text


def _is_note(text: str, unit: Unit, has_first: bool) -> bool:
    """A 2 on a word squares it, unless the text has a note 1 and the word is in no formula."""
    if unit.kind != "raised" or not _NOTE.fullmatch(unit.key):
        return False
    before = text[max(unit.start - 24, 0) : unit.start]
    if unit.key == "^(2)" and _SHORT_WORD.search(before) and not has_first:
        return False
    if unit.key in _COMMON_POWERS and _OPERAND.search(before):
        return False
    if _BEFORE_A_POWER.search(before):
        return False
    is_rare = unit.key not in _COMMON_POWERS
    return bool(_BEFORE_A_NOTE.search(before) or (is_rare and _SHORT_WORD.search(before)))


def belong_together(text: str, left: Unit, right: Unit) -> bool:
    """Whether one neighbour would mislead without the other: -5, 10^6, 1 500, 5k, √2, 三十."""
    if left.end < right.start:
        return text[left.start] == "−" or bool(
            left.kind == right.kind == "number" and _THOUSANDS.match(text, left.start, right.end)
        )
    if left.kind in ("raised", "note"):
        return right.kind in ("raised", "note")
    if right.kind in ("raised", "note"):
        return right.kind == "raised"
    is_numeral = _NUMERALS.match(text, left.end - 1)
    return bool((left.kind and right.kind) or left.key == "√" or is_numeral)
