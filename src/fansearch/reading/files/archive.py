"""The parts of a zipped file: unpacked within a limit, checked for damage, edited and repacked."""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from fansearch.reading import limits
from fansearch.reading.document import Unreadable

UNPACKED_BYTES = 100 * limits.MEGABYTE
TAGS = 2_000_000  # a cell has four, and takes the converter two kilobytes

_XML_PART = re.compile(r"\.(?:xml|rels|opf)$")
_TEXT_RELATION = re.compile(r"/(?:slide|notesSlide|worksheet|sharedStrings|(?:foot|end)notes)$")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


class Archive:
    """`parts` holds each part's bytes by name; `damaged` names those that are broken or absent."""

    def __init__(self, data: bytes) -> None:
        self.parts: dict[str, bytes] = {}
        self.damaged: set[str] = set()
        try:
            with zipfile.ZipFile(BytesIO(data)) as packed:
                self._unpack(packed)
        except _ZIP_FAULTS as error:
            raise error if isinstance(error, Unreadable) else broken() from None
        markup = (part for name, part in self.parts.items() if re.search(r"ml$|htm$", name))
        if sum(part.count(b"<") for part in markup) > TAGS:
            raise Unreadable("too_large", f"The file has over {TAGS:,} XML tags.")
        for name in filter(_XML_PART.search, self.parts):
            try:
                expat.ParserCreate().Parse(self.parts[name], True)
            except (expat.ExpatError, LookupError, ValueError):
                if self.parts[name]:
                    self.damaged.add(name)
        for name, relations in self.read(r"\.rels$"):
            for relation in relations:
                if _TEXT_RELATION.search(relation.get("Type", "")):
                    self.follow(posixpath.dirname(name), relation.get("Target", ""))

    def _unpack(self, packed: zipfile.ZipFile) -> None:
        entries = packed.infolist()
        if any(entry.flag_bits & 1 for entry in entries):
            raise encrypted()
        if sum(entry.file_size for entry in entries) > UNPACKED_BYTES:
            size = UNPACKED_BYTES // limits.MEGABYTE
            raise Unreadable("too_large", f"The file unpacks to over {size} MB.")
        for entry in entries:
            try:
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise NotImplementedError  # no document uses the others, which have no bound
                with packed.open(entry) as part:
                    self.parts[entry.filename] = part.read(entry.file_size + 1)
            except _ZIP_FAULTS:
                self.damaged.add(entry.filename)

    def follow(self, source: str, link: str) -> str:
        """The name of the part that a link in `source` leads to. It is noted if it is absent."""
        name = posixpath.normpath(posixpath.join("/", source, "..", unquote(link))).lstrip("/")
        if not self.parts.get(name):
            self.damaged.add(name)
        return name

    def read(self, names: str, holding: bytes = b"") -> Iterator[tuple[str, Element]]:
        """Each sound XML part whose name matches `names` and whose bytes match `holding`."""
        for name in filter(re.compile(names).search, self.parts):
            if name not in self.damaged and re.search(holding, self.parts[name]):
                try:
                    yield name, ElementTree.fromstring(self.parts[name])
                except (ElementTree.ParseError, LookupError, ValueError):
                    self.damaged.add(name)

    def edit(self, names: str, holding: bytes = b"") -> Iterator[Element]:
        """As `read`, and what the caller changes is kept."""
        for name, root in self.read(names, holding):
            yield root
            self.parts[name] = ElementTree.tostring(root, encoding="utf-8")

    def packed(self) -> bytes:
        """The parts as a zip file again."""
        data = BytesIO()
        with zipfile.ZipFile(data, "w") as packed:
            for name, part in self.parts.items():
                packed.writestr(name, part)
        return data.getvalue()


def attribute(element: Element | None, name: str) -> str:
    """An attribute's value, whichever namespace it is in."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), "")


def enclose(element: Element, before: str, after: str) -> None:
    """Adds text at both ends of all that the element holds."""
    element.text = before + (element.text or "")
    if len(element):
        element[-1].tail = (element[-1].tail or "") + after
    else:
        element.text += after


def broken() -> Unreadable:
    """The failure for a damaged file."""
    return Unreadable("broken_file", "The file is damaged and cannot be read.")


def encrypted() -> Unreadable:
    """The failure for a locked file."""
    return Unreadable("encrypted_file", "The file is encrypted and needs a password or a licence.")
