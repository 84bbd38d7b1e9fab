"""Whether two titles by one author name one paper. When in doubt, they name two."""

import re
from itertools import pairwise

from rapidfuzz.distance import OSA
from rapidfuzz.fuzz import ratio

from fansearch.ranking.words import STOP_WORDS, stem

MIN_LIKENESS = 80  # percent, of two titles or of a word and its misquotation
DISTINCTIVE = 5  # a title of so many words is still itself with a venue or a subtitle attached
UNMISTAKABLE = 7  # and one of so many, with a word added anywhere
MAX_WORDS = 60

# What catalogues attach to a title to say in which form the work appeared, or a trade mark.
_FORMS = frozenset(
    (
        "abstract",
        "extended",
        "version",
        "preprint",
        "pdf",
        "poster",
        "panel",
        "session",
        "tutorial",
        "tm",
    )
)
# Words that make a title another work's: a sequel, a reply, or the opposite claim.
_TELLING = re.compile(
    r"part|volume|chapter|no[nt]?|without|revisit\w+|improved|beyond|supplement\w*|errat\w+"
    r"|corrigend\w+|correction|addendum|retract\w+|reply|response|comments?|rejoinder|survey"
)
_FILLERS = STOP_WORDS - {"i", "not", "before", "during", "after"}
_NUMBER = re.compile(r"v?\d{1,3}|[ivx]{1,4}")
_LABEL = re.compile(r"[a-z]|\d+")
_OPPOSITES = ("un", "non", "in", "im", "ir", "dis", "de", "a", "anti", "semi")


def same_title(one: str, other: str, *, cited: bool) -> bool:
    """Folded titles may differ by slips, and long ones by words that one of them adds.

    Another word in the same place ("in mice", "in rats") makes another paper, unless one title is
    only `cited`: taken from a reference list, where titles are often misquoted.
    """
    short, long = sorted((_words(one), _words(other)), key=lambda words: len("".join(words)))
    short_letters, long_letters = "".join(short), "".join(long)
    if min(len(short), len(long)) < 2:  # "Editorial"
        return False
    if short_letters == long_letters:
        return True
    if len(short) + len(long) > 2 * MAX_WORDS:
        return False
    contained = len(short) >= DISTINCTIVE and short_letters in long_letters
    if not contained and ratio(short_letters, long_letters) < MIN_LIKENESS:
        return False
    if _labels(short, long) and _labels(long, short):  # vitamin A or D, 2019 or 2020
        return False
    lost, added = _unmatched(short, long, cited), _unmatched(long, short, cited)
    if any(map(_TELLING.fullmatch, lost + added)):
        return False
    if any(words and _NUMBER.fullmatch(words[0]) for words in (lost, added)):
        return False
    if lost and added:
        return cited and not _opposed(lost, added)
    continued = contained and long[: len(short)] == short
    return cited or continued or len(short) >= UNMISTAKABLE or not (lost or added)


def _words(title: str) -> list[str]:
    words = title.split()
    while words and words[-1] in _FORMS:
        words.pop()
    return words


def _labels(words: list[str], others: list[str]) -> bool:
    """Whether a letter or a number stands in this title alone."""
    return any(_LABEL.fullmatch(word) for word in set(words).difference(others))


def _unmatched(words: list[str], others: list[str], cited: bool) -> list[str]:
    """The meaningful words that the other title lacks, even misspelt or run together."""
    stems, own = set(map(stem, others)), set(map(stem, words))
    spare = [other for other in others if stem(other) not in own]
    is_slip = _is_misquoted if cited else _is_mistyped
    return [
        word
        for word in words
        if stem(word) not in stems
        and word not in _FILLERS
        and not (
            word[3:] and word.isalpha() and not _opposed([word], spare) and is_slip(word, spare)
        )
    ]


def _is_misquoted(word: str, spare: list[str]) -> bool:
    return word in "".join(spare) or any(ratio(word, other) >= MIN_LIKENESS for other in spare)


def _is_mistyped(word: str, spare: list[str]) -> bool:
    """A letter lost or out of turn, or -ise for -ize. Not a changed one: nitrate, nitrite."""
    return word in map("".join, pairwise(spare)) or any(
        (OSA.distance(word, other) == 1 and (len(word) != len(other) or set(word) == set(other)))
        or word.replace("z", "s") == other.replace("z", "s")
        for other in spare
    )


def _opposed(words: list[str], others: list[str]) -> bool:
    return any(
        prefix + word in others or word.removeprefix(prefix) in others
        for prefix in _OPPOSITES
        for word in words
    )
