"""The tools for pydantic-ai."""

from typing import Any

import pydantic_ai
from pydantic_ai.exceptions import ToolFailed

from fansearch.tools import TOOLS, Client, Tool, Toolbox


def tools(search: Client | None = None) -> list[pydantic_ai.Tool[Any]]:
    """The four tools, on `search` or else on a client set up from the environment."""
    toolbox = Toolbox(search)
    return [_adapted(tool, toolbox) for tool in TOOLS]


def _adapted(tool: Tool, toolbox: Toolbox) -> pydantic_ai.Tool[Any]:
    async def run(**arguments: Any) -> str:
        reply = await toolbox.call(tool.name, arguments)
        if reply.is_error:  # a second ModelRetry in a row would end the whole run
            raise ToolFailed(reply.text)
        return reply.text

    return pydantic_ai.Tool.from_schema(run, tool.name, tool.description, tool.schema)
