"""Finds the copies that share an author and a title, without comparing every pair."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log10

from fansearch.ranking.words import fold
from fansearch.ranking.work import Copy

EDGE = 12  # titles are compared where so many letters agree: first, last, or of the longest words
NEIGHBOURS = 6  # and then each with so many of the next, which keeps the cost linear
MAX_AUTHORS = 30
NAME_LETTERS = 5  # the rest of a name is where catalogues garble it


def lookalikes(copies: Sequence[Copy]) -> Iterator[tuple[Copy, Copy]]:
    """Years and identifiers, which may yet tell a pair apart, are not looked at."""
    if len(copies) < 2:
        return
    for one, other in _candidates([copy.traits.title for copy in copies]):
        first, second = copies[one], copies[other]
        if first.traits.key != second.traits.key and _share_an_author(first, second):
            from fansearch.ranking.titles import same_title  # rapidfuzz is slow to import

            cited = _is_bare(first) != _is_bare(second)
            if same_title(first.traits.title, second.traits.title, cited=cited):
                yield first, second


def _candidates(titles: list[str]) -> list[tuple[int, int]]:
    pairs: set[tuple[int, int]] = set()
    # More titles agree by chance in a larger pool, so there they must agree for longer.
    edge = round(EDGE * max(1, log10(len(titles)) - 1))
    forwards = [title.replace(" ", "") for title in titles]
    backwards = [title[::-1] for title in forwards]
    longest_first = ["".join(sorted(title.split(), key=len, reverse=True)) for title in titles]
    for spellings in (forwards, backwards, longest_first):
        blocks = defaultdict(list)
        for index, title in enumerate(spellings):
            blocks[title[:edge]].append(index)
        for block in blocks.values():
            if len(block) > 1:
                block.sort(key=spellings.__getitem__)
                for after, one in enumerate(block, 1):
                    for other in block[after : after + NEIGHBOURS]:
                        pairs.add((min(one, other), max(one, other)))
    return sorted(pairs)


def _is_bare(copy: Copy) -> bool:
    """A catalogue's record has a year or an identifier. A scraped citation has neither."""
    return not (copy.hit.published or copy.traits.doi or copy.traits.arxiv)


def _share_an_author(first: Copy, second: Copy) -> bool:
    """A surname of one is a name of the other, as catalogues disagree on which comes first."""
    (surnames, names), (other_surnames, other_names) = _names(first), _names(second)
    return not (surnames.isdisjoint(other_names) and other_surnames.isdisjoint(names))


def _names(copy: Copy) -> tuple[set[str], set[str]]:
    if copy.traits.names is None:
        surnames, names = set(), set()
        for author in copy.hit.authors[:MAX_AUTHORS]:
            parts = fold(author.partition(",")[0]).split()
            words = [part[:NAME_LETTERS] for part in parts if part[1:] and part not in ("et", "al")]
            if not words and not "".join(parts).isascii():  # 王小明 is one name
                words = ["".join(parts)]
            surnames.update(words[-1:])
            names.update(words)
        copy.traits.names = surnames, names
    return copy.traits.names
