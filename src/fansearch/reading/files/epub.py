"""Writes into an e-book what the converter would otherwise lose."""

import re
from html.entities import name2codepoint

from fansearch.reading.files.archive import Archive, enclose, encrypted
from fansearch.reading.markup import END, LOWERED, RAISED

_POSITIONS = {"sup": RAISED, "super": RAISED, "sub": LOWERED}
_ALIGNED = re.compile(r"vertical-align\s*:\s*(super|sub)")


def prepare_epub(archive: Archive) -> None:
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
    classes = _aligned_classes(archive)
    for root in archive.edit(f"^(?:{'|'.join(map(re.escape, chapters))})$"):
        for element in root.iter():
            names = [element.tag.rpartition("}")[2], *_ALIGNED.findall(element.get("style", ""))]
            names += [classes.get(name, "") for name in element.get("class", "").split()]
            if position := next(filter(None, map(_POSITIONS.get, names)), None):
                enclose(element, position, END)


def _by_number(entity: re.Match[bytes]) -> bytes:
    """XML knows no `&nbsp;`."""
    code = name2codepoint.get(entity[1].decode())
    return b"&#%d;" % code if code else entity[0]


def _aligned_classes(archive: Archive) -> dict[str, str]:
    sheets = (part for name, part in archive.parts.items() if name.endswith(".css"))
    rules = (rule.rpartition("{") for part in sheets for rule in part.decode("latin-1").split("}"))
    return {
        name: aligned[1]
        for selectors, _, declarations in rules
        if (aligned := _ALIGNED.search(declarations))
        for name in re.findall(r"\.([\w-]+)\s*(?:,|$)", selectors)
    }
