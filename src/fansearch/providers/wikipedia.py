"""Wikipedia: the edition of the language asked for."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from fansearch.hit import Hit
from fansearch.http.messages import Request, Response
from fansearch.providers.base import Failure, Page, Provider, Rate
from fansearch.providers.common import caveats
from fansearch.providers.common.keywords import FEW, no_words, split_clauses, subject, unsent
from fansearch.providers.common.markup import without_markup
from fansearch.providers.common.replies import error_message, read_json, refusal
from fansearch.providers.common.requests import get
from fansearch.providers.common.rows import collect, dig, make_hit
from fansearch.providers.common.wording import WORD_FILTERS, shortened, written
from fansearch.query.model import Clause, Filter, Query, Term
from fansearch.text import together

if TYPE_CHECKING:
    from fansearch.settings import Settings

MAX_QUERY = 300

_EDITION = re.compile(r"(?:https?://)?\b([a-z]{2,3}|simple)\.(?:m\.)?wikipedia\.org")
_NO_EDITION = frozenset({"ae", "lu", "nd", "oj"})
# `-40` or `NOT NULL` would exclude, and `prefix:` or `Help:` would change what is searched.
_SYNTAX = re.compile(
    r"(?<!\S)(?:(?:[-+!~]|[\w-]++:)\S+|(?:(?:IS )?NOT(?: NULL)?|AND|OR|&&|\|\|)(?!\S))"
)
_STRICT = re.compile(r'"| OR | -\S')  # with these, Wikipedia needs every word whatever the profile
_NO_CONTACT = "Wikipedia refuses clients that give no contact: set FANSEARCH_CONTACT_EMAIL."
_HIGHER_LIMIT = "Set FANSEARCH_CONTACT_EMAIL for a higher limit."


class Wikipedia(Provider):
    """Takes names and titles as they were typed, and questions as their keywords."""

    name = "wikipedia"
    default_url = "https://en.wikipedia.org"
    weight = 0.6
    kind = "reference"
    filters = WORD_FILTERS | {"language"}
    opt_in = False
    home = "wikipedia.org"
    rate = Rate(10, 60, concurrency=3)

    def __init__(self, settings: "Settings") -> None:
        super().__init__(settings)
        self._has_editions = bool(_EDITION.fullmatch(self.base_url))  # a mirror has only the one
        found = _EDITION.search(self.base_url)  # a gateway may name it: /de.wikipedia.org
        self._usual_edition = found[1] if found else "en"
        self._has_contact = bool(re.search(r"@|https?://", settings.user_agent))
        if self._has_contact:
            self.rate = Rate(200, 60, concurrency=3)

    def request(self, query: Query) -> Request:
        base = f"https://{self._edition(query)}.wikipedia.org"
        fields = {
            "action": "query",
            "list": "search",
            "format": "json",
            "srsearch": shortened(self._search(query), MAX_QUERY),
            "srqdprofile": "perfield_builder_relaxed",  # beyond three words, some may be missing
            "srlimit": query.depth,
            "srprop": "snippet",
        }
        url = f"{base if self._has_editions else self.base_url}/w/api.php"
        return get(url, fields, self.headers)

    def parse(self, response: Response, query: Query) -> Page:
        if response.status in (403, 429) and not self._has_contact:
            failure = refusal(self, response)
            advice = _NO_CONTACT if response.status == 403 else _HIGHER_LIMIT
            raise Failure(failure.reason, failure.message, advice)
        data = read_json(self, response)
        if "error" in data:
            raise _failure(str(dig(data, "error", "code")), error_message(data))
        wiki = f"https://{self._edition(query)}.wikipedia.org/wiki/"
        hits = collect(dig(data, "query", "search"), lambda row: _hit(row, wiki))
        if hits:
            return Page(hits)
        suggestion = caveats.suggested(dig(data, "query", "searchinfo", "suggestion"))
        is_cut = len(self._search(query)) > MAX_QUERY
        return Page(hits, caveat=together(caveats.SHORTENED * is_cut, suggestion))

    def cannot_serve(self, query: Query) -> str | None:
        return super().cannot_serve(query) or (None if subject(query) else no_words(query))

    def applies(self, query: Query) -> frozenset[Filter]:
        applied = (query.filters & self.filters) - unsent(query)
        if query.language != self._edition(query):
            applied -= {"language"}
        is_cut = applied and len(self._search(query)) > MAX_QUERY
        return applied - WORD_FILTERS if is_cut else applied

    def destinations(self) -> dict[str, str]:
        others = {"*.wikipedia.org": "queries that ask for another language's edition"}
        return super().destinations() | (others if self._has_editions else {})

    def _edition(self, query: Query) -> str:
        if not (self._has_editions and query.filters):
            return self._usual_edition
        named = [found[1] for s in query.operators.sites if (found := _EDITION.fullmatch(s.host))]
        if named and query.language not in named:
            return named[0]
        language = None if query.language in _NO_EDITION else query.language
        return language or self._usual_edition

    def _search(self, query: Query) -> str:
        """Other editions know their own language's small words, which we do not."""
        marked, asked = split_clauses(query)
        whole = _written(query, [], [subject(query)]) if unsent(query) else _written(query)
        if self._edition(query) not in ("en", "simple"):
            return whole
        text = whole if asked.title else _written(query, marked, asked.words)
        if asked.need == "some" and _STRICT.search(text):
            return _written(query, marked, asked.strongest(FEW))
        return text


def _written(query: Query, marked: Sequence[Clause] = (), words: Sequence[str] = ()) -> str:
    """The query in Wikipedia's syntax: as it is, or with these clauses and words for its own."""
    if marked or words:
        clauses = (*marked, *[(Term(word),) for word in words])
        query = replace(query, operators=replace(query.operators, clauses=clauses))
    return written(query, WORD_FILTERS, " OR ".join, _SYNTAX)


def _failure(code: str, words: str) -> Failure:
    """Its errors come with status 200."""
    message = words or "Wikipedia reported an error."
    if code in ("ratelimited", "maxlag"):
        return Failure("rate_limit", message, _HIGHER_LIMIT)
    if re.search("busy|backend|internal|readonly|timed-out", code):
        return Failure("server_error", message, "Try again later.")
    return Failure("bad_query", message, "Try a shorter or plainer query.")


def _hit(row: dict[str, Any], wiki: str) -> Hit | None:
    """No date is given: the time of the last edit says little about the content's age."""
    title, snippet = row["title"], row.get("snippet")
    if not title.strip():
        raise ValueError("The row has no title.")
    if isinstance(snippet, str):  # far quicker than taking tags out in general
        snippet = snippet.replace('<span class="searchmatch">', "").replace("</span>", "")
    return make_hit(wiki + quote(title.replace(" ", "_"), "/:(),"), title, without_markup(snippet))
