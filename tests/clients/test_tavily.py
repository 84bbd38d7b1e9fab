import pytest
from tavily import AsyncTavilyClient, BadRequestError, InvalidAPIKeyError, TavilyClient

from tests.server.running import TOKEN


def test_searching_and_extracting(url):
    client = TavilyClient(TOKEN, api_base_url=url)
    found = client.search(
        "honey bees",
        max_results=3,
        search_depth="advanced",
        include_answer="basic",
        include_raw_content="markdown",
        include_favicon=True,
        country="united states",
        exclude_domains=["example.com"],
    )
    assert found["answer"]
    assert ["Bees dance" in row["raw_content"] for row in found["results"]] == [True] * 3

    good, bad = "https://example.org/bees", "https://example.org/missing"
    assert client.extract(good)["results"][0]["url"] == good
    pages = client.extract([bad, good], query="flowers", chunks_per_source=1)
    assert 0 < len(pages["results"][0]["raw_content"]) < 700
    assert [page["url"] for page in pages["failed_results"]] == [bad]


@pytest.mark.anyio
async def test_the_async_client(url):
    async with AsyncTavilyClient(TOKEN, api_base_url=url) as client:
        assert len((await client.search("honey bees", topic="news"))["results"]) == 5


def test_errors_arrive_as_its_own(url, stand_ins):
    with pytest.raises(InvalidAPIKeyError, match="FANSEARCH_API_TOKEN"):
        TavilyClient("wrong", api_base_url=url).search("bees")
    client = TavilyClient(TOKEN, api_base_url=url)
    with pytest.raises(BadRequestError, match="start_date"):
        client.search("bees", start_date="soon")
    for stand_in in stand_ins:
        stand_in.fault = "bad_key"
    with pytest.raises(OSError, match="503"):
        client.search("bees")
