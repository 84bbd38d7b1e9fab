"""Writes into an e-book what the converter would otherwise lose."""

import re
from html.entities import name2codepoint
from xml.etree.ElementTree import Element

from fansearch.reading import styles
from fansearch.reading.files.archive import Archive, enclose, encrypted
from fansearch.reading.markup import END, LOWERED, RAISED

_POSITIONS = {"sup": RAISED, "super": RAISED, "sub": LOWERED}
_ALIGNED = re.compile(r"vertical-align\s*:\s*(super|sub)")


def prepare_epub(archive: Archive) -> None:
    """Edits the book's chapters in place."""
    chapters = {
        archive.follow(name, item.get("href", ""))
        for name, package in archive.read(r"\.opf$")
        for item in package.iterfind(".//{*}item[@media-type='application/xhtml+xml']")
    }
    for _, root in archive.read(r"^META-INF/encryption\.xml$"):  # fonts alone may be listed
        if chapters & {locked.get("URI") for locked in root.iterfind(".//{*}CipherReference")}:
            raise encrypted()
    for name in chapters & archive.parts.keys():
        archive.parts[name] = re.sub(rb"&(\w+);", _by_number, archive.parts[name])
    sheets = (part for name, part in archive.parts.items() if name.endswith(".css"))
    rules = styles.shifted(b"".join(sheets).decode("latin-1"))
    for root in archive.edit(f"^(?:{'|'.join(map(re.escape, chapters))})$"):
        for element in root.iter():
            style = [rules.get(f".{name}", "") for name in element.get("class", "").split()]
            names = _ALIGNED.findall(";".join([element.get("style", ""), *style]))
            names.append(element.tag.rpartition("}")[2])
            if position := next(filter(None, map(_POSITIONS.get, names)), None):
                enclose(element, position, END)
        for element in root.iter():
            _raise_note_marks(element)


def _raise_note_marks(line: Element) -> None:
    """A linked number that touches a word is a footnote's mark."""
    before = line.text
    for child in line:
        is_mark = "#" in child.get("href", "") and (child.text or "").isdecimal()
        if is_mark and re.match(r"[\w.”)%]", (before or "")[-1:]):
            enclose(child, RAISED, END)
        before = child.tail


def _by_number(entity: re.Match[bytes]) -> bytes:
    """XML knows no `&nbsp;`."""
    code = name2codepoint.get(entity[1].decode())
    return b"&#%d;" % code if code else entity[0]
