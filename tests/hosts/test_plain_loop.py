import json

import pytest
from anthropic.types import ToolParam
from openai import OpenAI
from openai.types.chat import ChatCompletionFunctionToolParam
from openai.types.responses import FunctionToolParam
from pydantic import TypeAdapter

from fansearch.tools import anthropic_tools, openai_chat_tools, openai_responses_tools


def tool_message(example, site, arguments):
    function = {"name": "search", "arguments": json.dumps(arguments)}
    calls = [{"id": "1", "type": "function", "function": function}]
    turn = {"choices": [{"message": {"role": "assistant", "tool_calls": calls}}]}
    site.add("/chat/completions", json.dumps(turn), "application/json")
    client = OpenAI(api_key="made-up", base_url=f"http://{site.host}")
    return example("Any other loop", client=client, model="scripted")["messages"][-1]


def test_search(example, site, sloppy):
    assert tool_message(example, site, sloppy)["content"].count("\nSource: http") == 3
    assert json.loads(site.requests[0].body)["tools"] == openai_chat_tools()


def test_outage(example, site, sloppy, outage):
    assert tool_message(example, site, sloppy)["content"].startswith("SEARCH UNAVAILABLE")


@pytest.mark.parametrize(
    ("tools", "shape"),
    [
        (openai_chat_tools, ChatCompletionFunctionToolParam),
        (openai_responses_tools, FunctionToolParam),
        (anthropic_tools, ToolParam),
    ],
)
def test_schemas_have_the_sdks_shapes(tools, shape):
    for tool in tools():
        assert TypeAdapter(shape).validate_python(tool).keys() == tool.keys()
