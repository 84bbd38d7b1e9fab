"""Word precision, recall and F1 of Markdown against a gold text, regardless of case and order."""

import html
import re
import unicodedata
from collections import Counter
from typing import NamedTuple

# Markup with letters or digits in it, which a reader does not see as words.
_MARKUP = re.compile(
    r"""
      \]\( (?: [^()\n] | \([^()\n]*\) )* \)     # where a link leads
    | ^[ \t>]* (?:```+|~~~+) [\w+\#-]* [ ]*$    # a fence with its language
    | ^[ \t>]* \d{1,3} [.)] [ ]                 # an item's number
    """,
    re.MULTILINE | re.VERBOSE,
)


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def score(markdown: str, gold: str) -> Score:
    found, wanted = _words(markdown), _words(gold)
    shared = (found & wanted).total()
    if not shared:
        return Score(0, 0, 0)
    both = found.total() + wanted.total()
    return Score(shared / found.total(), shared / wanted.total(), 2 * shared / both)


def _words(text: str) -> Counter[str]:
    seen = html.unescape(_MARKUP.sub(" ", text))
    return Counter(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", seen).casefold()))
