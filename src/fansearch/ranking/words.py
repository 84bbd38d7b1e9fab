"""Text as whole words, in any script, and the query's terms in it."""

import codecs
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from os.path import commonprefix
from typing import NamedTuple

from Stemmer import Stemmer  # type: ignore[import-not-found]

MAX_TERMS = 32

STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be because been before being between both but
    by can could did do does during each for from had has have he her here him his how i if in into
    is it its me my not of on or our s she should so some such t than that the their them then there
    these they this those through to vs was we were what when where which while who whom why will
    with would you your""".split()  # noqa: SIM905
)

# The commonest words of other languages in Latin script, folded, that are not English words too.
FOREIGN_WORDS = frozenset(
    """aan al att av che com como con da das dans de del dem den der des di du een ein eine el en
    est et fur het il ist la las le les los mit na nao och og oder para por pour que se sie sur und
    un una une uma von voor wie yang zu""".split()  # noqa: SIM905
)

# Scripts in which spaces do not delimit words, or not from their particles (Korean).
_UNSPACED = ("CJK", "IDEOG", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR")
_OPTIONAL_MARKS = ("COMBINING", "ARABIC", "HEBREW", "VARIATION")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_ASCII = bytes(
    code if code > 127 else ord(chr(code).lower() if chr(code).isalnum() else " ")
    for code in range(256)
)


class Term(NamedTuple):
    """A word of the query, as it is looked for in folded text."""

    start: str  # how every form of the word begins in folded text
    stem: str | None  # None where `start` is all there is to match


def fold(text: str) -> str:
    """Lower case, without accents or punctuation, and with a space on both sides of each word.

    A character of an unspaced script counts as a word, so neighbours stand two spaces apart.
    """
    return f" {text} ".encode("ascii", "fansearch.fold").translate(_ASCII).decode()


def terms_of(text: str) -> list[Term]:
    """The words that carry a query's meaning; in unspaced scripts, each pair of characters."""
    folded = fold(text)
    words = folded.split()
    spaced = [word for word in words if not _is_unspaced(word[0])]
    terms = _unspaced_terms(folded, words) if len(spaced) < len(words) else []
    terms += [_term(word) for word in spaced if word not in STOP_WORDS]
    return list(dict.fromkeys(terms or map(_term, spaced)))[:MAX_TERMS]


def _unspaced_terms(folded: str, words: list[str]) -> list[Term]:
    pairs = [
        f" {first}  {second} "
        for first, second in pairwise(words)
        if _is_unspaced(first[0]) and _is_unspaced(second[0]) and f" {first}  {second} " in folded
    ]
    paired = "".join(pairs)
    lone = [f" {word} " for word in words if _is_unspaced(word[0]) and word not in paired]
    return [Term(start, None) for start in pairs + lone]


def positions(term: Term, texts: Sequence[str]) -> list[int]:
    """Where each folded text first has the term, or -1.

    Looking for a query's few terms costs far less than splitting and stemming every text.
    """
    start, wanted = term
    found = []
    for text in texts:
        at = text.find(start)
        while at >= 0 and wanted and stem(text[at + 1 : text.find(" ", at + 1)]) != wanted:
            at = text.find(start, at + 1)
        found.append(at)
    return found


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """By the rules of Russian for Cyrillic, and otherwise of English."""
    language = "russian" if "а" <= word[0] <= "я" else "english"
    return str(Stemmer(language, 0).stemWord(word))  # a stemmer is not safe to share among threads


@lru_cache(maxsize=8192)
def _term(word: str) -> Term:
    root = stem(word)
    if len(root) < 3 and root == word:
        return Term(f" {word} ", None)
    start = commonprefix([word, root])  # noqa: RUF071
    if len(root) > 3 and start == root and root[-1] in "eil":  # studi-es, study; hope, hoping
        start = root[:-1]
    return Term(f" {start}", root)


def _is_unspaced(character: str) -> bool:
    return character > "\u0dff" and unicodedata.name(character, "").startswith(_UNSPACED)


class _Folded(dict[int, str]):
    """A table for `str.translate` that fills as characters are met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if unicodedata.category(character) == "Cf" and character != "\u200b":
            folded = ""  # a soft hyphen or a joiner, inside a word
        elif unicodedata.category(character)[0] not in "LMN":
            folded = " "
        elif _is_unspaced(character):
            folded = f" {character} "
        else:
            folded = "".join(
                part
                for part in unicodedata.normalize("NFD", character.casefold())
                if unicodedata.category(part) != "Mn"
                or not unicodedata.name(part).startswith(_OPTIONAL_MARKS)
            ).translate(_PLAIN_LETTERS)
        self[code] = folded
        return folded


_FOLDED = _Folded()


def _fold_run(error: UnicodeError) -> tuple[bytes, int]:
    """The encoder hands over only the runs that are not ASCII, so the rest stays at C speed."""
    assert isinstance(error, UnicodeEncodeError)
    run = unicodedata.normalize("NFKC", error.object[error.start : error.end].replace("™", " "))
    return run.translate(_FOLDED).encode(), error.end


codecs.register_error("fansearch.fold", _fold_run)
