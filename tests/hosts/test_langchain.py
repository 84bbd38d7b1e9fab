import pytest
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.utils.function_calling import convert_to_openai_tool

from fansearch.integrations.langchain import tools
from fansearch.tools import openai_chat_tools


class Scripted(GenericFakeChatModel):
    def bind_tools(self, *_, **__):
        return self


def tool_message(example, arguments):
    call = AIMessage("", tool_calls=[{"name": "search", "args": arguments, "id": "1"}])
    model = Scripted(messages=iter([call, AIMessage("done")]))
    return example("LangChain", model=model)["result"]["messages"][2]


def test_search(example, sloppy):
    message = tool_message(example, sloppy)
    assert message.status == "success"
    assert len(message.artifact["results"]) == 3
    assert message.artifact["results"][0]["url"] in message.content


def test_outage(example, sloppy, outage):
    message = tool_message(example, sloppy)
    assert message.status == "error"
    assert message.content.startswith("SEARCH UNAVAILABLE")


@pytest.mark.anyio
async def test_async_read(client, site):
    page = site.add("/", "Bees dance.", "text/plain")
    assert "Bees dance." in await tools(client)[1].ainvoke({"url": page})


def test_the_model_sees_our_schemas(client):
    assert [convert_to_openai_tool(tool) for tool in tools(client)] == openai_chat_tools()
