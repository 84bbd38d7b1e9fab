"""The arguments of the four calls, read as models really send them.

These models settle types. What a value means, such as a date or a domain, the library checks.
"""

import re
from contextlib import suppress
from typing import Annotated, Any, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from fansearch import json_codec
from fansearch.query.model import RECENCY, Vertical
from fansearch.query.parse import MAX_RESULTS
from fansearch.query.phrasings import MAX_PHRASINGS

_UNSET = ("", "null", "none", "undefined")
_BETWEEN_URLS = re.compile(
    r"\n|,\s|[, ](?=https?://|[\da-f]{10}(?:[, ]|$))|,(?=(?i:doi|arxiv|pmid):|10\.\d{4,9}/)"
)


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("Input should be a number")
    return value.strip("\"' ") if isinstance(value, str) else value


def _listed(value: object) -> object:
    """The library splits an item at commas and JSON brackets."""
    if isinstance(value, list):
        return [item for item in value if not is_unset(item)]
    return [value] if isinstance(value, str) else value


def _phrasings(value: object) -> object:
    """A string is a JSON list, or else one phrasing: it may hold commas."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError):
            value = json_codec.loads(value)
    if isinstance(value, list):
        return ["" if item is None else item for item in value]
    return [value] if isinstance(value, str) else value


def _urls(value: object) -> object:
    """A string is a JSON list, or URLs and ids in a row. An empty list means none was meant."""
    items = _phrasings(value)
    if not isinstance(items, list):
        return items
    if items == [value]:
        items = split_urls(str(value))
    return [item for item in items if not is_unset(item)] or None


def split_urls(text: str) -> list[str]:
    """URLs, identifiers and ids that were written in a row. A comma inside one stays."""
    return _BETWEEN_URLS.split(text)


def is_unset(value: object) -> bool:
    """Whether this is one of the ways in which models write "no value"."""
    return value is None or (isinstance(value, str) and value.strip("\"' ").lower() in _UNSET)


Whole = Annotated[int, BeforeValidator(_number)]
Seconds = Annotated[float, BeforeValidator(_number)]
Texts = Annotated[list[str], BeforeValidator(_listed)]
Phrasings = Annotated[list[str], BeforeValidator(_phrasings)]


class Arguments(BaseModel):
    """An unknown name is refused: a misspelt filter must not be dropped in silence."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _without_unset(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        fields = cls.model_fields
        return {
            name: value
            for name, value in given.items()
            if not is_unset(value) or (name in fields and fields[name].is_required())
        }

    def keywords(self) -> dict[str, Any]:
        """Those that were given, for the library's method."""
        return self.model_dump(exclude_unset=True)


class SearchArguments(Arguments):
    """Those of `InternetSearch.search()`."""

    query: str = Field(
        description='Keywords or a question. "Exact phrase", -word, site: and filetype: work.'
        ' Papers: a DOI, arXiv id or PMID; author:"Name"; cites:ID; references:ID.'
    )
    queries: Phrasings | None = Field(
        default=None,
        description=f"Up to {MAX_PHRASINGS} other phrasings of a hard question, merged into one"
        " list. Each costs one more search.",
    )
    max_results: Whole = Field(default=10, ge=1, le=MAX_RESULTS, description="Rows to find.")
    vertical: str | None = Field(
        default=None,
        description="news for current events, scholar for papers. Default: web.",
        json_schema_extra={"enum": [*get_args(Vertical)]},
    )
    include_domains: Texts | None = Field(default=None, description="Only these, as example.org.")
    exclude_domains: Texts | None = Field(default=None, description="Never these.")
    recency: str | None = Field(
        default=None,
        description="Leave unset unless the question is about time: it drops all older sources.",
        json_schema_extra={"enum": [*RECENCY]},
    )
    after: str | None = Field(default=None, description="Published on or after, as 2025-03-04.")
    before: str | None = Field(default=None, description="Published on or before.")
    country: str | None = Field(default=None, description="ISO code, as DE.")
    language: str | None = Field(default=None, description="ISO code, as de or pt-BR.")
    providers: Texts | None = Field(default=None, description="Ask only these providers.")
    exclude_providers: Texts | None = Field(default=None, description="Do not ask these.")
    mode: str | None = Field(default=None, description="fast, balanced or thorough.")
    deadline: Seconds | None = Field(default=None, description="Return within these seconds.")
    fresh: bool = Field(default=False, description="Skip the cache.")
    explain: bool = Field(default=False, description="Add each row's score by part.")


class ExportArguments(SearchArguments):
    """Those of a search whose rows can be exported."""

    bibtex: bool | None = Field(default=None, description="Return BibTeX.")


class Budgeted(Arguments):
    """A call whose reply can be bounded."""

    max_tokens: Whole | None = Field(default=None, description="A bound on the reply's length.")


class ResearchArguments(Budgeted, SearchArguments):
    """Those of `InternetSearch.research()`."""

    query: str = Field(description="The question. Operators work as in search.")
    urls: Annotated[list[str] | None, BeforeValidator(_urls)] = Field(
        default=None, description="Read these (up to 20) and do not search."
    )


class ReadArguments(Budgeted):
    """Those of `InternetSearch.extract_content()` that a stranger may set."""

    url: str = Field(min_length=1, description="A URL, DOI, arXiv id, PMID or result id.")
    query: str | None = Field(
        default=None, description="What you want to know: a long page gives its best passages."
    )
    offset: Whole = Field(default=0, ge=0, description="To go on: the last reply's next_offset.")
    section: str | None = Field(default=None, description="A heading.")
    page: Whole | None = Field(default=None, description="Of a PDF.")
    deadline: Seconds | None = Field(default=None, gt=0, description="Give up after these seconds.")
    fresh: bool = Field(default=False, description="Skip the cache.")


class CheckQuoteArguments(Arguments):
    """Those of `InternetSearch.check_quote()`."""

    url_or_id: str = Field(min_length=1, description="The source, as for read.")
    quote: str = Field(description="The words exactly as you would quote them.")
    deadline: Seconds | None = Field(default=None, gt=0, description="Give up after these seconds.")
    fresh: bool = Field(default=False, description="Skip the cache.")
