"""Blocks as Markdown."""

import re
from itertools import groupby, pairwise

from fansearch.reading import markup
from fansearch.reading.pdf import direction
from fansearch.reading.pdf.lines import (
    BULLET,
    MARKER,
    SENTENCE_ENDS,
    flowing_text,
    into_lines,
    joined_up,
    line_texts,
    phrases,
)
from fansearch.reading.pdf.model import Block, Font, Line

_BULLET = re.compile(rf"^{BULLET.pattern} ?")
_LEADERS = re.compile(r"\.(?: ?\.){5,}")
_WIDEST_GAP = 60  # characters, in code


def write_blocks(blocks: list[Block], body: tuple[float, Font]) -> str:
    """`body` is the size and font of the running text."""
    texts: list[str] = []
    last = None
    for is_code, run in groupby(blocks, key=lambda block: _is_code(block, body[1])):
        if is_code:
            texts.append(markup.fenced(_code(list(run))))
            last = None
            continue
        for block in run:
            text = _text(block)
            if last and _runs_on(last, block):
                text = joined_up(texts.pop(), text)
            texts.append(text)
            last = block
    return markup.joined(*texts)


def _text(block: Block) -> str:
    if block.rows:
        rows = [
            [markup.plain(flowing_text(into_lines(cell))) for cell in row] for row in block.rows
        ]
        backward = direction.is_right_to_left("".join(map("".join, rows)))
        return markup.table([row[::-1] for row in rows] if backward else rows)
    if block.level:
        return markup.heading(markup.plain(flowing_text(block.lines)), block.level)
    return markup.plain(_paragraph(block.lines))


def _runs_on(first: Block, second: Block) -> bool:
    """A sentence that goes on in the next column."""
    if len(first.lines) < 2 or not second.lines or first.level or second.level:
        return False
    end, start = first.lines[-1][-1], second.lines[0][0]
    return end.size == start.size and end.text[-1] not in SENTENCE_ENDS and start.text[0].islower()


def _paragraph(lines: list[Line]) -> str:
    texts = [
        _LEADERS.sub(lambda dots: dots[0].replace(" ", ""), _BULLET.sub("- ", text))
        for text in line_texts(lines)
    ]
    width = max(line[-1].end for line in lines) - min(line[0].start for line in lines)
    parts = [texts[0]]
    for (line, below), text in zip(pairwise(lines), texts[1:], strict=True):
        last = parts.pop()
        parts += [last, text] if _ends_line(line, below, width) else [joined_up(last, text)]
    return "\n".join(parts)


def _ends_line(line: Line, below: Line, width: float) -> bool:
    """The break is the writer's: the next word would have fitted, or these are items of a list."""
    first, last = below[0], line[-1]
    if last.text[-1] in "-\ufffe":
        return False
    room = width - (last.end - line[0].start) - (first.end - first.start)
    listed = MARKER.fullmatch(first.text) and (
        last.text[-1] in ".;:" or MARKER.fullmatch(line[0].text)
    )
    return bool(
        (room > 4 * last.size and len(first.text) < 30)
        or listed
        or BULLET.match(first.text)
        or (len(line) < 5 and (first.text[0].isupper() or MARKER.fullmatch(first.text)))
        or len(phrases(line, 2.5)) > 1
        or any(word.text.endswith("..") or word.text == "." for word in line[-3:-1])
    )


def _is_code(block: Block, body_font: Font) -> bool:
    if body_font.monospaced or block.level or block.rows:
        return False
    return all(word.font.monospaced for line in block.lines for word in line)


def _code(blocks: list[Block]) -> str:
    """With each phrase in the column where it was."""
    words = [word for block in blocks for word in block.words]
    sample = max(words, key=lambda word: len(word.text))
    pitch = max((sample.end - sample.start) / len(sample.text), 1)
    margin = min(word.start for word in words)

    def written(line: Line) -> str:
        text, parts = "", phrases(line, 0.9)
        for part, phrase in zip(parts, line_texts(parts), strict=True):
            gap = round((part[0].start - margin) / pitch) - len(text)
            text += " " * min(max(gap, bool(text)), _WIDEST_GAP) + phrase
        return text

    return markup.joined(*("\n".join(map(written, block.lines)) for block in blocks))
