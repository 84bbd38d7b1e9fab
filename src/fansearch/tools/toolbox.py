"""The dispatcher: a tool's name and a model's arguments in, a reply out."""

from functools import partial
from typing import Any, Self

from pydantic import ValidationError

from fansearch import json_codec
from fansearch.client import InternetSearch
from fansearch.engine import runtime
from fansearch.query.parse import MAX_RESULTS
from fansearch.query.phrasings import MAX_PHRASINGS
from fansearch.sync import SyncInternetSearch
from fansearch.tools.catalogue import TOOLS, Tool
from fansearch.tools.reply import Budget, Shown, ToolReply, clipped

Client = InternetSearch | SyncInternetSearch

_MOST_TOKENS = {"text": 20_000, "data": 20_000, "both": 10_000}  # some hosts refuse 25,000 in all
_FEWEST_TOKENS = {"text": 200, "data": 250, "both": 250}  # room for one row
_USUAL_TOKENS = 4000
_TOKENS_A_ROW = 400
_BY_NAME = {tool.name: tool for tool in TOOLS}


class Toolbox:
    """Runs the tools on `search`, or else on a client set up from the environment.

    `shown` is what the host gives its model: `max_tokens` bounds the text and the data each.
    """

    def __init__(self, search: Client | None = None, *, shown: Shown = "text") -> None:
        if isinstance(search, SyncInternetSearch):  # its twin shares its cache, ids and limits
            search = InternetSearch(search.settings)
        self.search = search or InternetSearch()
        self._shown = shown

    def __deepcopy__(self, _: object) -> Self:
        """Hosts copy their tools, and a client's connections cannot be copied."""
        return self

    async def call(self, name: str, arguments: object = None) -> ToolReply:
        """`arguments` is a dict or its JSON. A mistake in the call is an error reply."""
        try:
            if name not in _BY_NAME:
                raise ValueError(f"There is no tool {name!r:.80}. Use: {', '.join(_BY_NAME)}.")
            tool = _BY_NAME[name]
            keywords, notes = _checked(tool, _decoded(arguments))
            if "queries" in keywords:
                keywords["queries"] = _trimmed(keywords["queries"], keywords["query"], notes)
            return await tool.run(self.search, keywords, self._budget(keywords, notes))
        except ValueError as error:
            return ToolReply.refusal(clipped(str(error), 300))

    def call_sync(self, name: str, arguments: object = None) -> ToolReply:
        """`call()` without `await`. It also works where an event loop is running."""
        loop = runtime.current(fast=self.search.settings.fansearch_sender == "aiohttp").loop
        return loop.block(partial(self.call, name, arguments))

    def _budget(self, keywords: dict[str, Any], notes: list[str]) -> Budget:
        most = _MOST_TOKENS[self._shown]
        if "max_tokens" in keywords:
            asked = keywords.pop("max_tokens")
            tokens = _clamped("max_tokens", asked, _FEWEST_TOKENS[self._shown], most, notes)
        else:
            usual = max(_USUAL_TOKENS, _TOKENS_A_ROW * keywords.get("max_results", 0))
            tokens = min(usual, most)
        return Budget(tokens, self._shown, " ".join(notes))


def _decoded(arguments: object) -> dict[str, Any]:
    try:
        given = (
            json_codec.loads(arguments) if arguments and isinstance(arguments, str) else arguments
        )
    except ValueError as error:
        raise ValueError(f"The arguments are not valid JSON: {error}.") from None
    if given and not isinstance(given, dict):
        raise ValueError('The arguments must be a JSON object, as in {"query": "honey bees"}.')
    return given or {}  # type: ignore[return-value]


def _checked(tool: Tool, given: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The library's keywords, and a note for a `max_results` that had to be clamped."""
    try:
        return tool.arguments.model_validate(given).keywords(), []
    except ValidationError as error:
        problems = error.errors()
    for problem in problems:
        if problem["loc"] == ("max_results",) and (limit := _limit(problem.get("ctx", {}))):
            keywords, _ = _checked(tool, given | {"max_results": limit})
            return keywords, [_note("max_results", 1, MAX_RESULTS, limit)]
    faults = "; ".join(_fault(str(it["loc"][0]) if it["loc"] else "", it) for it in problems[:3])
    raise ValueError(f"{faults}. {tool.name} takes: {', '.join(tool.schema['properties'])}.")


def _trimmed(queries: list[str], query: str, notes: list[str]) -> list[str]:
    """What the library would refuse is left out with a note. A repeat needs none."""
    if "" in queries:
        notes.append("Empty entries of queries were left out.")
    distinct = [it for it in dict.fromkeys(queries) if it not in ("", query)]
    if len(distinct) > MAX_PHRASINGS:
        notes.append(f"Only the first {MAX_PHRASINGS} of {len(distinct)} queries were searched.")
    return distinct[:MAX_PHRASINGS]


def _limit(context: dict[str, Any]) -> int | None:
    return context.get("ge") or context.get("le")


def _fault(name: str, problem: Any) -> str:
    if problem["type"] == "extra_forbidden":
        return f"{name!r:.40} is not an argument"
    if problem["type"] == "missing":
        return f"{name} is required"
    rule = problem["msg"].removeprefix("Value error, ").partition(",")[0]
    return f"{name or 'arguments'}: {rule}, not {problem['input']!r:.40}"


def _clamped(name: str, value: int, least: int, most: int, notes: list[str]) -> int:
    used = min(max(value, least), most)
    if used != value:
        notes.append(_note(name, least, most, used))
    return used


def _note(name: str, least: int, most: int, used: int) -> str:
    return f"{name} was clamped to {used} (range {least}-{most})."
