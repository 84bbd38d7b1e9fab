"""Boolean queries, read as the engines that take them literally do."""

import re
from collections.abc import Callable

from fansearch.ranking.words import STOP_WORDS, fold, stem
from fansearch.testing.formats import fields
from fansearch.testing.messages import Item

Test = Callable[[Item], bool]

_TOKEN = re.compile(r'[()]|\w+:\[[^]]*]|(?:\w+:)?"[^"]*"|[^\s()"]+|"')


def parse(text: str, term: Callable[[str], Test], usual: str, but_not: str) -> Test:
    """`usual` joins bare neighbours, and `but_not` excludes. Bad syntax raises ValueError.

    No operator has precedence: each takes all that follows it, as in arXiv's parser.
    """
    tokens = _TOKEN.findall(text)[::-1]
    joints = ("AND", "OR", but_not)

    def operand() -> Test:
        if not tokens or (token := tokens.pop()) in (*joints, ")", '"'):
            raise ValueError(f"Invalid query string: {text}")
        if token != "(":
            return term(token)
        inner = expression()
        if not tokens:
            raise ValueError(f"Unclosed bracket: {text}")
        tokens.pop()
        return inner

    def expression() -> Test:
        left = operand()
        if not tokens or tokens[-1] == ")":
            return left
        joint = tokens.pop() if tokens[-1] in joints else usual
        right = expression()
        if joint == "OR":
            return lambda row: left(row) or right(row)
        return lambda row: left(row) and right(row) == (joint == "AND")

    whole = expression()
    if tokens:
        raise ValueError(f"Unopened bracket: {text}")
    return whole


def has(text: str, words: str) -> bool:
    """Whether `text` has the words side by side, in any form. A stop word alone is in any text."""
    wanted = fold(words).split()
    return STOP_WORDS.issuperset(wanted) or _stems(words) in _stems(text)


def whole_text(row: Item) -> str:
    """The title and text that a query is matched against."""
    return f"{row.get('title') or ''} {fields.long_text(row)}"


def words_of(text: str) -> str:
    """A Boolean query's words, each once."""
    terms = [token.rpartition(":")[2] for token in _TOKEN.findall(text) if token[-1] not in "()]"]
    words = " ".join(term.strip('"') for term in terms if term not in ("AND", "OR")).split()
    return " ".join({word.lower(): word for word in words}.values())


def _stems(text: str) -> str:
    return f" {' '.join(map(stem, fold(text).split()))} "
