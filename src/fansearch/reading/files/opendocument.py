"""Writes into an OpenDocument file what the converter would otherwise lose."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from fansearch.reading.files.archive import Archive, attribute, enclose, encrypted
from fansearch.reading.files.blocks import HIDDEN, NOTES, SLIDE
from fansearch.reading.markup import END, LOWERED, RAISED
from fansearch.reading.symbols import as_drawn

_OASIS = "urn:oasis:names:tc:opendocument:xmlns"
_TABLE = f"{{{_OASIS}:table:1.0}}"


def prepare_opendocument(archive: Archive) -> None:
    """Edits the file's parts in place. Raises `Unreadable` if it is encrypted."""
    if b"encryption-data" in archive.parts.get("META-INF/manifest.xml", b""):
        raise encrypted()
    styles: dict[str, dict[str, str]] = {}
    for _, root in archive.read(r"^styles\.xml$"):
        _add_styles(root, styles)
    for root in archive.edit(r"^content\.xml$"):
        _add_styles(root, styles)
        for span in root.iterfind(".//{*}span"):
            style = styles.get(attribute(span, "style-name"), {})
            height = style.get("text-position", "").partition(" ")[0]
            # A font that is declared twice gets a number after its name.
            span.text = as_drawn(span.text or "", style.get("font-name", "").rstrip("0123456789"))
            if style.get("display") == "none":
                span.text, span[:] = "", []
            elif height.strip("0.%"):
                enclose(span, LOWERED if height.startswith(("sub", "-")) else RAISED, END)
        for note in root.iterfind(".//{*}p//{*}annotation"):
            text = " ".join("".join(line.itertext()) for line in note.iterfind(".//{*}p"))
            note.text, note[:] = f" (Comment: {text}) ", []
        for frame in root.iterfind(".//{*}frame/{*}object/.."):
            chart = archive.parts.get(
                attribute(frame[0], "href").lstrip("./") + "/content.xml", b""
            )
            if b":chart " in chart:
                frame[:] = _frame("(A chart is left out here.)")
        for sheet in root.iterfind(".//{*}spreadsheet/{*}table"):
            if styles.get(attribute(sheet, "style-name"), {}).get("display") == "false":
                del sheet.attrib[_TABLE + "style-name"]
                sheet.set(_TABLE + "name", f"{attribute(sheet, 'name')} {HIDDEN}")
            for line in sheet.iterfind(f".//*[@{_TABLE}visibility]"):
                del line.attrib[_TABLE + "visibility"]
        for slide in root.iterfind(".//{*}presentation/{*}page"):
            for number in slide.iterfind(".//{*}page-number"):
                number.text = ""  # "<number>", until a program fills it in
            for paragraph in slide.findall("{*}notes//{*}p")[:1]:
                enclose(paragraph, NOTES * any(paragraph.itertext()), "")
            hidden = styles.get(attribute(slide, "style-name"), {}).get("visibility") == "hidden"
            slide.insert(0, _frame(SLIDE + HIDDEN * hidden))


def running_lines(archive: Archive) -> list[str]:
    """The page headers and footers."""
    return [
        " ".join(part.itertext())
        for _, root in archive.read(r"^styles\.xml$")
        for part in root.iterfind(".//{*}master-page/*")
    ]


def _add_styles(root: Element, styles: dict[str, dict[str, str]]) -> None:
    """Each style's properties by their plain names, with those that it inherits."""
    for style in root.iterfind(".//{*}style"):
        own = {key.rpartition("}")[2]: value for group in style for key, value in group.items()}
        inherited = styles.get(attribute(style, "parent-style-name"), {})
        styles[attribute(style, "name")] = inherited | own


def _frame(text: str) -> Element:
    """A text box. It is a title, since the converter puts titles before all else on a slide."""
    return ElementTree.fromstring(
        f'<frame xmlns="{_OASIS}:drawing:1.0" xmlns:s="{_OASIS}:presentation:1.0" s:class="title">'
        f'<text-box><p xmlns="{_OASIS}:text:1.0">{text}</p></text-box></frame>'
    )
