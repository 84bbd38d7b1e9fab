"""Sentences for `Page.caveat`: why few rows would not show that nothing exists, and what to try."""

from fansearch.providers.base import Provider
from fansearch.providers.common.text import plain
from fansearch.query.model import Filter, Query

SHORTENED = "Only the start of the query was sent, as it is too long; try a shorter one."

_MAX_SPELLING = 150
_OPERATOR_NAMES: dict[Filter, str] = {
    "site": "site:",
    "exclude_site": "-site:",
    "filetype": "filetype:",
    "inurl": "inurl:",
    "intitle": "intitle:",
    "phrase": "exact phrases",
    "exclude_word": "-word",
    "date": "the dates",
}


def unapplied(provider: Provider, query: Query) -> str:
    """Names the operators and dates that the provider's `applies()` lacks."""
    if not query.filters:
        return ""
    lacking = query.filters - provider.applies(query)
    names = [name for kind, name in _OPERATOR_NAMES.items() if kind in lacking]
    if not names:
        return ""
    return (
        f"It could not be made to apply {' or '.join(names)} in full, so it may have missed "
        "matching pages; try saying that in plain words."
    )


def suggested(spelling: object) -> str:
    """For a provider that searched as typed, and offers another spelling."""
    text = plain(spelling, _MAX_SPELLING)
    return text and f'It suggests another spelling; try "{text}".'


def corrected(spelling: object) -> str:
    """For a provider that searched for another spelling instead."""
    text = plain(spelling, _MAX_SPELLING)
    return text and f'It searched for "{text}" instead; put a word in quotes to keep its spelling.'
