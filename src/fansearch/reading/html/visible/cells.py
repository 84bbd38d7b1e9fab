"""Keep what a table's cell means where it is drawn and not written."""

import re

from fansearch.reading.html.dom import Element, Text, children, neighbour, sibling, text_within

_TABLES = "[role=table], [role=grid]"
_ROLES = {"cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th"}
_CELLS = ", ".join(f"[role={role}]:not(template)" for role in _ROLES)
_SHOWN = "*:not([hidden], [hidden] *, svg *, [type=hidden], [type=password])"
_BEFORE_AN_ITEM = "li > :is(i, svg, img, span:empty, [type=checkbox][disabled]):first-child"
_LONGEST = 100
_A_WORD = 20
# In the name of an icon or of its file.
_NO = re.compile(r"(?<![a-z])(?:times|xmark|cross|close|cancel|no|false|(?<=-)x(?!-))(?![a-z])")
_YES = re.compile(r"(?<![a-z])(?:check|checkmark|tick|yes|true|done)(?![a-z])")


def build_tables(body: Element) -> None:
    """Make tables of the blocks that have a table's roles."""
    for table in body.select(f":is({_TABLES}):not(table, :has(table, {_TABLES}))"):
        rows = Element("tbody")
        for row in table.select("[role=row]:not([role=row] *)"):
            if cells := row.select(_CELLS):
                for cell in cells:
                    cell.tag = _ROLES.get(cell.attr("role") or "", "td")
                rows.append(Element("tr", children=cells))
        table.append(Element("table", children=[rows]))


def name_icons(body: Element, spoken: list[Element]) -> None:
    """Write what a screen reader says in a cell, or before an item: "No" beside a feature matters.

    `spoken` are the elements that are only there for screen readers.
    """
    icons = body.select("svg:has(> title), [aria-label]:is(svg, i, [role=img], span:empty)")
    named: set[Element] = set()
    for icon in spoken + icons:
        place = icon.closest("td, th, li, a, button")
        if not place or place in named or place.tag in ("a", "button"):
            continue
        label = (icon.attr("aria-label") or text_within(icon, _LONGEST) or "").strip()
        if label and (place.tag != "li" or (len(label) <= _A_WORD and not _follows_text(icon))):
            named.add(place)
            icon.insert_before(Text(f" {label} "))
    for icon in body.select(_BEFORE_AN_ITEM):
        if icon.parent not in named and not _follows_text(icon):
            if icon.tag == "input":
                icon.insert_before(Text(_stated(icon) + " "))
            elif _guessed(icon) == "✗":  # a tick is often a mere bullet
                icon.insert_before(Text("✗ "))


def drawn_cells(body: Element) -> dict[Element, str]:
    """What each cell shows besides text, for those that turn out to have none."""
    meanings = {}
    for cell in body.select("td, th"):
        text = text_within(cell, _LONGEST)
        if text is None or (text.strip() and not children(cell)) or cell.select_one("td"):
            continue
        drawn = [cell, *cell.select(_SHOWN)[:10]]
        found = (meaning_of(one) for meaning_of in (_stated, _guessed) for one in drawn)
        if meaning := next(filter(None, found), None):
            meanings[cell] = meaning
        elif any(one.tag in ("svg", "img") for one in drawn) and _is_under_header(cell):
            meanings[cell] = "[image]"
    return meanings


def fill_cells(meanings: dict[Element, str]) -> None:
    """A row of nothing but pictures is left empty: it is a banner, or spaces a layout."""
    for cell in meanings:
        cell.remove("[aria-hidden=true], [hidden]")
    rows = {row for row in {cell.parent for cell in meanings} if row and any(row.stripped_strings)}
    for cell, meaning in meanings.items():
        if not any(cell.stripped_strings) and (cell.parent in rows or cell.tag == "th"):
            cell.text = meaning


def _is_under_header(cell: Element) -> bool:
    table = cell.closest("table")
    first = table.find(["th", "td"]) if table else None
    header = first and (sibling(first, 1) or first)  # the corner may be a plain cell
    return bool(header and header.tag == "th" and header.parent != cell.parent)


def _follows_text(icon: Element) -> bool:
    return bool(neighbour(icon, -1).strip())


def _stated(element: Element) -> str:
    if element.tag == "input" and element.attr("type") in ("checkbox", "radio"):
        return "[x]" if element.checked else "[ ]"
    if element.tag == "select":
        chosen = element.select_one("option[selected]") or element.select_one("option")
        return chosen.text if chosen else ""
    values = map(element.attr, ("aria-label", "alt", "title", "value"))
    glyph = element.text if element.attr("aria-hidden") == "true" else ""
    return next(filter(None, values), glyph).strip()[:_LONGEST]


def _guessed(icon: Element) -> str:
    use = icon.select_one(":scope > use")
    names = [icon.attr("class"), icon.attr("data-icon"), (icon.attr("src") or "").split("/")[-1]]
    name = " ".join(map(str, filter(None, [*names, *(use.attrs.values() if use else ())])))[:300]
    if icon.tag in ("td", "th", "div") and name not in ("yes", "no"):  # "no-wrap" is no icon
        return ""
    return "✗" if _NO.search(name.lower()) else "✓" if _YES.search(name.lower()) else ""
