"""A `web_search` tool for OpenJarvis. Its taint and capability rules are keyed on that name."""

import re
from functools import cached_property
from typing import Any

from openjarvis.core.types import ToolResult
from openjarvis.tools._stubs import BaseTool, ToolSpec

from fansearch.results import Outcome
from fansearch.sync import SyncInternetSearch
from fansearch.tools import Client, Toolbox
from fansearch.tools.arguments import is_unset
from fansearch.tools.catalogue import READ, SEARCH

_NAME = "web_search"
_TIMEOUT_SECONDS = 30.0
_DEADLINE = {"deadline": _TIMEOUT_SECONDS - 2}  # so that what has arrived is not thrown away
_PAGE_TOKENS = 2000
_PLACES = ("offset", "section", "page")
_URL = re.compile(r"""(?<![\w:])https?://[^\s"<>]+""")  # but not the one in site:https://…


class FansearchTool(BaseTool):
    """Searches, or reads the page where the query holds a URL."""

    tool_id = _NAME
    is_local = False  # or OpenJarvis's boundary guard would not look at the queries

    def __init__(self, search: Client | None = None, *, max_results: int = 5) -> None:
        self._toolbox = Toolbox(search)
        self._max_results = max_results

    @cached_property
    def spec(self) -> ToolSpec:
        """Its metadata lists the hosts that get queries, which `jarvis scan` cannot know."""
        providers = SyncInternetSearch(self._toolbox.search.settings).providers()
        schema = SEARCH.schema
        schema["properties"]["max_results"]["default"] = self._max_results
        schema["properties"] |= {key: READ.schema["properties"][key] for key in _PLACES}
        return ToolSpec(
            name=_NAME,
            description=f"{SEARCH.description} To read a page or PDF, give its URL as the query.",
            parameters=schema,
            category="search",
            timeout_seconds=_TIMEOUT_SECONDS,
            metadata={
                "engine": "fansearch",
                "engines": [it.name for it in providers if it.hosts],
                "destinations": sorted({host for it in providers for host in it.hosts}),
                "optional_api_keys": ["SERPER_API_KEY", "SERPLY_API_KEY", "GEMINI_API_KEY"],
            },
        )

    def execute(self, **params: Any) -> ToolResult:
        """OpenJarvis calls this on a worker thread, with the arguments unchecked."""
        params = {key: it for key, it in params.items() if key == "query" or not is_unset(it)}
        place = {key: params.pop(key, None) for key in _PLACES}
        if link := _URL.search(str(params.get("query"))):
            return self._read(link, place, params.get("max_tokens", _PAGE_TOKENS))
        arguments = {"max_results": self._max_results} | params | _DEADLINE
        reply = self._toolbox.call_sync("search", arguments)
        outcomes = {name: Outcome(**it) for name, it in reply.data.get("providers", {}).items()}
        metadata = {
            "engine": "fansearch",
            "num_results": len(reply.data.get("results", ())),
            "providers": {name: it.status for name, it in outcomes.items()},
            "degraded": any(it.failed for it in outcomes.values()),
        }
        return ToolResult(_NAME, reply.text, success=not reply.is_error, metadata=metadata)

    def _read(self, link: re.Match[str], place: dict[str, Any], max_tokens: object) -> ToolResult:
        """The words around the URL choose the passages of a long page."""
        url = link[0].rstrip(".,;'" if "(" in link[0] else ".,;')")
        words = link.string.replace(link[0], " ").strip(" ()<>\"'")
        arguments = {"url": url, "query": words, "max_tokens": max_tokens} | place
        reply = self._toolbox.call_sync("read", arguments | _DEADLINE)
        metadata = {"engine": "fansearch", "url": url, "mode": "fetch", "extractor": "fansearch"}
        return ToolResult(_NAME, reply.text, success=not reply.is_error, metadata=metadata)
