"""The converter's model of a document, written as lean Markdown."""

import re
from collections.abc import Iterable
from itertools import count

from anydoc import Block, Document, Inline, List, Table

from fansearch.reading import markup
from fansearch.reading.document import page_mark
from fansearch.reading.sanitize import sanitized_text
from fansearch.untrusted import one_line

SLIDE = "\ufdd3"  # put at the start of each slide; a noncharacter, like the marks of `markup`
MARGIN = "\ufdd4"  # starts each comment or page header that was moved to the end
COMMENT = "Comment: "
RUNNING = "Page header or footer: "
HIDDEN = "(hidden)"
NOTES = "Speaker notes: "

_LONGEST_REPEAT = 100
_WEB_LINK = re.compile(r"https?://[^\s<>]+")


class Writer:
    """Writes one document. `links` then holds its web links, in order."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._notes = {note.id: number for number, note in enumerate(document.notes, 1)}
        self.links: dict[str, None] = {}

    def markdown(self, *, slides: bool) -> str:
        """The whole document, with its footnotes."""
        notes = (
            f"[^{self._notes[note.id]}]: {one_line(self._blocks(note.blocks))}"
            for note in self._document.notes
        )
        body, mark, margins = self._blocks(self._document.blocks).partition(MARGIN)
        text = markup.joined(body, *notes, mark + margins)
        text, numbers = sanitized_text(text), count(1)
        if slides:
            start = re.compile(f"^(?:#+ )?{SLIDE}\n*", re.MULTILINE)
            text = start.sub(lambda _: page_mark(next(numbers)) + "\n\n", text)
        return text.replace(SLIDE, " ").rstrip()

    def _blocks(self, blocks: Iterable[Block]) -> str:
        return markup.joined(*map(self._block, blocks))

    def _block(self, block: Block) -> str:
        if (content := block.content) is not None:
            text = markup.with_scripts(self._inlines(content)).strip()
            return markup.heading(text, block.level or 1) if block.kind == "heading" else text
        if items := block.list:
            return self._list(items)
        if table := block.table:
            return self._table(table)
        if block.kind == "block_quote":
            return re.sub(r"(?m)^(?=.)", "> ", self._blocks(block.blocks or ()))
        if block.kind == "math":
            return f"$${block.text}$$"
        return markup.fenced(markup.with_scripts(block.text or ""), block.lang or "")

    def _inlines(self, inlines: Iterable[Inline]) -> str:
        """Neighbouring runs are escaped as one, since markup may span them."""
        written, text = [], ""
        for inline in inlines:
            if inline.kind == "text" and not (inline.style and inline.style.strike):
                text += inline.text or ""
            elif special := self._special(inline):
                written += [markup.plain(text), special]
                text = ""
        return "".join(written) + markup.plain(text)

    def _special(self, inline: Inline) -> str:
        match inline.kind:
            case "text":
                return f"~~{markup.plain(inline.text or '')}~~"
            case "link":
                text, url = self._inlines(inline.content or ()), ""
                if inline.target and _WEB_LINK.fullmatch(inline.target.value):
                    url = inline.target.value.replace("(", "%28").replace(")", "%29")
                    self.links[inline.target.value] = None
                return f"[{text}]({url})" if url and text.strip() and text != url else text
            case "note_ref" if inline.note_id in self._notes:
                return f"[^{self._notes[inline.note_id]}]"
            case "math":
                return f"${inline.text}$"
            case "checkbox":
                return "[x] " if inline.checked else "[ ] "
            case "image" if inline.alt:
                return f" (Image: {markup.plain(one_line(inline.alt))}) "
        return "\n" if inline.kind == "line_break" else ""

    def _list(self, items: List) -> str:
        lines = []
        for number, item in enumerate(items.items, items.start):
            marker = item.marker_label or _marker(items.marker, number)
            if text := self._blocks(item.blocks):
                indented = re.sub(r"\n+", "\n" + " " * (len(marker) + 1), text)
                lines.append(f"{marker} {indented}")
        return "\n".join(lines)

    def _cell(self, blocks: Iterable[Block]) -> str:
        """Markdown has no table in a table, so an inner one becomes "a, b; c, d"."""
        texts = []
        for block in blocks:
            if inner := block.table:
                rows = (
                    [self._cell(one.cell.blocks) for one in row if one.cell] for row in inner.grid
                )
                texts.append("; ".join(", ".join(filter(None, row)) for row in rows))
            else:
                texts.append(self._block(block))
        return markup.joined(*texts)

    def _table(self, table: Table) -> str:
        """A merged cell's text is repeated down its rows, and along a header that it shares."""
        grid = table.grid
        if table.kind == "layout":
            cells = (slot.cell for row in grid for slot in row)
            return self._blocks(block for cell in cells if cell for block in cell.blocks)
        width, characters = max(map(len, grid), default=0), 0
        rows: list[list[str]] = []
        for slots in grid:
            row = [""] * width
            rows.append(row)
            for column, slot in enumerate(slots):
                if cell := slot.cell:
                    row[column] = self._cell(cell.blocks)
                    continue
                top, left = slot.origin_row or 0, slot.origin_col or 0
                text, origin = rows[top][left], grid[top][left].cell
                header = top < max(1, table.header_rows) and origin and origin.col_span < width
                if (column == left or header) and len(text) <= _LONGEST_REPEAT:
                    row[column] = text
            characters += width + sum(map(len, row))
            markup.refuse_over_limit(characters)
        return markup.titled_table(rows)


def _marker(kind: str, number: int) -> str:
    if kind == "bullet":
        return "-"
    style = "a" if kind.endswith("alpha") else "i" if kind.endswith("roman") else "1"
    return markup.item_label(number, style.upper() if kind.startswith("upper") else style) + "."
