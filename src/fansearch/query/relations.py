"""The operators that only paper indexes read: `author:`, `cites:` and `references:`."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from fansearch.query.authors import Name, name_of
from fansearch.query.identifiers import FORMS, Identifier, identifier_of, parse_identifier

Direction = Literal["cites", "references"]

MOST_AUTHORS = 5
_LONGEST_NAME = 100

_LABEL = re.compile(r"(?i)(?:author|cites|references):")
_OPERATOR = r"""(?ix)
    "[^"]*+" | (?P<before>(?:\b(?-i:AND|OR|NOT)\ )?)(?<![^\s(])(?P<minus>-?)\(?
    (?:
        author:(?P<name>\ ?["“][^"“”]*+["”]?|'.+?'(?!\w)|[^\s:)][^\s)]*+)
      | (?P<direction>cites|references):
        (?P<paper>
            (?:\ ?(?:doi|arxiv|pmid|pmcid):?\ | \ (?=10\.\d{4}|\d{4}\.\d{4}|(?:doi|arxiv|pmid):
               |https?://|pmc\d|(?=[a-f]*\d)[0-9a-f]{10}\b))?
            [^\s:]\S*+
        )
    )\)?(?P<after>(?:\ (?-i:AND|OR)\b)?)
"""
_ROW_ID = re.compile(r"\W*(?:id:)?([0-9a-f]{10})\W*")


class Citation(NamedTuple):
    """A request for the papers that cite one paper, or for those that it cites."""

    direction: Direction
    paper: Identifier | None  # None for a row's id, until that is looked up
    problem: str = ""  # why no provider can follow it
    row_id: str = ""

    def __str__(self) -> str:
        return f"{self.direction}:{self.paper or self.row_id}"

    def of_row(self, row: Mapping[str, str] | None) -> "Citation":
        """With the paper of the stored row that `row_id` names."""
        if paper := row and identifier_of(row):
            return Citation(self.direction, paper)
        why = "has no DOI or other identifier" if row else "is unknown, or over a day old"
        advice = "Search for the paper's title, and use its DOI."
        return self._replace(problem=f"The row {self.row_id} {why}. {advice}")


class Relations(NamedTuple):
    """What a query's operators ask of papers, and the query without them."""

    authors: tuple[Name, ...]  # all must be among a paper's
    citation: Citation | None
    rest: str


def split_relations(text: str) -> Relations:
    """Raises a ValueError that names an operator that cannot be read."""
    if ":" not in text or not _LABEL.search(text):
        return Relations((), None, text)
    authors: dict[Name, None] = {}
    citations: dict[Citation, None] = {}

    def take(found: re.Match[str]) -> str:
        if not (found["name"] or found["direction"]):
            return found[0]
        if found["minus"] or {found["before"].strip(), found["after"].strip()} & {"OR", "NOT"}:
            raise ValueError(
                f"{found[0]!r:.120}: author:, cites: and references: can be neither negated nor"
                " joined by OR. Search for each by itself."
            )
        if found["name"]:
            authors[_author(found["name"])] = None
        else:
            citations[_citation(found["direction"].lower(), found["paper"])] = None
        return " "

    rest = " ".join(re.sub(_OPERATOR, take, text).split())
    if len(citations) > 1 or len(authors) > MOST_AUTHORS:
        raise ValueError(
            f"A query takes one cites: or references:, and at most {MOST_AUTHORS} author:."
        )
    has_words = any(map(str.isalnum, rest)) or not (authors or citations)
    return Relations(tuple(authors), next(iter(citations), None), rest if has_words else "")


def _author(value: str) -> Name:
    name = name_of(" ".join(re.sub(r"[^\w.,'’\u0300-\u0e7f-]|_", " ", value).strip("', ").split()))
    if len(value) > _LONGEST_NAME or not any(map(str.isalpha, name.family)):
        raise ValueError(f'author: takes a name, as in author:"Emmy Noether"; not {value!r:.80}.')
    return name


def _citation(label: str, value: str) -> Citation:
    direction: Direction = "cites" if label == "cites" else "references"
    if paper := parse_identifier(value):
        return Citation(direction, paper._replace(version=""))
    if row_id := _ROW_ID.fullmatch(value.lower()):
        return Citation(direction, None, row_id=row_id[1])
    raise ValueError(f"{label}: takes {FORMS}, or a row's id; not {value.strip()!r:.120}.")
