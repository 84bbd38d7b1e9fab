"""An AG2 toolkit with web, news and scholar search, in the shape of AG2's own search toolkits."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from ag2 import Context, Variable, tool
from ag2.events import ToolCallEvent, ToolErrorEvent, ToolResult
from ag2.middleware import ToolExecution, ToolMiddleware, ToolResultType
from ag2.tools import Toolkit
from ag2.tools.final.function_tool import FunctionTool

from fansearch.tools import Client, Toolbox
from fansearch.tools.catalogue import SEARCH
from fansearch.tools.searching import summary

_SHOWN = ("query", "queries")  # the arguments that the model gives
_ON_ERRORS = "An error means that the search failed, not that nothing exists."


@dataclass(slots=True)
class WebResult:
    """One row."""

    title: str
    link: str
    description: str
    position: int
    published: str


@dataclass(slots=True)
class NewsResult(WebResult):
    """One row of a news search."""

    source: str  # the publisher's name, or else its host


@dataclass(slots=True)
class ScholarResult(WebResult):
    """One paper."""

    authors: str
    pdf_link: str
    citations: int | None


@dataclass(slots=True)
class SearchResponse:
    """`notice` holds our own words, and `reports` those of providers."""

    notice: str
    query: str
    results: list[WebResult]
    reports: str = ""


class SearchError(RuntimeError):
    """An outage or a bad argument. AG2 shows it to the model as the tool's error."""


class FansearchToolkit(Toolkit):
    """The model gives `query` and `queries`. `defaults` are other arguments of the search tool.

    Each may be a `Variable`, and a tool's own win over the toolkit's.
    """

    def __init__(
        self,
        search: Client | None = None,
        *,
        middleware: Iterable[ToolMiddleware] = (),
        **defaults: Any,
    ) -> None:
        self._toolbox = Toolbox(search, shown="data")
        self._defaults = defaults
        tools = self.web(), self.news(), self.scholar()
        super().__init__(*tools, name="fansearch_toolkit", middleware=middleware)

    def web(self, **options: Any) -> FunctionTool:
        """`options` are `name`, `description`, `middleware` and this tool's defaults."""
        return self._tool("web", "Search the web through many providers at once.", **options)

    def news(self, **options: Any) -> FunctionTool:
        """As `web()`, for news."""
        return self._tool("news", "Search news for current events, with dates.", **options)

    def scholar(self, **options: Any) -> FunctionTool:
        """As `web()`, for papers."""
        return self._tool("scholar", "Search papers, with authors and PDF links.", **options)

    def _tool(
        self,
        vertical: str,
        purpose: str,
        /,
        name: str | None = None,
        description: str | None = None,
        middleware: Iterable[ToolMiddleware] = (),
        **own: Any,
    ) -> FunctionTool:
        toolbox, defaults = self._toolbox, self._defaults | own
        accepted = [it for it in SEARCH.arguments.model_fields if it not in (*_SHOWN, "vertical")]
        if unknown := defaults.keys() - accepted:
            raise ValueError(f"Unknown default {min(unknown)!r}. Use: {', '.join(accepted)}.")

        async def search(ctx: Context, query: Any = None, queries: Any = None) -> ToolResult:
            arguments = {key: _resolved(key, value, ctx) for key, value in defaults.items()}
            arguments |= {"query": query, "queries": queries, "vertical": vertical}
            reply = await toolbox.call("search", arguments)
            if reply.is_error:
                raise SearchError(reply.text)
            rows = [_row(vertical, *it) for it in enumerate(reply.data["results"], 1)]
            data = reply.data
            return ToolResult(
                SearchResponse(data["notice"], data["query"], rows, data.get("reports", ""))
            )

        shown = {key: SEARCH.schema["properties"][key] for key in _SHOWN}
        return tool(
            search,
            name=name or f"fansearch_{vertical}_search",
            description=description or f"{purpose} {_ON_ERRORS}",
            schema=SEARCH.schema | {"properties": shown},
            middleware=[*middleware, _without_traceback],
        )


def _resolved(key: str, value: Any, context: Context) -> Any:
    if not isinstance(value, Variable):
        return value
    name = value.name or key
    if name in context.variables:
        return context.variables[name]
    if value.default is not Ellipsis:
        return value.default
    if callable(value.default_factory):
        return value.default_factory()
    raise SearchError(f"The context has no variable {name!r}, and it has no default.")


def _row(vertical: str, position: int, row: dict[str, Any]) -> WebResult:
    common = row["title"], row["url"], summary(row), position, row.get("published", "")
    if vertical == "news":
        return NewsResult(*common, row.get("venue") or urlsplit(row["url"]).netloc)
    if vertical == "scholar":
        authors = ", ".join(row.get("authors", ()))
        return ScholarResult(*common, authors, row.get("pdf_url", ""), row.get("citations"))
    return WebResult(*common)


async def _without_traceback(
    call_next: ToolExecution, event: ToolCallEvent, context: Context
) -> ToolResultType:
    """AG2 would give the model the whole stack, with the paths of the machine."""
    result = await call_next(event, context)
    if isinstance(result, ToolErrorEvent) and isinstance(result.error, SearchError):
        return ToolErrorEvent.from_call(event, SearchError(str(result.error)))
    return result
