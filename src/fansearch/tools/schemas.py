"""The tools in the shapes that model APIs take."""

from typing import Any

from fansearch.tools.catalogue import TOOLS


def openai_chat_tools() -> list[dict[str, Any]]:
    """For OpenAI's Chat Completions API."""
    return [{"type": "function", "function": tool} for tool in _described("parameters")]


def openai_responses_tools() -> list[dict[str, Any]]:
    """For OpenAI's Responses API. Not strict: that would make every argument required."""
    return [{"type": "function", **tool, "strict": False} for tool in _described("parameters")]


def anthropic_tools() -> list[dict[str, Any]]:
    """For Anthropic's Messages API."""
    return _described("input_schema")


def _described(key: str) -> list[dict[str, Any]]:
    return [{"name": it.name, "description": it.description, key: it.schema} for it in TOOLS]
