"""The native API's replies, for its OpenAPI description. Tests hold the real ones to these."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from fansearch.hit import Version
from fansearch.results import Outcome


class Cause(TypedDict):
    """Why a request was refused."""

    error: str


class Refusal(TypedDict):
    """The message names the field or header at fault."""

    detail: Cause


class Explanation(TypedDict):
    """The score is the product of `parts`, and `votes` the sum of the providers' votes."""

    parts: dict[str, float]
    providers: dict[str, dict[str, float]]


class _Standing(TypedDict, total=False):
    """What is known against a paper."""

    retracted: bool
    withdrawn: bool
    partly_retracted: bool
    expression_of_concern: bool


class OpenCopy(TypedDict):
    """Where an index says that a paper's text can be read."""

    url: str
    version: Version | None
    pdf: bool


class Row(_Standing):
    """One page or paper that was found."""

    id: str
    title: str
    snippet: str
    url: str
    source: str
    sources: list[str]
    score: float
    published: NotRequired[str]
    pdf_url: NotRequired[str]
    doi: NotRequired[str]
    authors: NotRequired[list[str]]
    citations: NotRequired[int]
    venue: NotRequired[str]
    pmid: NotRequired[str]
    pmcid: NotRequired[str]
    open_copies: NotRequired[list[OpenCopy]]
    snippet_generated: NotRequired[bool]
    unresolved: NotRequired[bool]
    undated: NotRequired[bool]
    explain: NotRequired[Explanation]


class _Searched(TypedDict):
    """What was asked, and what became of each provider."""

    query: str
    answered: bool
    providers: dict[str, Outcome]


class SearchReply(_Searched):
    """Where `answered` is false, the rows and their absence prove nothing."""

    results: list[Row]
    answer: dict[str, Any] | None
    bibtex: NotRequired[str]


class _Failure(TypedDict, total=False):
    """Why a source could not be read. `error` may quote the site."""

    error: str
    error_type: str
    status_code: int


class _Caveats(_Standing, total=False):
    """What to know before citing a text. `read` is false where it is a provider's."""

    note: str
    read: bool
    version: Version


class Heading(TypedDict):
    """An entry of a document's outline."""

    heading: str
    level: int
    offset: int
    page: NotRequired[int]


class ReadReply(_Failure, _Caveats):
    """A page or file as Markdown, or why it could not be read."""

    success: bool
    url: str
    title: str
    content: str
    id: NotRequired[str]
    content_type: NotRequired[str]
    author: NotRequired[str]
    published: NotRequired[str]
    section: NotRequired[str]
    page: NotRequired[int]
    next_offset: NotRequired[int]
    outline: NotRequired[list[Heading]]
    total_tokens: NotRequired[int]


class _Source(TypedDict):
    """A row that research tried to read."""

    id: str
    url: str


class ReadSource(_Source, _Caveats):
    """A source with its best passages."""

    title: str
    passages: list[str]
    published: NotRequired[str]


class FailedSource(_Source, _Failure):
    """A source that could not be read."""


class ResearchReply(_Searched):
    """The passages that best answer the query, by source."""

    sources: list[ReadSource]
    failed: list[FailedSource]
    matched: NotRequired[bool]


class QuoteReply(_Failure, _Caveats):
    """Whether the source holds the quote, with the closest passage."""

    verdict: Literal["found", "not_found", "unreachable", "unknown_source"]
    passage: str
    url: NotRequired[str]
    page: NotRequired[int]
