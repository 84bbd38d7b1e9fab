"""Writes into an RTF file what the converter would otherwise lose or get wrong."""

import re
from dataclasses import dataclass, replace

from fansearch.reading.files.archive import broken
from fansearch.reading.files.blocks import COMMENT, MARGIN, RUNNING
from fansearch.reading.markup import END, LOWERED, RAISED
from fansearch.reading.symbols import as_drawn

_TOKEN = re.compile(
    rb"(?:\\\*(?=\\annotation))?\\([a-zA-Z]+)(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})"
    rb"|\\.|[{}]|[^\\{}\r\n]+|([\r\n]+)",
    re.DOTALL,
)
_DEEPEST = 1000
_POSITIONS = {b"super": RAISED, b"up": RAISED, b"sub": LOWERED, b"dn": LOWERED}
_CHARACTERS = (b"u", b"endash", b"emdash")
_RUNNING = re.compile(rb"(?:head|foot)er[lrf]?")
_SYMBOL_FONT = re.compile(
    rb"\\f(\d+)\\f(?:[^{};]|\{[^{}]{0,60}\}){0,99}?(?<=[\d} ])(?<![a-zA-Z] )(Symbol|Wingdings)[;{]"
)
# Word writes an inserted symbol as a field with no result.
_SYMBOL_FIELD = re.compile(
    rb'\{\\field\{\\\*\\fldinst[^"]{0,200}?SYMBOL (\d{2,3}) \\\\f "(\w+)"[^{}]*\}+'
    rb"\{\\fldrslt(?:\\\w+ ?)*\}\}"
)


@dataclass
class _Group:
    """What holds between a pair of braces."""

    output: bytearray
    position: str = ""
    font: str = ""
    hidden: bool = False
    deleted: bool = False  # as a tracked change


def prepare_rtf(data: bytes) -> tuple[bytes, bool]:
    """The marked file, and whether it was cut short. Comments and page headers go to its end."""
    data = _SYMBOL_FIELD.sub(_field_result, data)
    fonts = {number: name.decode() for number, name in _SYMBOL_FONT.findall(data)}
    body, margins = bytearray(), bytearray()
    groups = [_Group(body)]
    is_marked, last_word = False, None
    for token in _TOKEN.finditer(data):
        group, word, written = groups[-1], token[1], token[0]
        if token[4]:  # a line break, which means nothing but may end a control word
            group.output += written
            continue
        is_text = word in _CHARACTERS or (word is None and written not in (b"{", b"}", rb"\*"))
        if is_text and (group.hidden or group.deleted):
            continue
        if is_marked != (is_text and bool(group.position)):
            is_marked = not is_marked
            group.output += _escaped(group.position if is_marked else END)
        if is_text and group.font:
            written = _in_font(token, group.font, is_fallback=last_word == b"u")
        elif written == b"{":
            groups.append(replace(group))
            if len(groups) > _DEEPEST:
                raise broken()
        elif written == b"}" and len(groups) > 1:
            groups.pop()
            if groups[-1].output is not group.output:
                body += b"}"
        elif word and (word == b"annotation" or _RUNNING.fullmatch(word)):
            label = COMMENT if word == b"annotation" else RUNNING
            written = rb"\par\pard\plain " + _escaped(MARGIN + label) + rb"{\pard "
            group = groups[-1] = _Group(margins)
        elif word:
            _obey(group, word, token[2], fonts)
        group.output += written
        last_word = word
    is_cut = len(groups) > 1
    end = len(body) if is_cut else body.rfind(b"}")
    return bytes(body[:end] + margins + body[end:]), is_cut


def _obey(group: _Group, word: bytes, number: bytes | None, fonts: dict[bytes, str]) -> None:
    is_on = number != b"0"
    if position := _POSITIONS.get(word):
        if is_on or group.position == position:
            group.position = position * is_on
    elif word == b"nosupersub":
        group.position = ""
    elif word == b"plain":
        group.position, group.font, group.hidden, group.deleted = "", "", False, False
    elif word == b"v":
        group.hidden = is_on
    elif word == b"deleted":
        group.deleted = is_on
    elif word in (b"f", b"fcharset"):  # the second starts a font's name, which must stay
        group.font = fonts.get(number or b"", "") if word == b"f" else ""


def _in_font(token: re.Match[bytes], font: str, *, is_fallback: bool) -> bytes:
    """`\\u` is followed by a fallback character for old readers, which is not text."""
    word, number, code, _ = token.groups()
    if word == b"u" and number:
        return rb"\u%d " % ord(as_drawn(chr(int(number) % 0x10000), font))
    if code:
        return token[0] if is_fallback else _escaped(as_drawn(chr(int(code, 16)), font))
    if token[0].startswith(b"\\"):
        return token[0]
    text = token[0][is_fallback:].decode("latin-1")
    return token[0][:is_fallback] + _escaped(as_drawn(text, font))


def _field_result(field: re.Match[bytes]) -> bytes:
    return _escaped(as_drawn(chr(int(field[1])), field[2].decode()))


def _escaped(text: str) -> bytes:
    """RTF counts in signed 16 bits."""
    codes = (code - 0x10000 * (code > 0x7FFF) for code in map(ord, text))
    return rb"{\uc0%s}" % b"".join(rb"\u%d " % code for code in codes)
