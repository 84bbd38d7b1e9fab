"""Writes a query for a provider that reads only part of Google's grammar."""

import re
from collections.abc import Callable, Container, Sequence

from fansearch.query.grammar import any_of
from fansearch.query.model import NO_OPERATORS, Filter, Query, Term
from fansearch.query.sites import Site

URL_FILTERS: frozenset[Filter] = frozenset({"site", "exclude_site", "filetype", "inurl"})
WORD_FILTERS: frozenset[Filter] = frozenset({"phrase", "exclude_word", "intitle"})


def written(
    query: Query,
    known: Container[Filter],
    either: Callable[[Sequence[str]], str] = any_of,
    syntax: re.Pattern[str] | None = None,
) -> str:
    """The query with the `known` operators in Google's spelling, and without the others.

    Words that match `syntax` would be operators to this provider, and get quotes.
    """

    def literal(text: str) -> str:
        return quoting(syntax, text) if syntax else text

    asked = query.operators
    if asked is NO_OPERATORS:
        return literal(query.text)

    def spelled(term: Term) -> str:
        text = f'"{term.text}"' if term.phrase and "phrase" in known else literal(term.text)
        return f"intitle:{text}" if term.in_title and "intitle" in known else text

    parts = [either([spelled(term) for term in clause]) for clause in asked.clauses]
    parts += [
        f"-{spelled(term)}"
        for term in asked.excluded
        if ("intitle" if term.in_title else "exclude_word") in known
    ]
    if "site" in known and asked.sites:
        parts.append(either([f"site:{site}" for site in asked.sites]))
    if "exclude_site" in known:
        parts += [f"-site:{site}" for site in asked.excluded_sites]
    if "filetype" in known:
        if asked.filetypes:
            parts.append(either([f"filetype:{kind}" for kind in asked.filetypes]))
        parts += [f"-filetype:{kind}" for kind in asked.excluded_filetypes]
    if "inurl" in known:
        parts += [either([f"inurl:{part}" for part in group]) for group in asked.in_url]
        parts += [f"-inurl:{part}" for part in asked.not_in_url]
    return " ".join(parts)


def quoting(commands: re.Pattern[str], text: str) -> str:
    """Puts quotes round the words that a provider would obey instead of looking for."""
    return commands.sub(lambda word: '"' + word[0].replace('"', "") + '"', text)


def shortened(text: str, characters: int, words: int | None = None) -> str:
    """The start of a query that is over a provider's limit."""
    if len(text) > characters:
        text = text[: characters + 1].rpartition(" ")[0] or text[:characters]
    return " ".join(text.split()[:words]) if words else text


def domain_lists(query: Query) -> tuple[list[str] | None, list[str] | None]:
    """The hosts to include and to exclude, for providers that take lists and no paths."""
    asked = query.operators
    included = list(dict.fromkeys(site.host for site in asked.sites))
    excluded = [site.host for site in asked.excluded_sites if not site.path]
    whole = all(map(_is_domain, asked.sites))
    return (included if whole else None) or None, [h for h in excluded if "." in h] or None


def listed_filters(query: Query) -> set[Filter]:
    """The domain filters that `domain_lists()` carries in full."""
    asked = query.operators
    lists: dict[Filter, tuple[Site, ...]] = {
        "site": asked.sites,
        "exclude_site": asked.excluded_sites,
    }
    return {
        name
        for name, sites in lists.items()
        if sites and all(_is_domain(site) and not site.path for site in sites)
    }


def _is_domain(site: Site) -> bool:
    """As against a bare ending such as `edu`, which these providers refuse."""
    return "." in site.host
