"""arXiv's fields and its word ANDNOT, which are syntax for arXiv alone."""

import re

FIELDS = "ti|au|abs|cat|co|jr|rn|all"
DATE_RANGE = r"submittedDate:\[\d{8,14} TO \d{8,14}\]"

_LABEL = rf"(?<![^\s(])-?(?:{FIELDS}):(?=[^\s:])"
_OPERAND = r'(?:\w++:)?(?:"[^"]*+"|\([^()]*+\)|[^\s()]++)'
_FIELDED = re.compile(rf"{_LABEL}| ANDNOT |{DATE_RANGE}")
_NO_SUBJECT = rf"(?:\bANDNOT |(?<![^\s(])(?:-(?=(?:{FIELDS}):)|(?=cat:))){_OPERAND}|{DATE_RANGE}"


def has_fields(text: str) -> bool:
    """Whether a query uses arXiv's own syntax."""
    return bool(_FIELDED.search(text))


def without_fields(text: str) -> str:
    """The words that a fielded query looks for: no labels, categories or exclusions."""
    return " ".join(re.sub(rf'{_NO_SUBJECT}|{_LABEL}|\b(?:AND|OR)\b|["()]', " ", text).split())
