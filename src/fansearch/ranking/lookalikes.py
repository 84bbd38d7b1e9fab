"""Finds the copies that share an author and a title, without comparing every pair."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log10

from fansearch.ranking.words import fold
from fansearch.ranking.work import Copy

EDGE = 12  # letters at the start or the end of a title
NEIGHBOURS = 3  # of the titles alike, each meets so many, which keeps the cost linear
MAX_AUTHORS = 30
NAME_LETTERS = 5  # the rest of a name is where catalogues garble it


def lookalikes(copies: Sequence[Copy]) -> Iterator[tuple[Copy, Copy]]:
    """Years and identifiers, which may yet tell a pair apart, are not looked at."""
    if len(copies) < 2:
        return
    for one, other in _candidates(copies):
        first, second = copies[one], copies[other]
        if first.traits.key != second.traits.key and _share_an_author(first, second):
            from fansearch.ranking.titles import same_title  # rapidfuzz is slow to import

            cited = _is_bare(first) != _is_bare(second)
            if same_title(first.traits.title, second.traits.title, cited=cited):
                yield first, second


def _candidates(copies: Sequence[Copy]) -> list[tuple[int, int]]:
    """Pairs whose titles start alike or end alike, or whose first authors' names end alike."""
    titles = [copy.traits.title.replace(" ", "") for copy in copies]
    # More titles agree by chance in a pool of hundreds, so there they must be closer to meet.
    crowding = max(1, log10(len(titles)) - 1)
    edge, reach = round(EDGE * crowding), max(1, round(NEIGHBOURS / crowding))
    blocks = defaultdict(list)
    for index, (copy, title) in enumerate(zip(copies, titles, strict=True)):
        blocks["start", title[:edge]].append((title, index))
        blocks["end", title[-edge:]].append((title[::-1], index))
        blocks["author", copy.hit.authors[0].rpartition(" ")[2].lower()].append((title, index))
    pairs: set[tuple[int, int]] = set()
    for block in blocks.values():
        if len(block) > 1:
            order = [index for _, index in sorted(block)]
            for after, one in enumerate(order, 1):
                for other in order[after : after + reach]:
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
