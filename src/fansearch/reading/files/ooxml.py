"""Writes into a Word, Excel or PowerPoint file what the converter would otherwise lose."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from fansearch.reading.files.archive import Archive, attribute, enclose
from fansearch.reading.files.blocks import HIDDEN, NOTES, SLIDE
from fansearch.reading.markup import END, LOWERED, RAISED
from fansearch.reading.symbols import as_drawn

_POSITIONS = {"superscript": RAISED, "subscript": LOWERED}
_HIDDEN_LINE = re.compile(rb"""(<(?:\w+:)?(?:row|col)\s[^<>]*?)\bhidden=["'](?:1|true)["']""")
# A number format whose negative numbers differ only by their colour.
_RED_FOR_MINUS = re.compile(r"^[^;<>=]*;\[(?:[a-z]+|color ?\d+)\](?=[^;(−-]*(?:;|$))", re.I)
_NO_RESULT = rb"</(?:\w+:)?f>\s*(?:</|<(?:\w+:)?v\s*(?:/>|></))"


def prepare_docx(archive: Archive) -> None:
    """Edits a Word file's parts in place."""
    styles = {
        attribute(style, "styleId"): _position(style)
        for _, root in archive.read(r"^word/styles\.xml$")
        for style in root.iterfind("{*}style")
    }
    for root in archive.edit(r"^word/(document\d*|footnotes|endnotes|(head|foot)er\d*)\.xml$"):
        for run in root.findall(".//{*}r"):
            hidden = run.find("{*}rPr/{*}vanish")
            if hidden is not None and attribute(hidden, "val") not in ("0", "false", "off"):
                run.clear()
            _spell_out(run)
            style = attribute(run.find("{*}rPr/{*}rStyle"), "val")
            _mark(run, _position(run) or styles.get(style))


def _spell_out(run: Element) -> None:
    """Symbols and unbreakable hyphens are elements of their own, which the converter skips."""
    font = attribute(run.find("{*}rPr/{*}rFonts"), "ascii")
    for part in run:
        namespace, brace, name = part.tag.rpartition("}")
        if name == "t":
            part.text = as_drawn(part.text or "", font)
        elif name in ("sym", "noBreakHyphen"):
            part.text = _symbol(part) if name == "sym" else "-"
            part.tag = namespace + brace + "t"


def _symbol(element: Element) -> str:
    code = attribute(element, "char")
    stored = chr(int(code, 16)) if re.fullmatch("[0-9a-cefA-CEF][0-9a-fA-F]{3}", code) else ""
    drawn = as_drawn(stored, attribute(element, "font"))
    return drawn if drawn and drawn.isprintable() else "\ufffd"


def prepare_xlsx(archive: Archive) -> None:
    """Hidden sheets, rows and columns are a click away and feed the totals, so they are read."""
    for workbook in archive.edit(r"^xl/workbook\.xml$"):
        for sheet in workbook.iterfind(".//{*}sheet"):
            if sheet.attrib.pop("state", "visible") != "visible":
                sheet.set("name", f"{sheet.get('name')} {HIDDEN}")
    for styles in archive.edit(r"^xl/styles\.xml$", rb";\["):
        for shown in styles.iterfind(".//{*}numFmt"):
            shown.set("formatCode", _RED_FOR_MINUS.sub(r"\g<0>-", shown.get("formatCode", "")))
    sheets = r"^xl/worksheets/[^/]*\.xml$"
    for name in filter(re.compile(sheets).search, archive.parts):
        archive.parts[name] = _HIDDEN_LINE.sub(rb"\1", archive.parts[name])
    for root in archive.edit(sheets + r"|^xl/sharedStrings\.xml$", b"vertAlign"):
        for run in root.iterfind(".//{*}r"):
            _mark(run, _position(run))
    for root in archive.edit(sheets, _NO_RESULT):
        for cell in root.findall(".//{*}c"):
            formula = cell.find("{*}f")
            if formula is not None and not cell.findtext("{*}v") and cell.get("t") != "str":
                namespace = cell.tag.removesuffix("c")
                cell.set("t", "inlineStr")
                text = SubElement(SubElement(cell, namespace + "is"), namespace + "t")
                text.text = f"={formula.text or '…'} (not calculated)"


def prepare_pptx(archive: Archive) -> None:
    """Edits a PowerPoint file's slides and notes in place."""
    for root in archive.edit(r"^ppt/(slides|notesSlides)/[^/]*\.xml$"):
        for run in root.iterfind(".//{*}r"):
            height = attribute(run.find("{*}rPr"), "baseline")
            for text in run.iterfind("{*}t"):
                font = attribute(run.find("{*}rPr/{*}latin"), "typeface")
                text.text = as_drawn(text.text or "", font)
            if height.strip("0%"):
                _mark(run, LOWERED if height.startswith("-") else RAISED)
        if root.tag.endswith("}notes"):
            for shape in root.iterfind(".//{*}sp"):
                if shape.find(".//{*}ph[@type='body']") is not None:
                    for text in shape.findall(".//{*}t")[:1]:
                        enclose(text, NOTES * bool(text.text), "")
        elif (shapes := root.find(".//{*}spTree")) is not None:
            shapes.insert(0, _slide_mark(hidden=root.get("show") in ("0", "false")))
    for name in archive.damaged:
        if re.match(r"ppt/slides/[^/]*\.xml$", name):  # so that later slides keep their numbers
            archive.parts[name] = _slide(SLIDE + "(This slide is damaged.)").encode()


def comments(archive: Archive) -> list[str]:
    """What was noted in a Word file's margin or on an Excel cell."""
    return [
        f"{attribute(comment, 'author') or comment.get('ref', 'Comment')}: "
        + " ".join(map(_text, comment))
        for _, root in archive.read(r"^(word|xl)/comments[\w/]*\.xml$")
        for comment in root.iterfind(".//{*}comment")
    ]


def running_lines(archive: Archive) -> list[str]:
    """A Word file's page headers and footers."""
    parts = archive.read(r"^word/(head|foot)er\d*\.xml$")
    return [" ".join(map(_text, root.iterfind(".//{*}p"))) for _, root in parts]


def _text(line: Element) -> str:
    parts = (part for part in line.iter() if part.tag.endswith(("}t", "tab", "}br")))
    return "".join(part.text or " " for part in parts)


def _position(holder: Element) -> str | None:
    """Text may also be moved off the line by so many half points."""
    height = attribute(holder.find("{*}rPr/{*}position"), "val")
    if re.fullmatch(r"-?\d{1,3}", height) and abs(int(height)) >= 4 and len(_text(holder)) < 9:
        return RAISED if int(height) > 0 else LOWERED
    return _POSITIONS.get(attribute(holder.find("{*}rPr/{*}vertAlign"), "val"))


def _mark(run: Element, position: str | None) -> None:
    for text in run.iterfind("{*}t") if position else ():
        enclose(text, position or "", END)


def _slide_mark(*, hidden: bool) -> Element:
    return ElementTree.fromstring(_slide(SLIDE + HIDDEN * hidden))[0][0][0]


def _slide(text: str) -> str:
    schemas = "http://schemas.openxmlformats.org"
    return (
        f'<sld xmlns="{schemas}/presentationml/2006/main" xmlns:a="{schemas}/drawingml/2006/main">'
        f"<cSld><spTree><sp><txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></txBody></sp>"
        "</spTree></cSld></sld>"
    )
