"""What a style sheet says of single classes and ids, where that changes what the text says."""

import re
from collections import Counter
from collections.abc import Iterator

# Each starts with a word, as that is searched for far faster than a choice of words.
_SHIFTS = re.compile(r"vertical-align\s*:\s*(?:super|sub)\b"), re.compile("line-through")
_HIDES = re.compile(r"display\s*:\s*none"), re.compile(r"visibility\s*:\s*hidden")
_SIMPLE = re.compile(r"(?:span|a|small)?([.#][a-zA-Z_][\w-]*)")
_NAME = re.compile(r"[.#][a-zA-Z_][\w-]*")
_LONGEST_RULE = 1000


def shifted(css: str) -> dict[str, str]:
    """The declaration that raises, lowers or strikes text, by selector: `.c3` or `#note`."""
    return {name: found for pattern in _SHIFTS for name, found in _rules(css, pattern)}


def hidden(css: str) -> set[str]:
    """The selectors that a rule hides."""
    return {name for pattern in _HIDES for name, _ in _rules(css, pattern)}


def used_once(css: str) -> set[str]:
    """The selectors that no second rule could show again, on a wide screen or on hovering."""
    return {name for name, count in Counter(_NAME.findall(css)).items() if count == 1}


def _rules(css: str, declaration: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """Those inside `@media` and the like do not count."""
    depth = done = 0
    for found in declaration.finditer(css):
        at = found.start()
        depth += css.count("{", done, at) - css.count("}", done, at)
        before, done = css[max(done, at - _LONGEST_RULE) : at], at
        if depth == 1:
            selectors = before.rpartition("{")[0].rpartition("}")[2].rpartition("*/")[2]
            for selector in selectors.split(","):
                if simple := _SIMPLE.fullmatch(selector.strip()):
                    yield simple[1], found[0]
