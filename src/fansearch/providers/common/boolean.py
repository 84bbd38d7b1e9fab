"""Writes a query for an index that needs every word, and reads quotes, OR, NOT and brackets."""

import re

from fansearch.providers.common.keywords import (
    Keywords,
    all_but_one,
    some_words,
    split_clauses,
    two_of_three,
)
from fansearch.query.grammar import any_of
from fansearch.query.model import Query, Term

_SYNTAX = re.compile(r'["()\[\]{}|!*?~^:/<>=\\]|&&|(?<![\w+])[-+]+')


def boolean_query(query: Query, most_words: int) -> str:
    """Empty where there are no words to look for."""
    words = wanted(query, most_words)
    terms = [term for term in query.operators.excluded if not term.in_title]
    excluded = list(filter(None, map(_term, terms)))
    return words + (f" NOT {any_of(excluded)}" if words and excluded else "")


def wanted(query: Query, most_words: int) -> str:
    """What a row must have. A question gets choices among its strongest words."""
    marked, asked = split_clauses(query)
    choices = (list(filter(None, map(_term, clause))) for clause in marked)
    return " ".join([*[any_of(it) for it in choices if it], *_loosely(asked, most_words)])


def cut_caveat(query: Query, most_words: int) -> str:
    """For an empty answer, where some of the words were not sent."""
    return some_words(most_words) if len(split_clauses(query)[1].words) > most_words else ""


def _loosely(asked: Keywords, most_words: int) -> list[str]:
    terms = [
        term for word in asked.strongest(most_words, names=True) if (term := _term(Term(word)))
    ]
    if asked.need == "all" or len(terms) < 2:
        return terms
    if asked.need == "most":
        return [all_but_one(terms, " ")]
    return two_of_three(terms) if 2 < len(terms) < 5 else [any_of(terms[n::2]) for n in (0, 1)]


def _term(term: Term) -> str:
    text = " ".join(_SYNTAX.sub(" ", term.text).split())
    if text and (term.phrase or " " in text):
        return f'"{text}"'
    return text.lower() if text in ("AND", "OR", "NOT") else text
