"""The Markdown that PDFs and other files are written in, with a file's own text kept as text."""

import re
from collections.abc import Sequence

from fansearch.reading import limits
from fansearch.reading.document import Unreadable
from fansearch.text import INVISIBLE, lowered, raised
from fansearch.untrusted import one_line

# Unicode's noncharacters, which no text holds, carry raised and lowered text through a parser.
RAISED, LOWERED, END = "\ufdd0", "\ufdd1", "\ufdd2"

_SCRIPT = re.compile(f"([{RAISED}{LOWERED}])([^{RAISED}{LOWERED}{END}]*){END}")
_SCRIPT_MARKS = re.compile(f"[{RAISED}{LOWERED}{END}]")
_FRACTION = re.compile(rf"(\d?){RAISED}(\d+){END}([/⁄]){LOWERED}(\d+){END}")
_INLINE_MARKUP = re.compile(r"(?<=\])\(|<(?=[a-zA-Z/!?])|`(?=``)|~(?=~~)|\\(?=[<`~])")
_NEEDS_CARE = re.compile(rf"[]<`~#\xa0]|{INVISIBLE.pattern}")
_HEADING_MARK = re.compile(r"^( *)(#{1,6}\s)", re.MULTILINE)


def plain(text: str) -> str:
    """Text that cannot turn into a link, a tag, a fence or a heading."""
    if not _NEEDS_CARE.search(text):
        return text
    text = _INLINE_MARKUP.sub(r"\\\g<0>", INVISIBLE.sub("", text).replace("\xa0", " "))
    return _HEADING_MARK.sub(r"\1\\\2", text)


def with_scripts(text: str) -> str:
    """Writes out what stands between `RAISED` or `LOWERED` and `END`."""

    def write(script: re.Match[str]) -> str:
        mark, inside = script.groups()
        after = " " * inside[-1:].isspace()
        following = after or script.string[script.end() : script.end() + 1]
        written = (raised if mark == RAISED else lowered)(inside, following)
        return " " * (inside[:1].isspace() and bool(written)) + written + after

    if not _SCRIPT_MARKS.search(text):
        return text
    for mark in (RAISED, LOWERED):  # one script may come in several pieces
        pieces = f"(?:{mark}[^{RAISED}{LOWERED}{END}]*{END}){{2,}}"
        text = re.sub(pieces, lambda run: run[0][0] + _SCRIPT_MARKS.sub("", run[0]) + END, text)
    text = _FRACTION.sub(
        lambda part: (part[1] and part[1] + " ") + "".join(part.groups()[1:]), text
    )
    for _ in range(2):  # a script may have a script of its own
        text = _SCRIPT.sub(write, text)
    return _SCRIPT_MARKS.sub(" ", text)


def heading(text: str, level: int) -> str:
    """A heading on one line; empty where there is no text."""
    return f"{'#' * min(level, 6)} {one_line(text)}" if text.strip() else ""


def item_label(number: int, style: str) -> str:
    """An item's number in the style of "1", "a", "A", "i" or "I", since a text says "see (b)"."""
    label = str(number)
    if style in ("a", "A") and 0 < number <= 26:
        label = chr(ord("a") + number - 1)
    elif style in ("i", "I") and 0 < number < 40:
        units = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
        label = "x" * (number // 10) + units[number % 10]
    return label.upper() if style.isupper() else label


def fenced(code: str, language: str = "") -> str:
    """A code block that no line of the code can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code))])
    code = code.strip("\n").rstrip()
    return f"{fence}{re.sub(r'[^a-zA-Z0-9+#-]', '', language)}\n{code}\n{fence}" if code else ""


def table(rows: Sequence[Sequence[str]]) -> str:
    """Rows of equal length, less the empty rows and columns. The first is the header."""
    columns = [column for column in zip(*filter(any, rows), strict=True) if any(column)]
    lines = [
        "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in row) + " |"
        for row in zip(*columns, strict=True)
    ]
    return "\n".join([lines[0], "|" + " --- |" * len(columns), *lines[1:]]) if lines else ""


def titled_table(rows: list[list[str]]) -> str:
    """Lone cells above the first full row are a sheet's title, and not its header."""
    rows = [row for row in rows if any(row)]
    filled = [sum(map(bool, row)) for row in rows]
    start = next((at for at, cells in enumerate(filled) if cells > 1), 0)
    if (start and filled[start] < max(filled)) or not all(row[0] for row in rows[:start]):
        start = 0
    return joined(*(row[0] for row in rows[:start]), table(rows[start:]))


def joined(*blocks: str) -> str:
    """The blocks that are not empty, with blank lines between them."""
    return "\n\n".join(filter(None, blocks))


def refuse_over_limit(characters: int) -> None:
    """Raises `Unreadable` for a text that is too long."""
    if characters > limits.TEXT_CHARACTERS:
        raise Unreadable("too_large", f"The file has over {limits.TEXT_CHARACTERS:,} characters.")
