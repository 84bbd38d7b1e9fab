import json
import os
import re
import subprocess
import sys
from pathlib import Path

import mcp
import pytest

from fansearch.integrations.mcp import build_server

pytestmark = pytest.mark.anyio

MANUAL = Path(__file__).parents[2] / "docs" / "hosts.md"


async def test_the_tools_are_read_only_and_structured(client):
    async with mcp.Client(build_server(client)) as host:
        tools = (await host.list_tools()).tools
    assert [tool.name for tool in tools] == ["search", "read", "research", "check_quote"]
    assert all(tool.annotations.read_only_hint and tool.output_schema for tool in tools)


async def test_search_read_check_and_research(client):
    sloppy = {"max_results": "3", "recency": "null", "providers": "serper, searxng"}
    async with mcp.Client(build_server(client)) as host:  # it checks data against our schemas
        found = await host.call_tool("search", {"query": "honey bees", **sloppy})
        row = found.structured_content["results"][0]
        page = await host.call_tool("read", {"url": row["id"]})
        check = await host.call_tool("check_quote", {"url_or_id": row["id"], "quote": row["title"]})
        research = await host.call_tool("research", {"query": "honey bees", **sloppy})
    assert found.structured_content.keys() >= {"query", "providers", "answered", "answer"}
    assert len(found.structured_content["results"]) == 3
    assert row["url"] in found.content[0].text
    assert row["snippet"] in page.structured_content["content"]
    assert check.structured_content["verdict"] == "found"
    assert research.structured_content["sources"][0]["url"] == row["url"]


async def test_ten_ordinary_rows_come_whole_as_text_and_as_data(client, stand_ins):
    sentence = "In 2023, upkeep of the Orkney tidal turbines cost 17% less than had been planned. "
    stand_ins["serper"].rows = rows = [
        {
            "title": f"Tidal turbine upkeep: what blade {n} taught us | Ocean Energy Weekly",
            "url": f"https://site{n}.example/news/2024/03/tidal-turbine-upkeep-blade-{n}-48213",
            "snippet": f"{sentence * 5}Row {n}.",
        }
        for n in range(10)
    ]
    async with mcp.Client(build_server(client)) as host:
        found = await host.call_tool("search", {"query": "tidal turbine", "providers": "serper"})
    snippets = {row["snippet"] for row in rows}
    assert {row["snippet"] for row in found.structured_content["results"]} == snippets
    assert all(snippet in found.content[0].text for snippet in snippets)


async def test_an_outage_and_a_bad_argument_are_tool_errors(client, outage):
    async with mcp.Client(build_server(client)) as host:
        down = await host.call_tool("search", {"query": "bees"})
        bad = await host.call_tool("search", {"query": "bees", "recency": "soonish"})
    assert down.is_error
    assert down.structured_content["providers"]["serper"]["reason"] == "bad_key"
    assert bad.is_error
    assert "hour, day" in bad.content[0].text


async def test_the_documented_config_searches(stand_ins, tmp_path):
    block = re.search(r"```json\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    config = json.loads(block)["mcpServers"]["fansearch"]
    config["command"] = str(Path(sys.executable).with_name(config["command"]))
    config["env"] = stand_ins.env | config["env"] | {"FANSEARCH_STORE": "memory"}
    async with mcp.Client(mcp.StdioServerParameters(**config)) as host:
        found = await host.call_tool("search", {"query": "bees", "providers": "serper"})
    assert found.structured_content["results"]
    assert stand_ins["serper"].requests[0].headers["x-api-key"] == "your-key"


def test_stdout_is_only_protocol_and_no_key_leaks(stand_ins, outage, site):
    stand_ins["serper"].fault = "echo_key"
    damaged = site.add("/a.pdf", b"%PDF-1.4\n1 0 obj\n<< broken", "application/pdf")
    hello = {"name": "test", "version": "1"}
    calls = [
        ("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": hello}),
        ("tools/call", {"name": "read", "arguments": {"url": damaged}}),
        ("tools/call", {"name": "search", "arguments": {"query": "bees"}}),
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-m", "fansearch", "mcp", "--verbose"]
    environment = os.environ | {"SERPER_API_KEY": "SECRET1-abcdef", "FANSEARCH_STORE": "memory"}
    replies = []
    with subprocess.Popen(command, env=environment, encoding="utf-8", **pipes) as server:
        for number, (method, params) in enumerate(calls):
            message = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            print(json.dumps(message), file=server.stdin, flush=True)
            replies.append(json.loads(server.stdout.readline()))
        rest, log = server.communicate(timeout=20)
    assert [reply["id"] for reply in replies] == [0, 1, 2]
    assert replies[1]["result"]["isError"]
    assert replies[2]["result"]["isError"]
    assert (rest, server.returncode) == ("", 0)
    assert "SECRET1" not in log + json.dumps(replies)


async def test_the_demo_needs_no_settings():
    demo = ["-m", "fansearch", "mcp", "--demo"]
    async with mcp.Client(mcp.StdioServerParameters(command=sys.executable, args=demo)) as host:
        found = await host.call_tool("research", {"query": "sort a list"})
    assert "sorted" in " ".join(
        it for source in found.structured_content["sources"] for it in source["passages"]
    )
