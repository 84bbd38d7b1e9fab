"""Rows as BibTeX, in which titles and names stay text under LaTeX."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate
from urllib.parse import quote

from fansearch.hit import MAX_AUTHORS, Row
from fansearch.query.authors import name_of, plain_words
from fansearch.query.identifiers import identifier_of
from fansearch.ranking.identity import arxiv_id, key_id, row_id
from fansearch.ranking.words import STOP_WORDS
from fansearch.standing import marks, split_label
from fansearch.untrusted import one_line

_ESCAPES = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_TEXT = str.maketrans(_ESCAPES)
# BibTeX counts a brace even after a backslash, so one without a partner would end the field.
_UNPAIRED_TEXT = str.maketrans(_ESCAPES | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"})
_NO_PERSON = re.compile(r"(?i)(?<!\S)and(?!\S)|^others$|,.*,|^,|,$|[{}\\~]")
_KEY_PART = 20  # characters


def to_bibtex(rows: Iterable[Row]) -> str:
    """One entry for each row, in order."""
    used: Counter[str] = Counter()
    entries = []
    for row in rows:
        key = _key(row)
        used[key] += 1
        kind = "article" if row.get("venue") and row.get("authors") else "misc"
        head = f"@{kind}{{{key}" + (f"-{used[key]}" if used[key] > 1 else "")
        fields = [f"  {name} = {{{value}}}" for name, value in _fields(row, kind) if value]
        entries.append(",\n".join([head, *fields]) + "\n}\n")
    return "\n".join(entries)


def _key(row: Row) -> str:
    """As `lecun2015deep-3f9a1c`. It depends on no other row, so it is the same in every list."""
    family = "".join(plain_words(name_of((row.get("authors") or [""])[0]).family))
    words = [word for word in plain_words(split_label(row["title"])[1]) if word not in STOP_WORDS]
    parts = (family, row.get("published", "")[:4], *words[:1])
    start = "".join(part[:_KEY_PART] for part in parts if part.isascii() and part.isalnum())
    paper = identifier_of(row)
    mark = key_id(paper.value) if paper else row_id(row["url"])
    return f"{start or 'ref'}-{mark[:6]}"


def _fields(row: Row, kind: str) -> Iterator[tuple[str, str | None]]:
    names = list(filter(None, map(_name, row.get("authors", ()))))
    yield "author", " and ".join(names + ["others"] * (len(names) == MAX_AUTHORS))
    yield "title", f"{{{_text(row['title'])}}}"  # the inner braces keep its capitals
    yield "journal" if kind == "article" else "howpublished", _text(row.get("venue", ""))
    yield "year", _text(row.get("published", "")[:4])
    yield "doi", _verbatim(row.get("doi", ""))
    if preprint := arxiv_id(row["url"]):
        yield "eprint", preprint
        yield "archiveprefix", "arXiv"
    yield "pmid", _text(row.get("pmid", ""))
    yield "url", _verbatim(row["url"])
    yield "note", "; ".join(marks(row)).capitalize()


def _name(name: str) -> str:
    """Braces keep BibTeX from splitting an organisation at "and" or at its commas."""
    return f"{{{_text(name)}}}" if _NO_PERSON.search(one_line(name)) else _text(name)


def _text(text: str) -> str:
    depths = [0, *accumulate((sign == "{") - (sign == "}") for sign in text)]
    table = _TEXT if min(depths) == depths[-1] == 0 else _UNPAIRED_TEXT
    return re.sub(r"([-`'])(?=\1)", r"\1{}", one_line(text).translate(table))  # no ligatures


def _verbatim(link: str) -> str:
    """Styles print these fields as they are, so what could run as TeX is percent-encoded."""
    return quote(link, safe="!#$%&'()*+,/:;<=>?@[]")
