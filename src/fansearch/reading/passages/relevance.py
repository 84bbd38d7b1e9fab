"""Which sources bear on a query, judged by how much of it their best passage has."""

from collections.abc import Iterable, Sequence

from fansearch.ranking.words import Term
from fansearch.reading.passages.matching import term_counts, term_words
from fansearch.reading.passages.preparing import Prepared
from fansearch.tokens import rarity

_CLEARLY_WORSE = 0.6  # of what the best source has
# These are shares of the query, in which a rare word weighs more than a common one.
_OWN_PART = 0.2  # a source that alone has so much answers a part of the question
_ON_TOPIC = 0.3  # a title with so much speaks for all of its source
_MOSTLY_ABSENT = 0.5  # with more than this in no passage at all,
_FAINT = 0.35  # and less than this in any one, the matches are likely chance


class Relevance:
    """What the sources have of a query. Each is known by its place among them."""

    def __init__(
        self, query: str, sources: Sequence[Prepared], titles: Sequence[str], rarity_power: float
    ) -> None:
        self._words = term_words(query)
        self.worth = {term: rarity(word) ** rarity_power for term, word in self._words.items()}
        self._titles = term_counts(query, titles or [""] * len(sources))
        self._anywhere = [{term for one in it.passages for term in one.terms} for it in sources]
        self._best = [
            max(
                ({*one.terms, *title} for one in it.passages if one.terms),
                key=self._share,
                default=set(),
            )
            for it, title in zip(sources, self._titles, strict=True)
        ]
        self._most = max(map(self._share, self._best), default=0)

    def sources(self) -> set[int]:
        """Those that match about as well as the best, and any that has what those lack."""
        least = _CLEARLY_WORSE * self._most
        good = {at for at, terms in enumerate(self._best) if terms and self._share(terms) >= least}
        covered = {term for at in good for term in self._anywhere[at]}
        own_parts = (self._share(terms - covered) for terms in self._best)
        return good | {at for at, share in enumerate(own_parts) if share >= _OWN_PART}

    def is_on_topic(self, source: int) -> bool:
        """Whether its title is about the query."""
        return self._share(self._titles[source]) >= _ON_TOPIC

    def missing(self) -> list[str]:
        """The words that no passage has, where the others likely match by chance."""
        # A pair of Chinese characters may straddle two words, so its absence shows nothing.
        absent = {it for it in self._words if "  " not in it.start}.difference(*self._anywhere)
        if self._share(absent) <= _MOSTLY_ABSENT or self._most >= _FAINT:
            return []
        return [word for term, word in self._words.items() if term in absent]

    def _share(self, terms: Iterable[Term]) -> float:
        return sum(self.worth[term] for term in terms) / (sum(self.worth.values()) or 1)
