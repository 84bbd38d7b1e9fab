"""Writes a query in arXiv's syntax, from Google's operators, arXiv's own, or plain words.

arXiv joins bare words with OR and gives its operators no precedence, so every term gets a field
and every mix of operators gets brackets.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from fansearch.providers.common.keywords import Keywords, all_but_one, keywords, two_of_three
from fansearch.query.fields import DATE_RANGE, FIELDS
from fansearch.query.grammar import any_of, without_filters
from fansearch.query.model import NO_OPERATORS, Operators
from fansearch.ranking.words import STOP_WORDS

MAX_WORDS = 16
MAX_DEPTH = 10

_TOKEN = re.compile(
    rf"""(?P<dates>{DATE_RANGE})|(?P<close>\))|(?P<minus>-?)(?:(?P<field>{FIELDS}|(?i:intitle)):)?"""
    r"""(?:(?P<open>\()|"(?P<phrase>[^"]*+)"|(?P<word>[^\s()]++(?:\([^\s()]*+\)[^\s()]*+)*+))"""
)
_SYNTAX = re.compile(r"""[!-&(-,/:-@\[-`{-~“”]|(?<!\w)[-.']++|[-.']++(?!\w)""")
_FIELD_VALUE = re.compile(r"[^\W_]{2}\w*(?:\*|(?<=\w))", re.ASCII)  # del_maestro, electro*
_CATEGORY = re.compile(r"[a-z][a-z.-]*\*?", re.IGNORECASE | re.ASCII)
_JOINTS = ("AND", "OR", "ANDNOT", "NOT")
_AFTER_A_PLAIN_NOT = ("gate", "gates", "null", "in", "exists")


class Search(NamedTuple):
    """A query as arXiv gets it."""

    conditions: tuple[str, ...]  # all must hold
    excluded: tuple[str, ...]
    words: tuple[str, ...]  # those asked for beside the conditions
    title: str  # a whole title that is asked for too
    is_cut: bool  # some words were left out

    def written(self, *more: str) -> str:
        return _all_of([*self.conditions, *more], self.excluded)


@dataclass(slots=True)
class _Clause:
    """One condition of a query."""

    choices: list[str]  # in arXiv's syntax; any may match
    negated: bool
    words: list[str] = field(default_factory=list)  # where no operator binds them


@lru_cache(maxsize=256)
def arxiv_search(typed: str, operators: Operators) -> Search:
    """Operators bind as they were written. The words that none binds are asked for loosely."""
    text = typed if operators is NO_OPERATORS else without_filters(typed)
    negatable = {term.text for term in operators.excluded}
    clauses = _clauses(_TOKEN.finditer(text), "all", 0, negatable)
    bound, excluded = _by_sign([clause for clause in clauses if not clause.words])
    asked = keywords(" ".join(word for clause in clauses for word in clause.words), len(bound))
    # A title's small words may be all that tells it from others.
    title = asked.title if asked.title.count(" ") >= len(asked.words) > 1 else ""
    if asked.need == "some":
        asked = asked._replace(words=tuple(part for word in asked.words for part in _parts(word)))
    words = asked.strongest(MAX_WORDS, names=True)
    loose = _loosely(list(dict.fromkeys(filter(None, map(_term, words)))), asked)
    if loose and title:
        loose = [any_of([_bracketed(loose, []), _term(title, "ti")])]
    is_cut = len(words) == MAX_WORDS < len(asked.words)
    return Search((*bound, *loose), tuple(excluded), tuple(words), title, is_cut)


def author_term(word: str) -> str:
    """For one word of a name. arXiv's own phrase search would miss a middle initial."""
    return _term(word, "au")


def _parts(word: str) -> list[str]:
    """A paper may say "responsive to iron" for "iron-responsive". IL-10 stays whole."""
    parts = re.split("[-/]", word)
    return parts if all(len(part) > 2 and part.isalpha() for part in parts) else [word]


def _loosely(terms: list[str], asked: Keywords) -> list[str]:
    if asked.need == "most" and len(terms) > 1:
        return [all_but_one(terms, " AND ")]
    if asked.need == "some" and len(terms) > 2:
        return two_of_three(terms)
    return terms if asked.need == "all" or not terms else [any_of(terms)]


def _clauses(
    tokens: Iterator[re.Match[str]], usual_field: str, depth: int, negatable: set[str]
) -> list[_Clause]:
    """Reads to the bracket that closes this level. Syntax that is out of place is left out."""
    clauses: list[_Clause] = []
    joint = ""
    for token in tokens:
        if token["close"] and depth:
            break
        if _is_joint(token, clauses):
            joint = "ANDNOT" if "NOT" in token[0] else token[0]
        elif not token["close"] and not (token["open"] and depth == MAX_DEPTH):
            _join(clauses, joint, _operand(token, tokens, usual_field, depth, negatable))
            joint = ""
    return clauses


def _is_joint(token: re.Match[str], before: list[_Clause]) -> bool:
    """NOT is no word of arXiv's, but is mostly meant as one: not so in "is NOT" or "NOT gate"."""
    if token[0] != "NOT":
        return token[0] in _JOINTS
    following = token.string[token.end() :].lower().split(maxsplit=1)
    if not (before and following) or following[0] in _AFTER_A_PLAIN_NOT:
        return False
    previous = token.string[: token.start()].rstrip().rpartition(" ")[2]
    return previous == "AND" or previous.lower() not in STOP_WORDS


def _operand(
    token: re.Match[str],
    tokens: Iterator[re.Match[str]],
    usual_field: str,
    depth: int,
    negatable: set[str],
) -> _Clause:
    if token["dates"]:
        return _Clause([token["dates"]], negated=False)
    name = (token["field"] or usual_field).lower().replace("intitle", "ti")
    negated = bool(token["minus"])
    is_plain = not token["field"] and usual_field == "all"
    if token["open"]:
        inner = _clauses(tokens, name, depth + 1, negatable)
        wanted, excluded = _by_sign(inner)
        if not wanted:
            return _Clause([] if negated else excluded, negated=True)
        is_aside = is_plain and not negated and all(clause.words for clause in inner)
        words = [word for clause in inner for word in clause.words] if is_aside else []
        return _Clause([_bracketed(wanted, excluded)], negated, words)
    word = token["word"]
    if is_plain and word and not (negated and word in negatable):  # as in -40
        return _Clause([_term(word)], negated=False, words=[token[0]])
    return _Clause([_term(word or token["phrase"], name)], negated)


def _join(clauses: list[_Clause], joint: str, clause: _Clause) -> None:
    if joint == "ANDNOT":
        clause.negated, clause.words = True, []
    elif joint and clauses and not clause.negated:
        clauses[-1].words, clause.words = [], []
        if joint == "OR":
            clauses[-1].choices += clause.choices
            return
    clauses.append(clause)


def _by_sign(clauses: list[_Clause]) -> tuple[list[str], list[str]]:
    """The conditions that must hold, and the terms that must not match."""
    wanted, excluded = [], []
    for clause in clauses:
        choices = list(filter(None, clause.choices))
        if clause.negated:
            excluded += choices
        elif choices:
            wanted.append(any_of(choices))
    return list(dict.fromkeys(wanted)), excluded


def _all_of(wanted: Sequence[str], excluded: Sequence[str]) -> str:
    """One ANDNOT for all: arXiv reads `a ANDNOT b ANDNOT c` as `a ANDNOT (b ANDNOT c)`."""
    return " AND ".join(wanted) + (f" ANDNOT {any_of(excluded)}" if excluded else "")


def _bracketed(wanted: Sequence[str], excluded: Sequence[str]) -> str:
    return f"({_all_of(wanted, excluded)})" if len(wanted) + len(excluded) > 1 else wanted[0]


def _term(text: str, name: str = "all") -> str:
    """Empty where the text has nothing to look for."""
    if text in _JOINTS:
        return f'{name}:"{text}"'
    if text.isalnum() or (name != "all" and _FIELD_VALUE.fullmatch(text)):
        return f"{name}:{text}"
    if name == "cat" and (category := _CATEGORY.match(text)):
        return f"cat:{category[0].rstrip('.')}"
    words = " ".join(_SYNTAX.sub(" ", text).split())
    if words.isalnum():
        return _term(words, name)
    return f'{name}:"{words}"' if any(map(str.isalnum, words)) else ""  # a bare hyphen means NOT
