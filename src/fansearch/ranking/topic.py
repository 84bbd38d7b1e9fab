"""Whether a list without the query's words answers another question, or uses other words."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from fansearch.hit import Hit
from fansearch.query.model import Query
from fansearch.ranking.listing import Listing
from fansearch.ranking.words import FOREIGN_WORDS, STOP_WORDS, Term, fold
from fansearch.ranking.work import Work, own_title

MIN_ROWS = 3  # fewer rows are too few to judge
SAMPLE_ROWS = 6
SAMPLE_CHARACTERS = 400
TYPO_LETTERS = 5  # a misspelt word mostly starts right


def is_off_topic(
    query: Query,
    terms: list[Term],
    listing: Listing,
    works: Sequence[Work],
    good: set[int],
    bar: float,
) -> bool:
    """`good` holds the places of the lists that have `bar` terms a row or more."""
    hits = listing.hits[:SAMPLE_ROWS]
    texts = [text for hit in hits if not (text := _sample(hit)).isspace()]
    if len(texts) < MIN_ROWS or _is_seconded(listing, works, good):
        return False
    starts = [term.start[: TYPO_LETTERS + 1] if term.stem else term.start for term in terms]
    if sum(start in text for text in texts for start in starts) >= bar * len(texts):
        return False
    return not (
        _names_the_subject(starts, hits)
        or _shares_vocabulary(texts, starts, works, good)
        or _language(" ".join(f"{own_title(hit)[:80]} {hit.snippet[:80]}" for hit in hits[:3]))
        != _language(query.text)
    )


def _sample(hit: Hit) -> str:
    """A model's words cannot prove a row relevant, but they do show what it was writing about."""
    return (fold(own_title(hit)) + fold(hit.snippet[:SAMPLE_CHARACTERS]))[:SAMPLE_CHARACTERS]


def _is_seconded(listing: Listing, works: Sequence[Work], good: set[int]) -> bool:
    """Whether a good provider found one of its rows too; where none is good, any other."""
    for work in works:
        if len(work) > 1 and any(copy.listing is listing for copy in work):
            others = {copy.place for copy in work if copy.listing is not listing}
            if others & good if good else others:
                return True
    return False


def _names_the_subject(starts: list[str], hits: Sequence[Hit]) -> bool:
    """Whether the first row is the site that was asked for, or a title is all query words."""
    asked = tuple(start.strip() for start in starts)
    host = hits[0].url.partition("//")[2].partition("/")[0]
    titles = [fold(own_title(hit)).split() for hit in hits]
    return all(word in host for word in asked) or any(
        title and all(word.startswith(asked) for word in title) for title in titles
    )


def _shares_vocabulary(
    texts: list[str], starts: list[str], works: Sequence[Work], good: set[int]
) -> bool:
    """Whether half of the rows have two of the words that recur in the good lists."""
    leaders = [work[0].traits.text for work in works if work[0].place in good][:SAMPLE_ROWS]
    seen: set[str] = set()
    recurring: set[str] = set()
    for text in leaders:
        words = set(text[:SAMPLE_CHARACTERS].split())
        recurring |= seen & words
        seen |= words
    asked = tuple(start.strip() for start in starts)
    telling = {w for w in recurring - STOP_WORDS if len(w) > 3 and not w.startswith(asked)}
    return 2 * sum(len(telling.intersection(text.split())) > 1 for text in texts) >= len(texts)


def _language(text: str) -> str:
    """Only as fine as needed: a script, English, or another language in Latin script."""
    letters = [letter for letter in text if letter.isalpha()] if not text.isascii() else []
    scripts = Counter(
        unicodedata.name(letter, "?").split()[0] for letter in letters if letter > "z"
    )
    accents = scripts.pop("LATIN", 0)
    if 4 * scripts.total() > len(letters):
        return (
            "JAPANESE"
            if scripts["HIRAGANA"] + scripts["KATAKANA"]
            else scripts.most_common(1)[0][0]
        )
    words = fold(text).split()
    foreign = accents + sum(map(FOREIGN_WORDS.__contains__, words))
    return "OTHER" if foreign > sum(map(STOP_WORDS.__contains__, words)) else "ENGLISH"
