"""Finding one's way round a document: its outline, and where a section or a page lies."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from fansearch.ranking.words import fold
from fansearch.reading import limits
from fansearch.reading.document import PAGE_MARK, Document, Unreadable
from fansearch.reading.passages.links import without_links
from fansearch.reading.passages.splitting import Heading, headings
from fansearch.tokens import count_tokens

_HEADING_CHARACTERS = 120
_NEAREST = 5
_COMPARED = 5000  # headings; comparing each costs far more than looking one up
_NUMBER = re.compile(
    r"(?i:section |chapter |appendix |§ ?)?((?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*)[.):]?(?: |$)"
)
_LINE = re.compile(r"^\S.*", re.MULTILINE)
_PAGE_FRAGMENT = re.compile(r"(?:^|&)page=(\d{1,9})(?:&|$)")
_FRAGMENT = "This is only the section that the URL's #fragment names."
_NO_FRAGMENT = "The URL's #fragment names no section, so this is the whole document."


@dataclass(frozen=True, slots=True)
class Part:
    """A stretch of a document's text: by default, all of it."""

    start: int = 0
    end: int | None = None
    section: str | None = None
    page: int | None = None
    note: str | None = None


def select(document: Document, section: str | None, page: int | None, fragment: str) -> Part:
    """The part that was asked for. Raises `Unreadable` for an unknown section or page.

    A fragment may name anything in a page, so an unknown one is no error.
    """
    if section:
        return _section(document, section)
    if page:
        return _page(document.markdown, page)
    name = fragment.partition(":~:")[0]  # what follows tells a browser what to highlight
    if (number := _PAGE_FRAGMENT.search(name)) and PAGE_MARK.search(document.markdown):
        return _page(document.markdown, int(number[1]))
    if name in ("", "top"):
        return Part()
    found = _headings(document.markdown)
    slug = _slug(name)
    linked = (_under(found, at) for at, it in enumerate(found) if slug and _slug(it.text) == slug)
    part = _anchored(document, found, name) or next(linked, None)
    return replace(part, note=_FRAGMENT) if part else Part(note=_NO_FRAGMENT)


def overview(markdown: str) -> dict[str, Any]:
    """The `outline` and `total_tokens` of a text."""
    marks = list(PAGE_MARK.finditer(markdown))
    starts = [mark.start() for mark in marks]
    outline = []
    for level, text, offset in _headings(markdown):
        page = {"page": int(marks[at - 1][1])} if (at := bisect_right(starts, offset)) else {}
        outline.append({"heading": text, "level": level, "offset": offset, **page})
    return {
        "outline": shortened(outline, limits.OUTLINE_HEADINGS),
        "total_tokens": count_tokens(markdown),
    }


def shortened(outline: list[dict[str, Any]], most: int) -> list[dict[str, Any]]:
    """At most `most` entries: the top levels, and of the next one a sample at even steps."""
    kept: list[dict[str, Any]] = []
    for level in range(1, 7):
        entries = [entry for entry in outline if entry["level"] == level]
        room = min(most - len(kept), len(entries))
        kept += [entries[step * len(entries) // room] for step in range(room)]
    return sorted(kept, key=lambda entry: entry["offset"])


def _headings(markdown: str) -> list[Heading]:
    return [it._replace(text=_label(it.text)) for it in headings(markdown)]


def _label(line: str) -> str:
    return without_links(line[:2000]).strip("*¶ ")[:_HEADING_CHARACTERS]


def _section(document: Document, name: str) -> Part:
    """By its heading, with or without a number; else by its number, anchor or some of its words."""
    found = _headings(document.markdown)
    name = _label(name.strip("\ufeff\"'“”# \t\r\n"))
    words = fold(name).split()
    bare = _unnumbered(name) or words
    number = _NUMBER.fullmatch(name)
    for fits in (
        lambda text: text == name,
        lambda text: words and fold(text).split() == words,
        lambda text: number and (own := _NUMBER.match(text)) and own[1] == number[1],
        lambda text: bare and _unnumbered(text) == words,
    ):
        if places := [at for at, it in enumerate(found) if fits(it.text)]:
            return _under(found, places[0], others=[found[at].offset for at in places[1:]])
    if part := _anchored(document, found, name):
        return part
    phrase = f" {' '.join(bare)} "
    holders = [
        at for at, it in enumerate(found) if phrase in f" {' '.join(fold(it.text).split())} "
    ]
    if bare and not number and len(holders) == 1:
        return _under(found, holders[0])
    raise _unknown_section(name, [found[at].text for at in holders], [it.text for it in found])


def _unnumbered(heading: str) -> list[str]:
    number = _NUMBER.match(heading)
    return fold(heading[number.end() if number else 0 :]).split()


def _slug(text: str) -> str:
    return fold(text).replace(" ", "")


def _under(found: Sequence[Heading], at: int, others: Sequence[int] = ()) -> Part:
    """A heading with its text and subsections. `others` are where its namesakes start."""
    level, text, start = found[at]
    end = next((it.offset for it in found[at + 1 :] if it.level <= level), None)
    offsets = ", ".join(map(str, others[:_NEAREST]))
    note = f"Other sections of this name start at offset {offsets}." if others else None
    return Part(start, end, section=text, note=note)


def _anchored(document: Document, found: Sequence[Heading], name: str) -> Part | None:
    """The heading or defined term that has this id. A term takes in its members: `Path.open`."""
    text, name = document.markdown, name.removeprefix("user-content-")
    if name not in document.anchors or not (line := _LINE.search(text, document.anchors[name])):
        return None
    starts = [it.offset for it in found]
    if line.start() in starts:
        return _under(found, starts.index(line.start()))
    starts += [at for other, at in document.anchors.items() if not other.startswith(f"{name}.")]
    end = min((at for at in starts if at > line.start()), default=None)
    return Part(line.start(), end, section=_label(line[0]))


def _unknown_section(name: str, holders: list[str], names: list[str]) -> Unreadable:
    if not names:
        message = f"There is no section {name!r}: the document has no headings. Give a query."
        return Unreadable("unknown_section", message)
    by_lower = {text.lower(): text for text in names[:_COMPARED]}
    close = get_close_matches(name.lower(), by_lower, _NEAREST, cutoff=0.5)
    nearest = list(dict.fromkeys([*holders, *map(by_lower.__getitem__, close), *names]))[:_NEAREST]
    listed = "; ".join(f'"{text}"' for text in nearest)
    return Unreadable("unknown_section", f"There is no section {name!r}. The nearest: {listed}.")


def _page(markdown: str, number: int) -> Part:
    starts = {int(mark[1]): mark.start() for mark in PAGE_MARK.finditer(markdown)}
    if number in starts:
        return Part(starts[number], starts.get(number + 1), page=number)
    if starts:
        nearest = min(starts, key=lambda page: abs(page - number))
        have = f"the text has pages {min(starts)} to {max(starts)}, and the nearest is {nearest}"
    else:
        have = "the document has no page numbers. Give a section or an offset"
    raise Unreadable("unknown_page", f"There is no page {number}: {have}.")
