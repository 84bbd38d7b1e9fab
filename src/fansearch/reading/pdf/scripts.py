"""Raised and lowered text that was drawn after all else, as browsers often draw it."""

import re
from collections import defaultdict
from itertools import pairwise, zip_longest

from fansearch.reading.pdf.model import Word

_SCRIPT = re.compile(r"[-−–+\[(]?\w[\w+−–,.)\]-]{0,7}")
_MOST_TRIED = 60  # words that end at one distance from the edge


def with_late_scripts(words: list[Word]) -> list[Word]:
    """Puts each back after the word that it touches."""
    ends: defaultdict[float, list[Word]] = defaultdict(list)
    scripts: dict[Word, Word] = {}
    for word, after in zip_longest(words, words[1:]):
        if not word.attached and _SCRIPT.fullmatch(word.text):
            at = word.start // 1
            near = (
                ends[at][-_MOST_TRIED:] + ends[at - 1][-_MOST_TRIED:] + ends[at + 1][-_MOST_TRIED:]
            )
            base = next((one for one in near if _is_script(word, one)), None)
            if base and scripts.setdefault(base, word) is word:
                continue
        if not (after and after.attached):
            ends[word.end // 1].append(word)
    if not scripts:
        return words
    late = set(scripts.values())
    words = [one for word in words if word not in late for one in (word, scripts.get(word)) if one]
    for before, word in pairwise(words):
        touches = abs(word.start - before.end) < word.size / 8 and before.shares_line(word)
        word.attached |= word in late or (before in late and touches)
    return words


def _is_script(word: Word, base: Word) -> bool:
    if not base.size / 10 < abs(base.baseline - word.baseline) < 0.55 * base.size:
        return False
    return word.number > base.number + 1 and word.turns == base.turns and word.size <= base.size
