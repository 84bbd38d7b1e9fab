"""OpenAlex: an open index of scholarly works."""

import re
from typing import Any

from fansearch.hit import Hit
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Page, Provider, Rate
from fansearch.providers.common.markup import without_markup
from fansearch.providers.common.replies import read_json
from fansearch.providers.common.requests import get
from fansearch.providers.common.rows import as_paper, collect, dig, iso_date, listed, make_hit
from fansearch.query.grammar import any_of
from fansearch.query.model import Query, Term

MAX_ABSTRACT_WORDS = 250

_SELECT = (
    "id,doi,title,publication_date,authorships,cited_by_count,primary_location,best_oa_location,"
    "abstract_inverted_index"
)
_SYNTAX = re.compile(r'["()|!*?~\\]|(?<!\S)[-+]+')


class OpenAlex(Provider):
    name = "openalex"
    default_url = "https://api.openalex.org"
    weight = 0.9
    kind = "papers"
    verticals = frozenset({"web", "scholar"})
    filters = frozenset({"phrase", "exclude_word", "date", "language"})
    key_settings = ("openalex_api_key",)
    rate = Rate(10, 1)

    def request(self, query: Query) -> Request:
        filters = {
            "from_publication_date": query.first_day,
            "to_publication_date": query.before,
            "language": query.language,
        }
        fields = {
            "search": _search(query),
            "per_page": query.depth,
            "select": _SELECT,
            "filter": ",".join(f"{name}:{v}" for name, v in filters.items() if v) or None,
            "api_key": self.key,
        }
        return get(f"{self.base_url}/works", fields, self.headers)

    def parse(self, response: Response, query: Query) -> Page:
        return Page(collect(read_json(self, response).get("results"), lambda row: _hit(row, query)))

    def cannot_serve(self, query: Query) -> str | None:
        no_words = None if _term(Term(query.text)) else "It needs words to look for."
        return super().cannot_serve(query) or no_words


def _search(query: Query) -> str:
    clauses = ([text for term in clause if (text := _term(term))] for clause in query.clauses)
    excluded = (_term(term) for term in query.operators.excluded if not term.in_title)
    return " NOT ".join([" ".join(any_of(c) for c in clauses if c), *filter(None, excluded)])


def _term(term: Term) -> str:
    text = " ".join(_SYNTAX.sub(" ", term.text).split())
    if term.phrase and text:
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
