"""Search and reading as tools for a model: one description, one dispatcher, for every host."""

from fansearch.tools.catalogue import TOOLS, Tool
from fansearch.tools.reply import ToolReply
from fansearch.tools.schemas import anthropic_tools, openai_chat_tools, openai_responses_tools
from fansearch.tools.toolbox import Client, Toolbox

__all__ = [
    "TOOLS",
    "Client",
    "Tool",
    "ToolReply",
    "Toolbox",
    "anthropic_tools",
    "openai_chat_tools",
    "openai_responses_tools",
]
