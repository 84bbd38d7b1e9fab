"""People's names, as users and indexes write them."""

import re
from typing import NamedTuple
from unicodedata import normalize

_SUFFIX = re.compile(r",? (?:Jr|Sr|II|III)\b\.?$")
_INITIALS_LAST = re.compile(r"(.*[a-zß-ÿ].*) ((?:[A-Z][. -]*){1,3})")  # PubMed's "Hinton GE"
_ACCENT = re.compile(r"[\u0300-\u036f'’]")
_PLAIN_LETTERS = str.maketrans("øłđı", "oldi")
_WORD = re.compile(r"[^\W_]+")
_SHORT_FORM = 4  # letters: Geoff is Geoffrey, but Wei is not Weiming


class Name(NamedTuple):
    """A name in its two parts."""

    given: str
    family: str

    def __str__(self) -> str:
        return f"{self.given} {self.family}".strip()

    def without_initials(self) -> list[str]:
        """Its whole words, which any way of writing it in full shares."""
        given = [word for word in re.split(r"[ .]", self.given) if not _is_initials(word)]
        return [*given, *self.family.split()]

    def matches(self, text: str) -> bool:
        """Whether `text` may name this person: with initials, middle names, or in another order."""
        given, family = plain_words(self.given), plain_words(self.family)
        other = plain_words(str(name_of(text)))
        if not set(family) <= set(other):
            joined = "".join(family)  # Chinese and Japanese names are typed without the space
            return not given and joined in ("".join(other), "".join(other[::-1]))
        for word in set(family):
            other.remove(word)
        if not (given and other) or given[0] in other or "".join(given) == "".join(other):
            return True
        short, long = sorted((given[0], other[0]), key=len)
        return long.startswith(short) and not 1 < len(short) < _SHORT_FORM


def name_of(text: str) -> Name:
    """From "Emmy Noether", "Noether, Emmy" or "Noether E"."""
    text = _SUFFIX.sub("", text.strip())
    if "," in text:
        family, _, given = text.partition(",")
    elif found := _INITIALS_LAST.fullmatch(text):
        family, given = found[1], " ".join(filter(str.isalpha, found[2]))
    else:
        given, _, family = text.rpartition(" ")
    return Name(given.strip(), family.strip())


def plain_words(text: str) -> list[str]:
    """In lower case, without accents or punctuation."""
    return _WORD.findall(
        _ACCENT.sub("", normalize("NFKD", text)).casefold().translate(_PLAIN_LETTERS)
    )


def _is_initials(word: str) -> bool:
    return word.isascii() and len(word.replace("-", "")) < 2
