"""Whether two titles by one author name one paper. When in doubt, they name two."""

import re
from itertools import pairwise
from unicodedata import normalize

from rapidfuzz.distance import OSA
from rapidfuzz.fuzz import ratio

from fansearch.ranking.words import STOP_WORDS, fold, stem
from fansearch.ranking.work import Copy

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
    r"|against|replication"
)
_FILLERS = STOP_WORDS - {"i", "not", "before", "during", "after"}
_NUMBER = re.compile(r"v?\d{1,3}|[ivx]{1,4}")
_NOT_DIGIT = re.compile(r"\D")
# Signs that are part of a name or a claim: C++, C#, A*, CD4+, p < 2.
_SIGN = re.compile(r"\++|(?<=\w)#|(?<=\b[A-Z])\*|(?<= )[<>≤≥≠](?= )")
_BREAK = re.compile(r"[:;,.?!(\[|–—]| -")
_OPPOSITES = ("un", "non", "in", "im", "ir", "dis", "de", "a", "anti", "semi")


def same_title(one: Copy, other: Copy, *, cited: bool) -> bool:
    """Titles may differ by slips, and long ones by words that one of them adds.

    Another word in the same place ("in mice", "in rats") makes another paper, unless one title is
    only `cited`: taken from a reference list, where titles are often misquoted.
    """
    short, long = _words(one.traits.title), _words(other.traits.title)
    if len("".join(short)) > len("".join(long)):
        one, other, short, long = other, one, long, short
    short_letters, long_letters = "".join(short), "".join(long)
    if min(len(short), len(long)) < 2:  # "Editorial"
        return False
    if short_letters == long_letters:
        return _signs(one) == _signs(other)
    if len(short) + len(long) > 2 * MAX_WORDS:
        return False
    contained = len(short) >= DISTINCTIVE and short_letters in long_letters
    if not contained and ratio(short_letters, long_letters) < MIN_LIKENESS:
        return False
    labels, other_labels = _labels(short), _labels(long)
    if (labels - other_labels and other_labels - labels) or _signs(one) != _signs(other):
        return False
    lost, added = _unmatched(short, long, cited), _unmatched(long, short, cited)
    if any(map(_TELLING.fullmatch, lost + added)):
        return False
    if any(words and _NUMBER.fullmatch(words[0]) for words in (lost, added)):
        return False
    if lost and added:
        return cited and not _opposed(lost, added)
    if not (lost or added):
        return not _swaps_words(short, long)
    if cited:
        return True
    if contained and long[: len(short)] == short:  # cut short, or with a subtitle or a venue
        return len(long) == len(short) + 1 > UNMISTAKABLE or _breaks_after(other.hit.title, short)
    return len(short) >= UNMISTAKABLE


def _signs(copy: Copy) -> set[str]:
    return set(_SIGN.findall(normalize("NFKC", copy.hit.title)))


def _breaks_after(title: str, start: list[str]) -> bool:
    """Whether punctuation sets off what follows these words, unlike "... in children"."""
    parts = (fold(title[: mark.start()]).split() for mark in _BREAK.finditer(title))
    return any(part in (start, [*start, "in"]) for part in parts)  # "In:" comes before a venue


def _swaps_words(words: list[str], others: list[str]) -> bool:
    """Whether two words trade places round a third: "English to German", "German to English"."""
    if sorted(words) != sorted(others):
        return False
    moved = [at for at, word in enumerate(words) if word != others[at]]
    return any(words[at] == others[at] != "and" for at in range(moved[0], moved[-1]))


def _words(title: str) -> list[str]:
    words = title.split()
    while words and words[-1] in _FORMS:
        words.pop()
    return words


def _labels(words: list[str]) -> set[str]:
    """Single letters and each word's digits, as in "vitamin D", "2019" and "H5N1"."""
    marked = (word for word in words if len(word) == 1 or not word.isalpha())
    return {_NOT_DIGIT.sub("", word) or word for word in marked}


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
        (
            OSA.distance(word, other) == 1
            and word[0] == other[0]  # ethanol, methanol
            and (len(word) != len(other) or set(word) == set(other))
        )
        or word.replace("z", "s") == other.replace("z", "s")
        for other in spare
    )


def _opposed(words: list[str], others: list[str]) -> bool:
    return any(
        prefix + word in others or word.removeprefix(prefix) in others
        for prefix in _OPPOSITES
        for word in words
    )
