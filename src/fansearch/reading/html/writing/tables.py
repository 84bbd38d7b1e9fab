"""Give every table a shape that Markdown can hold: a grid of one-line cells, or plain blocks."""

from fansearch.reading.html.dom import Element, Text, children

_FILLERS = 100_000
"""The most cells that spans may add to one page."""
_LONGEST_REPEAT = 100
_BLOCKS = "p, div, br, hr, ul, ol, li, dl, dt, dd, h1, h2, h3, h4, h5, h6, blockquote, figure"


def mend_tables(content: Element) -> None:
    """Rewrites the tables in place."""
    room = _FILLERS
    for table in content.select("table"):
        groups = _children(table, "thead", "tbody", "tfoot")
        rows = [row for group in groups for row in _children(group, "tr")]
        grid = [_children(row, "td", "th") for row in rows]
        cells = [cell for row in grid for cell in row]
        if len(cells) <= len(rows) or _is_layout(table, cells):
            for part in (table, *groups, *rows, *cells):
                part.tag = "div"
            continue
        for block in table.select(_BLOCKS):
            block.tag = "span"
            block.insert_before(Text(" "))
            block.insert_after(Text(" "))
        if table.select_one("[colspan], [rowspan]"):
            room = _fill_spans(rows, grid, room)


def _children(parent: Element, *tags: str) -> list[Element]:
    return [child for child in children(parent) if child.tag in tags]


def _is_layout(table: Element, cells: list[Element]) -> bool:
    """It places blocks side by side, or holds some that a cell cannot."""
    if table.attr("role") == "presentation" or table.select_one("table, pre"):
        return True
    if any(cell.tag == "th" for cell in cells):
        return False
    return bool(table.select_one("h1, h2")) or any(len(cell.text) > 1000 for cell in cells)


def _fill_spans(rows: list[Element], grid: list[list[Element]], room: int) -> int:
    """Put a cell in each place that a span covers, so that values stay under their headers."""
    width = min(100, sum(max(map(len, part), default=0) for part in (grid[:1], grid[1:])))
    covered: list[dict[int, str]] = [{} for _ in rows]
    for number, (row, cells) in enumerate(zip(rows, grid, strict=True)):
        above, column = covered[number], 0
        for cell in cells:
            while column in above:
                cell.insert_before(_filler(above.pop(column)))
                column += 1
            across = min(_span(cell, "colspan"), max(1, width - column))
            down = min(_span(cell, "rowspan"), len(rows) - number)
            cost = across * down + column * (down - 1)  # short rows below may need padding
            if not 1 < cost <= room:
                column += 1
                continue
            room -= cost
            text = cell.text if len(cell.text) <= _LONGEST_REPEAT else ""
            # A header applies to each column under it; a wide value is said once.
            texts = [text] + [text if cell.tag == "th" and len(cells) > 1 else ""] * (across - 1)
            cell.insert_after(*map(_filler, texts[1:]))
            for below in covered[number + 1 : number + down]:
                below.update(enumerate(texts, column))
            column += across
        row.extend(_filler(above.get(at, "")) for at in range(column, max(above, default=-1) + 1))
    return room


def _span(cell: Element, name: str) -> int:
    """Takes the attribute off the cell."""
    value = str(cell.attrs.pop(name, "")).strip()[:6]
    return max(1, int(value)) if value.isdecimal() else 1


def _filler(text: str) -> Element:
    return Element("td", children=[Text(text)])
