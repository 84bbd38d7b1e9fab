"""The native API's replies, for its OpenAPI description. Tests hold the real ones to these."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from fansearch.results import Outcome


class Cause(TypedDict):
    error: str


class Refusal(TypedDict):
    """The message names the field or header at fault."""

    detail: Cause


class Explanation(TypedDict):
    """The score is the product of `parts`, and `votes` the sum of the providers' votes."""

    parts: dict[str, float]
    providers: dict[str, dict[str, float]]


class Row(TypedDict):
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
    snippet_generated: NotRequired[bool]
    unresolved: NotRequired[bool]
    undated: NotRequired[bool]
    explain: NotRequired[Explanation]


class _Searched(TypedDict):
    query: str
    answered: bool
    providers: dict[str, Outcome]


class SearchReply(_Searched):
    """Where `answered` is false, the rows and their absence prove nothing."""

    results: list[Row]
    answer: dict[str, Any] | None


class _Failure(TypedDict, total=False):
    error: str
    error_type: str
    status_code: int


class ReadReply(_Failure):
    success: bool
    url: str
    title: str
    content: str
    id: NotRequired[str]
    content_type: NotRequired[str]
    author: NotRequired[str]
    published: NotRequired[str]
    note: NotRequired[str]
    next_offset: NotRequired[int]


class _Source(TypedDict):
    id: str
    url: str


class ReadSource(_Source):
    title: str
    passages: list[str]
    published: NotRequired[str]
    note: NotRequired[str]


class FailedSource(_Source, _Failure):
    pass


class ResearchReply(_Searched):
    sources: list[ReadSource]
    failed: list[FailedSource]


class QuoteReply(_Failure):
    verdict: Literal["found", "not_found", "unreachable", "unknown_source"]
    passage: str
    url: NotRequired[str]
    page: NotRequired[int]
