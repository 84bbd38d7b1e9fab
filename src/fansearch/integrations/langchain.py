"""The tools for LangChain and LangGraph."""

from typing import Any

from langchain_core.tools import StructuredTool, ToolException

from fansearch.tools import TOOLS, Client, Tool, Toolbox, ToolReply


def tools(search: Client | None = None) -> list[StructuredTool]:
    """The model reads a reply's text; its data is the message's `artifact`."""
    toolbox = Toolbox(search)
    return [_adapted(tool, toolbox) for tool in TOOLS]


def _adapted(tool: Tool, toolbox: Toolbox) -> StructuredTool:
    def run(**arguments: Any) -> tuple[str, dict[str, Any]]:
        return _result(toolbox.call_sync(tool.name, arguments))

    async def run_async(**arguments: Any) -> tuple[str, dict[str, Any]]:
        return _result(await toolbox.call(tool.name, arguments))

    return StructuredTool.from_function(
        func=run,
        coroutine=run_async,
        name=tool.name,
        description=tool.description,
        args_schema=tool.schema,
        response_format="content_and_artifact",
        handle_tool_error=True,
    )


def _result(reply: ToolReply) -> tuple[str, dict[str, Any]]:
    if reply.is_error:
        raise ToolException(reply.text)
    return reply.text, reply.data
