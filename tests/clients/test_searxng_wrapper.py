import pytest
from langchain_community.utilities import SearxSearchWrapper

from tests.server.running import SIGNED, TOKEN


@pytest.mark.anyio
@pytest.mark.parametrize("path", ["", "/search"])
async def test_it_switches_by_url_alone(url, path):
    wrapper = SearxSearchWrapper(searx_host=url.replace("//", f"//agent:{TOKEN}@") + path)
    rows = wrapper.results("honey bees", num_results=4)
    assert len(rows) == 4 and all(row["link"] and row["engines"] for row in rows)
    assert rows[0]["snippet"] in wrapper.run("honey bees")
    assert len(await wrapper.aresults("honey bees", num_results=4)) == 4
    papers = wrapper.results("honey bees", num_results=4, engines=["arxiv"])
    assert {tuple(row["engines"]) for row in papers} == {("arxiv",)}


def test_an_outage_raises_instead_of_finding_nothing(url, stand_ins):
    for stand_in in stand_ins:
        stand_in.fault = "bad_key"
    with pytest.raises(ValueError, match="does not mean that nothing exists"):
        SearxSearchWrapper(searx_host=url, headers=SIGNED).run("honey bees")
