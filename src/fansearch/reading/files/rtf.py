"""Writes into an RTF file where its raised and lowered text is, which the converter would lose."""

import re

from fansearch.reading.markup import END, LOWERED, RAISED

_TOKEN = re.compile(rb"\\([a-zA-Z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}\r\n]+", re.DOTALL)
_HIDDEN = "hidden"
_POSITIONS = {b"super": RAISED, b"up": RAISED, b"sub": LOWERED, b"dn": LOWERED, b"v": _HIDDEN}
_RESETS = (b"nosupersub", b"plain")
_CHARACTERS = (b"u", b"endash", b"emdash")


def prepare_rtf(data: bytes) -> tuple[bytes, bool]:
    """The marked file, and whether it was cut short."""
    groups, inside = [""], False  # the position in each open group; whether a mark is open

    def mark(token: re.Match[bytes]) -> bytes:
        nonlocal inside
        word, number = token.groups()
        if token[0] == b"{":
            groups.append(groups[-1])
        elif token[0] == b"}":
            del groups[max(1, len(groups) - 1) :]
        elif word in _POSITIONS or word in _RESETS:
            position = _POSITIONS.get(word, "")
            if number != b"0":
                groups[-1] = position
            elif groups[-1] == position:
                groups[-1] = ""
        elif word in _CHARACTERS or (word is None and token[0] != rb"\*"):
            if groups[-1] == _HIDDEN:
                return b""
            opens, inside = bool(groups[-1]) and not inside, bool(groups[-1])
            return _character(groups[-1]) + token[0] if opens else token[0]
        closes, inside = inside, False
        return _character(END) + token[0] if closes else token[0]

    return _TOKEN.sub(mark, data), len(groups) > 1


def _character(mark: str) -> bytes:
    return rb"{\uc0\u%d }" % (ord(mark) - 0x10000)
