"""Made-up rows that echo any query, on names and numbers reserved for examples."""

import random
import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache, partial
from typing import overload
from zlib import crc32

from fansearch.testing.messages import Collection, Item, Search

_POOL = 150  # rows that exist for a query
_FOUND = 100  # of which each provider finds this many
_SITES = ("www", "docs", "blog", "wiki", "forum", "guides", "learn", "notes", "library", "archive")
_FILLER = """
    account advice analysis answer approach archive argument aspect background balance basis
    benefit boundary case cause change chapter choice claim comparison concept condition context
    contrast cost course criterion debate definition design detail development difference
    direction discussion effect effort element estimate evidence example exception experience
    explanation factor feature field figure finding focus form foundation framework function gap
    goal growth guide habit history idea impact insight instance issue judgement lesson level
    limit logic measure method model motive note notion observation opinion option order origin
    outcome outline overview pattern period perspective phase plan practice principle priority
    problem procedure process progress proposal purpose quality question range reason record
    relation remark report result review risk role routine rule sample scale scope sequence
    setting sign solution source stage standard step strategy structure study summary survey
    technique tendency term theme theory tradition trend type value variety version view
"""


def rows(provider: str, search: Search) -> Sequence[Item]:
    """The same for the same words, in an order that is the provider's own."""
    return _Found(search.text, search.collection, _order(provider))


class _Found(Sequence[Item]):
    """Writes only the rows that a page needs."""

    def __init__(self, topic: str, collection: Collection, order: list[int]) -> None:
        self._row = partial(_row, topic, collection, datetime.now(UTC).date())
        self._order = order

    def __len__(self) -> int:
        return len(self._order)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | Sequence[Item]:
        if isinstance(index, slice):
            return [self._row(number) for number in self._order[index]]
        return self._row(self._order[index])


@cache
def _order(provider: str) -> list[int]:
    chance = random.Random(provider)
    found = [0, *chance.sample(range(1, _POOL), _FOUND - 1)]  # everyone finds the best one
    return sorted(found, key=lambda number: number * chance.uniform(0.6, 1.4))


@cache
def _prose() -> list[str]:
    return random.Random(0).choices(_FILLER.split(), k=4096 + 256)


@lru_cache(maxsize=4096)
def _row(topic: str, collection: Collection, today: date, number: int) -> Item:
    seed = crc32(f"{number} {collection} {topic.lower()}".encode())
    words = _prose()[seed % 4096 :][:190]
    slug = "-".join([*re.findall("[a-z0-9]+", topic.lower())[:6], f"{seed:08x}"])
    lead = f"{' '.join(words[4:12]).capitalize()} of {topic}, with {' '.join(words[12:22])}."
    row = {
        "title": f"{topic[:1].upper()}{topic[1:]}: {' '.join(words[:3])} and {words[3]}",
        "url": f"https://{_SITES[number % len(_SITES)]}.example.org/{slug}",
        "snippet": lead,
        "text": f"{lead}\n\n{' '.join(words[22:]).capitalize()}.",
    }
    if collection == "news":
        return row | {
            "url": f"https://news.example.org/{slug}",
            "published": (today - timedelta(days=number // 3)).isoformat(),
            "venue": "Example News",
        }
    published = (today - timedelta(days=number * 17)).isoformat()
    if collection == "papers":
        return row | {
            "url": f"https://papers.example.org/{slug}",
            "pdf_url": f"https://papers.example.org/{slug}.pdf",
            "published": published,
            "authors": [f"{word.title()} Example" for word in words[30:34]],
            "doi": f"10.5555/{seed:08x}",
            "venue": "Journal of Examples",
            "citations": seed % 500,
        }
    return row if number % 3 else row | {"published": published}
