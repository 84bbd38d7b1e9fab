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
    """The pairs of copies that seem to be one work."""
    if all(copy.traits.doi for copy in copies) or all(copy.traits.arxiv for copy in copies):
        return  # identifiers have settled every pair
    for one, other in _candidates(copies):
        first, second = copies[one], copies[other]
        if not _is_settled(first, second) and _share_an_author(first, second):
            from fansearch.ranking.titles import same_title  # rapidfuzz is slow to import

            cited = _is_bare(first) != _is_bare(second)
            if same_title(first, second, cited=cited):
                yield first, second


def _candidates(copies: Sequence[Copy]) -> list[tuple[int, int]]:
    """Pairs whose titles start alike or end alike, or whose first authors' names end alike."""
    titles = [copy.traits.title.replace(" ", "") for copy in copies]
    # More titles agree by chance in a pool of hundreds, so there they must be closer to meet.
    crowding = max(1, log10(len(titles)) - 1)
    edge, reach = round(EDGE * crowding), max(1, round(NEIGHBOURS / crowding))
    years = [(copy.hit.published or "")[:4] for copy in copies]
    if not all(years):  # an undated copy may match one of any year
        years = [""] * len(years)
    blocks = defaultdict(list)
    for index, (copy, title, year) in enumerate(zip(copies, titles, years, strict=True)):
        blocks[f"{year}<{title[:edge]}"].append((title, index))
        blocks[f"{year}>{title[-edge:]}"].append((title[::-1], index))
        blocks[f"{year}@{copy.hit.authors[0].rpartition(' ')[2].lower()}"].append((title, index))
    pairs: set[tuple[int, int]] = set()
    for block in blocks.values():
        if len(block) > 1:
            order = [index for _, index in sorted(block)]
            for after, one in enumerate(order, 1):
                for other in order[after : after + reach]:
                    pairs.add((one, other) if one < other else (other, one))
    return sorted(pairs)


def _is_settled(first: Copy, second: Copy) -> bool:
    """Whether identifiers have joined or parted them, or years do: far cheaper than titles."""
    one, other = first.traits, second.traits
    dates = first.hit.published, second.hit.published
    return bool(
        one.key == other.key
        or (one.doi and other.doi)
        or (one.arxiv and other.arxiv)
        or (dates[0] and dates[1] and dates[0][:4] != dates[1][:4])
    )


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
