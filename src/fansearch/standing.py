"""A paper's standing: whether it was retracted, withdrawn or called into question."""

import re
from collections.abc import Collection, Mapping
from typing import Any, Literal

Standing = Literal["retracted", "withdrawn", "partly_retracted", "expression_of_concern"]

MARKS: dict[Standing, str] = {  # a row's flags in words, the gravest first
    "retracted": "RETRACTED",
    "withdrawn": "WITHDRAWN",
    "partly_retracted": "PARTLY RETRACTED",
    "expression_of_concern": "EXPRESSION OF CONCERN",
}
UNSOUND: frozenset[Standing] = frozenset({"retracted", "withdrawn"})

LABEL_STARTS = ("RETRACTED", "WITHDRAWN", "[")
_LABEL = re.compile(r"(RETRACTED|WITHDRAWN)(?: ARTICLE| CHAPTER)? ?:|\[((?i:retracted|withdrawn))]")


def marks(row: Mapping[str, Any]) -> list[str]:
    """A row's standing in words; none for a sound paper."""
    return [mark for flag, mark in MARKS.items() if row.get(flag)]


def gravest(found: Collection[Standing | None]) -> Standing | None:
    """The one that a reader most needs to know."""
    return next((standing for standing in MARKS if standing in found), None)


def split_label(title: str) -> tuple[Standing | None, str]:
    """What a publisher's label such as "RETRACTED:" says, and the title without it."""
    if not (label := _LABEL.match(title)):
        return None, title
    is_retracted = (label[1] or label[2]).lower() == "retracted"
    return "retracted" if is_retracted else "withdrawn", title[label.end() :].strip()
