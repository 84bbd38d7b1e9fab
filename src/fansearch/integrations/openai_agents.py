"""The tools for the OpenAI Agents SDK."""

from agents import FunctionTool

from fansearch.tools import TOOLS, Client, Tool, Toolbox


def tools(search: Client | None = None) -> list[FunctionTool]:
    """The four tools, on `search` or else on a client set up from the environment."""
    toolbox = Toolbox(search)
    return [_adapted(tool, toolbox) for tool in TOOLS]


def _adapted(tool: Tool, toolbox: Toolbox) -> FunctionTool:
    async def run(_: object, arguments: str) -> str:
        reply = await toolbox.call(tool.name, arguments)
        return f"Error: {reply.text}" if reply.is_error else reply.text  # the SDK has no flag

    # A strict schema would make the model fill in every filter.
    return FunctionTool(tool.name, tool.description, tool.schema, run, strict_json_schema=False)
