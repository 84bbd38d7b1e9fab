"""OpenAlex: an open index of scholarly works."""

import re
from typing import Any

from fansearch.hit import Hit
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Page, Provider, Rate
from fansearch.providers.common.keywords import (
    Keywords,
    all_but_one,
    no_words,
    some_words,
    split_clauses,
    unsent,
)
from fansearch.providers.common.lookups import not_held
from fansearch.providers.common.markup import without_markup
from fansearch.providers.common.replies import read_json
from fansearch.providers.common.requests import get
from fansearch.providers.common.rows import as_paper, collect, dig, iso_date, listed, make_hit
from fansearch.query.grammar import any_of
from fansearch.query.model import Filter, Query, Term

MAX_ABSTRACT_WORDS = 250
MAX_WORDS = 8  # in three groups, they take five ORs: with more, OpenAlex allows fewer requests

_SELECT = (
    "id,doi,title,publication_date,authorships,cited_by_count,primary_location,best_oa_location,"
    "abstract_inverted_index"
)
_SYNTAX = re.compile(r'["()\[\]{}|!*?~^:/<>=\\]|&&|(?<![\w+])[-+]+')


class OpenAlex(Provider):
    """Looks up DOIs and arXiv ids. It needs every word, so a question gets choices of words."""

    name = "openalex"
    default_url = "https://api.openalex.org"
    weight = 0.9
    kind = "papers"
    verticals = frozenset({"web", "scholar"})
    filters = frozenset({"phrase", "exclude_word", "date", "language"})
    key_settings = ("openalex_api_key",)
    rate = Rate(10, 1)

    def request(self, query: Query) -> Request:
        filters: dict[str, object] = {"doi": "|".join(paper.doi for paper in query.identifiers)}
        if not query.identifiers:
            filters = {
                "from_publication_date": query.first_day,
                "to_publication_date": query.before,
                "language": query.language,
            }
        fields = {
            "search": None if query.identifiers else _search(query),
            "per_page": max(query.depth, len(query.identifiers)),
            "select": _SELECT,
            "filter": ",".join(f"{name}:{v}" for name, v in filters.items() if v) or None,
        }
        headers = dict(self.headers)
        if self.key and "Authorization" in headers:  # a gateway's login has taken the header
            fields["api_key"] = self.key
        elif self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        return get(f"{self.base_url}/works", fields, headers)

    def parse(self, response: Response, query: Query) -> Page:
        hits = collect(read_json(self, response).get("results"), lambda row: _hit(row, query))
        if query.identifiers:
            return Page(hits, caveat=not_held(query.identifiers, hits))
        return Page(hits, caveat="" if hits else _caveat(query))

    def cannot_serve(self, query: Query) -> str | None:
        has_words = query.identifiers or _wanted(query)
        return super().cannot_serve(query) or (None if has_words else no_words(query))

    def applies(self, query: Query) -> frozenset[Filter]:
        return frozenset() if query.identifiers else super().applies(query) - unsent(query)


def _search(query: Query) -> str:
    terms = [term for term in query.operators.excluded if not term.in_title]
    excluded = list(filter(None, map(_term, terms)))
    return _wanted(query) + (f" NOT {any_of(excluded)}" if excluded else "")


def _wanted(query: Query) -> str:
    marked, asked = split_clauses(query)
    choices = (list(filter(None, map(_term, clause))) for clause in marked)
    return " ".join([*[any_of(choice) for choice in choices if choice], *_loosely(asked)])


def _loosely(asked: Keywords) -> list[str]:
    terms = [term for word in asked.strongest(MAX_WORDS) if (term := _term(Term(word)))]
    if asked.need == "all" or len(terms) < 2:
        return terms
    if asked.need == "most":
        return [all_but_one(terms, " ")]
    groups = 3 if len(terms) > 5 else 2
    return [any_of(terms[first::groups]) for first in range(groups)]


def _caveat(query: Query) -> str:
    return some_words(MAX_WORDS) if len(split_clauses(query)[1].words) > MAX_WORDS else ""


def _term(term: Term) -> str:
    text = " ".join(_SYNTAX.sub(" ", term.text).split())
    if text and (term.phrase or " " in text):
        return f'"{text}"'
    return text.lower() if text in ("AND", "OR", "NOT") else text


def _hit(work: dict[str, Any], query: Query) -> Hit | None:
    place = work.get("primary_location")
    hit = make_hit(
        dig(place, "landing_page_url") or work.get("doi") or work.get("id"),
        without_markup(work.get("title") or work.get("display_name")),
        without_markup(_abstract(work.get("abstract_inverted_index"))),
        iso_date(work.get("publication_date"), query.now),
    )
    return as_paper(
        hit,
        authors=[dig(each, "author", "display_name") for each in listed(work.get("authorships"))],
        venue=dig(place, "source", "display_name"),
        doi=work.get("doi"),
        pdf_url=dig(work, "best_oa_location", "pdf_url") or dig(place, "pdf_url"),
        citations=work.get("cited_by_count"),
    )


def _abstract(index: object) -> str:
    """It comes as each word's positions."""
    words = {
        position: word
        for word, positions in (index.items() if isinstance(index, dict) else ())
        for position in listed(positions)
        if isinstance(position, int) and position < MAX_ABSTRACT_WORDS
    }
    return " ".join(words[position] for position in sorted(words))
