"""Reads a query's tokens into operators, and writes them again in Google's grammar."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import TypeVar
from urllib.parse import unquote

from fansearch.query.dates import parse_period
from fansearch.query.model import Operators, Term
from fansearch.query.sites import Site, parse_sites
from fansearch.query.tokens import Token, tokenize

T = TypeVar("T")
_GOOGLE_DATE = re.compile(r"\d{4}(?:[-/]\d\d?[-/]\d\d?)?")
_EMPTY_GROUP = re.compile(r"(?<!\S)-?\( *\)")


def read_operators(
    text: str, sites: Sequence[Site], excluded_sites: Sequence[Site], now: datetime
) -> tuple[Operators, date | None, date | None]:
    """The operators of `text` joined with the domain arguments, then `after:` and `before:`."""
    clauses, joints = _clauses(list(tokenize(text)))
    tokens = [token for clause in clauses for token in clause]

    def named(name: str, negated: bool = False) -> list[Token]:
        return [token for token in tokens if token.name == name and token.negated == negated]

    all_sites = _unique((*_sites(named("site")), *sites))
    filetypes = _filetypes(named("filetype"))
    bounds = [(token, _bound(token, now)) for token in named("after") + named("before")]

    edits = [
        (token, f"{token.name}:{day} ")
        for token, day in bounds
        if not _GOOGLE_DATE.fullmatch(token.value)
    ]
    added = [f"-site:{site}" for site in excluded_sites]
    for name, values in (("filetype", filetypes), ("site", all_sites)):
        typed = named(name)
        if values and not _reads_as_any_of(text, typed, len(values), clauses):
            edits += [(token, "") for token in typed]
            edits += [(joint, "") for joint, *sides in joints if any(s in typed for s in sides)]
            added.insert(0, any_of([f"{name}:{value}" for value in values]))

    wanted = [[token for token in clause if not token.negated] for clause in clauses]
    operators = Operators(
        google=_extended(_edited(text, edits), added),
        clauses=tuple(filter(None, (tuple(_terms(clause)) for clause in wanted))),
        excluded=tuple(_terms(token for token in tokens if token.negated)),
        sites=all_sites,
        excluded_sites=_unique((*_sites(named("site", negated=True)), *excluded_sites)),
        filetypes=filetypes,
        excluded_filetypes=_filetypes(named("filetype", negated=True)),
        in_url=tuple(filter(None, map(_url_parts, wanted))),
        not_in_url=_url_parts(named("inurl", negated=True)),
    )
    after = max((day for token, day in bounds if token.name == "after"), default=None)
    before = min((day for token, day in bounds if token.name == "before"), default=None)
    return operators, after, before


def without_filters(text: str) -> str:
    """With an empty phrase for each operator on a URL or a date, so that an OR keeps its sides."""
    filters = [token for token in tokenize(text) if token.name not in ("", "intitle")]
    return _edited(text, [(token, '""') for token in filters])


def any_of(choices: Sequence[str]) -> str:
    """The choices joined by OR, in brackets where there are several."""
    return choices[0] if len(choices) == 1 else f"({' OR '.join(choices)})"


def _clauses(tokens: list[Token]) -> tuple[list[list[Token]], list[tuple[Token, Token, Token]]]:
    """Groups what OR joins. Also gives each OR and AND with its neighbours."""
    clauses: list[list[Token]] = []
    joints = []
    groups: list[tuple[int, bool]] = []  # each open bracket's first clause, and its negation
    operand = 0  # the first clause of the latest term or group
    joined: dict[int, int] = {}  # for each depth, the first clause of an OR that awaits its right
    for index, token in enumerate(tokens):
        if 0 < index < len(tokens) - 1 and _is_joint(token) and not _is_joint(tokens[index + 1]):
            joints.append((token, tokens[index - 1], tokens[index + 1]))
            if token.value == "OR":
                joined[len(groups)] = operand
            continue
        groups += [(len(clauses), negated) for negated in token.opens]
        token.negated = token.negated or any(negated for _, negated in groups)
        operand = len(clauses)
        clauses.append([token])
        for closed in range(token.closes + 1):
            if closed:
                operand = groups.pop()[0]
            if len(groups) in joined:
                operand = joined.pop(len(groups))
                clauses[operand:] = [[each for clause in clauses[operand:] for each in clause]]
    return clauses, joints


def _is_joint(token: Token) -> bool:
    marked = token.name or token.quoted or token.negated or token.opens or token.closes
    return token.value in ("OR", "AND") and not marked


def _reads_as_any_of(text: str, typed: list[Token], count: int, clauses: list[list[Token]]) -> bool:
    """Whether Google reads these as we do: it finds nothing for `site:a.org site:b.org`."""
    tidy = all(
        not re.search(r"[ ,|]|[.;?!]$|^[A-Z]", text[token.start : token.end]) for token in typed
    )
    return tidy and len(typed) == count and (count == 1 or typed in clauses)


def _edited(text: str, edits: list[tuple[Token, str]]) -> str:
    spans = {(token.start, token.end): new for token, new in edits}
    for (start, end), new in sorted(spans.items(), reverse=True):
        text = text[:start] + new + text[end:]
    return _EMPTY_GROUP.sub("", text) if edits else text


def _extended(text: str, added: list[str]) -> str:
    """An unclosed quote or bracket would swallow operators that came after it."""
    is_open = text.count('"') % 2 or text.count("(") > text.count(")")
    return " ".join(added + text.split() if is_open else text.split() + added)


def _terms(tokens: Iterable[Token]) -> Iterator[Term]:
    for token in tokens:
        if token.value and token.name in ("", "intitle"):
            yield Term(token.value, token.quoted, token.name == "intitle")


def _sites(tokens: list[Token]) -> tuple[Site, ...]:
    values = [re.sub(r"[()]|[?!]$", "", token.value) for token in tokens]
    return parse_sites(values, "site")


def _filetypes(tokens: list[Token]) -> tuple[str, ...]:
    values = (value for token in tokens for value in re.split("[,|]", token.value))
    return _unique(filter(None, (value.strip(".;?").lower() for value in values)))


def _url_parts(tokens: list[Token]) -> tuple[str, ...]:
    return tuple(unquote(token.value).lower() for token in tokens if token.name == "inurl")


def _bound(token: Token, now: datetime) -> date:
    """As on Google, `before:2024` ends where 2024 begins. A named day is included."""
    first, last = parse_period(token.value, token.name, now)
    ends_earlier = token.name == "before" and date.min < first < last
    return first - timedelta(days=1) if ends_earlier else first


def _unique(values: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(values))
