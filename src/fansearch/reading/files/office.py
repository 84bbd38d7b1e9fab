"""Office files and e-books, through anydoc. Its calls that can upload a file are not used."""

import re
from collections.abc import Iterable
from dataclasses import replace

import anydoc

from fansearch.reading import markup
from fansearch.reading.document import PAGE_MARK, Document, Unreadable
from fansearch.reading.files import ooxml
from fansearch.reading.files.archive import Archive, broken, encrypted
from fansearch.reading.files.blocks import MARGIN, RUNNING, Writer
from fansearch.reading.files.epub import prepare_epub
from fansearch.reading.files.opendocument import prepare_opendocument, running_lines
from fansearch.reading.files.rtf import prepare_rtf
from fansearch.untrusted import one_line

_PREPARE = {
    "docx": ooxml.prepare_docx,
    "xlsx": ooxml.prepare_xlsx,
    "pptx": ooxml.prepare_pptx,
    "odt": prepare_opendocument,
    "ods": prepare_opendocument,
    "odp": prepare_opendocument,
    "epub": prepare_epub,
}
_OLD_FORMAT = "(In this old format, raised text is not marked, and hidden cells are left out.)"


def read_rtf(data: bytes) -> Document:
    """An RTF file, with a remark if its end is missing."""
    marked, cut_short = prepare_rtf(data.removeprefix(b"\xef\xbb\xbf").lstrip())
    return _read(marked, "rtf", "(This file is cut short: its end is missing.)" * cut_short)


def read_old_office(data: bytes) -> Document:
    """A .doc, .xls or .ppt file."""
    if "EncryptedPackage".encode("utf-16-le") in data:  # a newer file, locked inside an old one
        raise encrypted()
    return _read(data, None, _OLD_FORMAT)


def read_zipped(data: bytes) -> Document:
    """An Office, OpenDocument or EPUB file."""
    archive = Archive(data)
    if not (form := anydoc.format_from_bytes(data)):
        if archive.damaged:
            raise broken()
        raise Unreadable("binary", "This is a zip archive, not a document.")
    _PREPARE[form](archive)
    about = {
        field: one_line(root.findtext(f".//{{*}}{field}") or "")[:300]
        for _, root in archive.read(r"^docProps/core\.xml$|^meta\.xml$|\.opf$")
        for field in ("title", "creator")
    }
    comments = [f"- {markup.plain(one_line(text))}" for text in ooxml.comments(archive)]
    names = markup.plain(one_line(", ".join(sorted(archive.damaged)))[:300])
    warning = names and f"(Text may be missing, as parts of this file are damaged: {names}.)"
    running = running_lines(archive) if form == "odt" else ooxml.running_lines(archive)
    body = _read(archive.packed(), form, warning, running)
    return replace(
        body,
        markdown=markup.joined(body.markdown, "## Comments" * bool(comments), "\n".join(comments)),
        title=about.get("title", ""),
        author=about.get("creator") or None,
    )


def _read(
    data: bytes, form: anydoc.Format | None, warning: str, running: Iterable[str] = ()
) -> Document:
    writer = Writer(_parse(data, form))
    text, *margins = writer.markdown(slides=form in ("pptx", "odp")).split(MARGIN)
    margins += [RUNNING + markup.plain(markup.with_scripts(line)) for line in running]
    notes = (f"({one_line(note)})" for note in margins if _says_something(note))
    text = markup.joined(text.rstrip(), *dict.fromkeys(notes))
    if warning and form and not text:
        raise broken()
    slides = len(PAGE_MARK.findall(text))
    return Document(
        text and markup.joined(warning, text),
        links=tuple(writer.links)[:200],
        meta={"pages": str(slides)} if slides else {},
    )


def _says_something(note: str) -> bool:
    """Many page headers are empty, or hold only the page's number."""
    return not re.fullmatch(rf"{RUNNING.strip()}[\W\d]*", note)


def _parse(data: bytes, form: anydoc.Format | None) -> anydoc.Document:
    try:
        return anydoc.to_document(data, form)
    except anydoc.EncryptedError:
        raise encrypted() from None
    except anydoc.ResourceLimitError as error:
        raise Unreadable("too_large", f"The file is too large to read ({error.limit}).") from None
    except anydoc.ConvertError:
        raise broken() from None
