"""Whether two titles by one author name one paper. When in doubt, they name two."""

import re

from rapidfuzz.fuzz import ratio

from fansearch.ranking.words import STOP_WORDS, stem

MIN_LIKENESS = 80  # percent, of two titles or of a word and its misspelling
DISTINCTIVE = 5  # a title of so many words is still itself with a venue or a subtitle attached
MAX_WORDS = 60

# Words that make a title another work's: a sequel, a reply, or the opposite claim.
_TELLING = re.compile(
    r"part|volume|chapter|no[nt]?|without|revisit\w+|improved|beyond|supplement\w*|errat\w+"
    r"|corrigend\w+|correction|addendum|retract\w+|reply|response|comments?|rejoinder"
)
_NUMBER = re.compile(r"v?\d{1,3}|[ivx]{1,4}")
_LABEL = re.compile(r"[a-z]|\d+")
_OPPOSITES = ("un", "non", "in", "im", "ir", "dis", "de", "a", "anti", "semi")


def same_title(one: str, other: str, *, cited: bool) -> bool:
    """Folded titles may differ by slips, and by words that one of them adds.

    Another word in the same place ("in mice", "in rats") makes another paper, unless one title is
    only `cited`: taken from a reference list, where titles are often misquoted.
    """
    short, long = sorted((one.split(), other.split()), key=lambda words: len("".join(words)))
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
    lost, added = _unmatched(short, long), _unmatched(long, short)
    if any(map(_TELLING.fullmatch, lost + added)):
        return False
    if any(words and _NUMBER.fullmatch(words[0]) for words in (lost, added)):
        return False
    return not lost or not added or (cited and not _opposed(lost, added))


def _labels(words: list[str], others: list[str]) -> bool:
    """Whether a letter or a number stands in this title alone."""
    return any(_LABEL.fullmatch(word) for word in set(words).difference(others))


def _unmatched(words: list[str], others: list[str]) -> list[str]:
    """The meaningful words that the other title lacks, even misspelt or run together."""
    stems, own = set(map(stem, others)), set(map(stem, words))
    spare = [other for other in others if stem(other) not in own]
    letters = "".join(others)
    return [
        word
        for word in words
        if stem(word) not in stems
        and (word not in STOP_WORDS or word in ("i", "not"))
        and not _is_slip(word, spare, letters)
    ]


def _is_slip(word: str, spare: list[str], letters: str) -> bool:
    if len(word) < 4 or not word.isalpha() or _opposed([word], spare):
        return False
    return word in letters or any(ratio(word, other) >= MIN_LIKENESS for other in spare)


def _opposed(words: list[str], others: list[str]) -> bool:
    return any(
        prefix + word in others or word.removeprefix(prefix) in others
        for prefix in _OPPOSITES
        for word in words
    )
