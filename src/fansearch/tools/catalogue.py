"""The one description of the tools. Every host's is derived from it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from fansearch.client import InternetSearch
from fansearch.tools import reading, searching
from fansearch.tools.arguments import (
    Arguments,
    Budgeted,
    CheckQuoteArguments,
    ExportArguments,
    ReadArguments,
    ResearchArguments,
)
from fansearch.tools.reply import Budget, ToolReply

# Accepted, but not worth a model's attention. None can widen the operator's settings.
_UNLISTED = {"providers", "exclude_providers", "mode", "deadline", "fresh", "explain"}
_KEYWORDS = ("type", "items", "enum", "default", "description")  # those that every host takes


@dataclass(frozen=True)
class Tool:
    """One tool: what a model is told of it, what it takes, and the function that runs it."""

    name: str
    description: str
    arguments: type[Arguments]
    run: Callable[[InternetSearch, dict[str, Any], Budget], Awaitable[ToolReply]]
    output: dict[str, str]  # the JSON types of the data's main keys

    @property
    def schema(self) -> dict[str, Any]:
        """Flat, with a type on every property. A fresh copy, since hosts edit theirs."""
        full = self.arguments.model_json_schema()
        properties = {
            name: {key: rules[key] for key in _KEYWORDS if rules.get(key) is not None}
            for name, field in full["properties"].items()
            if name not in _UNLISTED and (rules := field.get("anyOf", [{}])[0] | field)
        }
        required_first = {name: properties[name] for name in full["required"]} | properties
        return {"type": "object", "properties": required_first, "required": full["required"]}

    @property
    def output_schema(self) -> dict[str, Any]:
        """Nothing is required, because a refusal holds only `error`."""
        types = {"notice": "string", **self.output, "error": "string"}
        return {"type": "object", "properties": {key: {"type": it} for key, it in types.items()}}


class _BudgetedSearch(Budgeted, ExportArguments):
    """Those of `InternetSearch.search()`, and a bound on the reply."""


_SEARCHED = {"query": "string", "answered": "boolean", "providers": "object"}

SEARCH = Tool(
    "search",
    "Search the web, news or papers through many providers at once. Gives ranked titles, URLs, "
    "summaries and ids. Use it to find sources, then read the best. An error means that the "
    "search failed, not that nothing exists. "
    "Leave recency unset unless the question is about time.",
    _BudgetedSearch,
    searching.search,
    _SEARCHED | {"results": "array"},
)
READ = Tool(
    "read",
    "Read one web page, PDF or paper as Markdown. For a long document, "
    "give query to get the passages that answer it, or a section, page or offset.",
    ReadArguments,
    reading.read,
    dict.fromkeys(("url", "title", "content"), "string")
    | {"success": "boolean", "next_offset": "integer"}
    | {"outline": "array", "total_tokens": "integer"},
)
RESEARCH = Tool(
    "research",
    "Search, read the top sources, and get their best passages with URLs to cite, in one call. "
    "Slower than search: use it when summaries will not answer the question.",
    ResearchArguments,
    reading.research,
    _SEARCHED | {"sources": "array", "failed": "array", "matched": "boolean"},
)
CHECK_QUOTE = Tool(
    "check_quote",
    "Check that a source really holds a quotation, before you cite it. Gives found, not_found, "
    "unreachable or unknown_source, and the closest passage.",
    CheckQuoteArguments,
    reading.check_quote,
    dict.fromkeys(("verdict", "passage", "url"), "string"),
)
TOOLS = (SEARCH, READ, RESEARCH, CHECK_QUOTE)
