"""Splits a query into operators and text. What only looks like an operator is text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_TOKEN = re.compile(
    r"""
    (?=\S)(?P<opening>(?:-?\(){0,20})
    (?P<body>
        (?P<minus>-?)
        (?:(?P<name>(?a:site|filetype|ext|intitle|inurl|before|after)):(?!:)
           (?:(?<=site:)\ (?=[a-z][\w-]*(?:\.[\w-]+)*\.[a-z]{2,}(?:[\s/).,?]|$)))?
        )?
        (?:"(?P<quoted>[^"]*)"(?![a-z0-9])(?P<closing>\)*)[,.;?!]* | (?P<bare>\S*))
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_DATE = re.compile(r".*\d.*|today|yesterday", re.IGNORECASE)  # not CSS's `before:hover`
_VALUES = {
    "filetype": re.compile(r"\.?\w{1,12}(?:[.,|]\w{1,12})*[,.;?]?"),
    "before": _DATE,
    "after": _DATE,
}
_WORD = re.compile(r"(?:[^\W\d_]{2}|(?=[^\x00-\x7f])[^\W\d_])[^=/\\:\"]*")
_FLAG = re.compile(r"rf|W(?:all|error|extra|no-.*)|f[A-Z]+|fno-.*|Xm[sx].*|O(?:s|fast)")
_COMMAND = re.compile(r"gcc|g\+\+|clang(?:\+\+)?|ls|rm|cp|ps|tar|grep|curl|chmod|rsync|netstat")


@dataclass(slots=True)
class Token:
    """An operator with its value, or a piece of text."""

    start: int  # where it stands in the query, without its brackets
    end: int
    name: str  # the operator; empty for text
    value: str
    negated: bool
    quoted: bool
    opens: list[bool]  # the groups that begin here: true for a negated one
    closes: int


def tokenize(text: str) -> Iterator[Token]:
    """The tokens in order, each with the brackets that it opens and closes."""
    depth = 0
    in_command = False  # after `ls`, `-la` is a flag
    for found in _TOKEN.finditer(text):
        start, end = found.span("body")
        opens = [bracket == "-(" for bracket in re.findall(r"-?\(", found["opening"])]
        name = (found["name"] or "").lower().replace("ext", "filetype")
        negated, quoted = bool(found["minus"]), found["quoted"] is not None
        if quoted:
            value, closes = found["quoted"].strip(), len(found["closing"])
            end = found.start("closing")
        else:
            value = found["bare"]
            unmatched = value.count(")") - value.count("(")
            core = value.rstrip(",.;?!")
            closes = min(unmatched, len(core) - len(core.rstrip(")")), depth + len(opens))
            if closes > 0:
                end -= len(value) - len(core) + closes
                value = core[:-closes]
            elif opens and not name and (unmatched > 0 or ")" not in text[end:]):
                start, opens, negated = found.start(), [], False  # `(a)b`, or a lone `(`
                value = text[start:end]
        if name:
            is_text = not value or (name in _VALUES and not _VALUES[name].fullmatch(value))
        else:
            is_text = negated and not quoted and (in_command or not _is_word(value))
        if is_text:
            name, value, negated, quoted = "", text[start:end], False, False
        in_command = in_command or bool(_COMMAND.fullmatch(value))
        closes = max(0, min(closes, depth + len(opens)))
        depth += len(opens) - closes
        yield Token(start, end, name, value, negated, quoted, opens, closes)


def _is_word(value: str) -> bool:
    """As against `-40`, `-O2` or `--force`."""
    return bool(_WORD.fullmatch(value)) and not _FLAG.fullmatch(value)
