import json
from urllib.parse import urlsplit

from fansearch.integrations.openjarvis import FansearchTool


class Scripted:
    engine_id = "scripted"

    def __init__(self, arguments):
        call = {"id": "1", "name": "web_search", "arguments": json.dumps(arguments)}
        self._turns = iter([{"content": "", "tool_calls": [call]}, {"content": "done"}])

    def generate(self, messages, **_):
        return next(self._turns)


def tool_result(example, arguments):
    return example("OpenJarvis", engine=Scripted(arguments), model="m")["result"].tool_results[0]


def test_search(example, sloppy):
    result = tool_result(example, sloppy)
    assert result.success
    blocks = result.content.split("\n\n---\n\n")
    assert len(blocks) == result.metadata["num_results"] == 3
    assert all("### " in it and "\nSource: http" in it and "\nSummary: " in it for it in blocks)
    assert (result.metadata["engine"], result.metadata["degraded"]) == ("fansearch", False)


def test_outage(example, sloppy, outage):
    result = tool_result(example, sloppy)
    assert not result.success
    assert result.content.startswith("SEARCH UNAVAILABLE")


def test_a_null_count_means_the_tools_default(client):
    result = FansearchTool(client, max_results=4).execute(query="bees", max_results="null")
    assert result.metadata["num_results"] == 4


def test_a_url_is_read_and_can_be_paged(client, site, stand_ins):
    url = site.add("/", "Bees dance. " * 1000 + "The end.", "text/plain")
    first = FansearchTool(client).execute(query=f"{url}.")
    assert (first.metadata["mode"], first.metadata["url"]) == ("fetch", url)
    assert "read on with offset=" in first.content
    assert "The end." in FansearchTool(client).execute(query=url, offset="11000").content
    assert not stand_ins["serper"].requests


def test_a_url_after_site_is_a_search(client):
    assert "mode" not in FansearchTool(client).execute(query="bees site:https://a.org").metadata


def test_it_is_not_local_and_lists_its_destinations(client, stand_ins):
    tool = FansearchTool(client)
    assert not tool.is_local
    destinations = tool.spec.metadata["destinations"]
    assert urlsplit(stand_ins["serper"].url).netloc in destinations
    assert urlsplit(stand_ins["tavily"].url).netloc not in destinations
