"""The manual's literature review, through the library and through MCP."""

import mcp
import pytest
from pybtex.database import parse_string

from fansearch import InternetSearch
from fansearch.integrations.mcp import build_server
from fansearch.reading.fetching.target import Target
from tests.providers.test_papers import paper
from tests.reading.conftest import make_pdf  # noqa: F401
from tests.reading.test_papers import html, web  # noqa: F401

pytestmark = pytest.mark.anyio

FINDING = "Colonies lost a third of their foragers."
PREPRINT = "https://archive.test/trial.pdf"
SOURCE = paper("source", "Foraging in wild bees")
TRIAL = paper("trial", "Neonicotinoids & bee colonies: a 50% loss", references=[SOURCE["doi"]])
FRAUD = paper("fraud", "Bee colonies thrive on neonicotinoids", references=[TRIAL["doi"]])
LATER = paper("later", "A second field trial", references=[TRIAL["doi"]])


@pytest.fixture
async def client(stand_ins, web, make_pdf):  # noqa: F811
    """Only OpenAlex knows of the open preprint, and only Crossref of the retraction."""
    stand_ins["arxiv"].index = []
    stand_ins["crossref"].index = [FRAUD | {"retracted": True}, TRIAL, SOURCE]
    stand_ins["europepmc"].index = [FRAUD, TRIAL, SOURCE, LATER]
    stand_ins["openalex"].index = [FRAUD, TRIAL | {"pdf_url": PREPRINT, "version": "preprint"}]
    web.pages |= {TRIAL["url"]: html("An abstract."), PREPRINT: make_pdf(FINDING)}
    on = {"fansearch_providers": "arxiv,crossref,openalex,europepmc", "fansearch_pacing": False}
    async with InternetSearch(**stand_ins.settings | on) as search:
        yield search


def titles(rows):
    return [row["title"] for row in rows]


def exported(bibtex):
    entries = parse_string(bibtex, "bibtex").entries.values()
    return {entry.fields["doi"]: entry.fields.get("note") for entry in entries}


async def test_through_the_library(client):
    found = await client.search("bee colonies neonicotinoids", vertical="scholar")
    assert titles(found) == titles([TRIAL, SOURCE, FRAUD]) and found[-1]["retracted"]
    trial = found[0]["id"]
    assert titles(await client.search(f"references:{trial}")) == [SOURCE["title"]]
    assert titles(await client.search(f"cites:{trial} field")) == [LATER["title"]]

    text = await client.extract_content(TRIAL["doi"])
    assert FINDING in text["content"] and text["version"] == "preprint"
    check = await client.check_quote(trial, FINDING)
    assert (check["verdict"], check["version"]) == ("found", "preprint")

    notes = {TRIAL["doi"]: None, SOURCE["doi"]: None, FRAUD["doi"]: "Retracted"}
    assert exported(found.to_bibtex()) == notes


async def test_through_mcp(client):
    async with mcp.Client(build_server(client)) as host:

        async def call(tool, **arguments):
            reply = await host.call_tool(tool, arguments)
            assert not reply.is_error, reply.content[0].text
            return reply.content[0].text, reply.structured_content

        question = {"query": "bee colonies neonicotinoids", "vertical": "scholar"}
        text, data = await call("search", **question)
        trial = data["results"][0]["id"]
        assert "RETRACTED" in text.partition(FRAUD["title"])[2] and data["results"][-1]["retracted"]
        assert SOURCE["title"] in (await call("search", query=f"references:{trial}"))[0]
        assert LATER["title"] in (await call("search", query=f"cites:doi:{TRIAL['doi']}"))[0]

        text, _ = await call("read", url=f"doi:{TRIAL['doi']}")
        assert FINDING in text and PREPRINT in text and "preprint" in text
        text, data = await call("check_quote", url_or_id=trial, quote=FINDING)
        assert data["verdict"] == "found" and PREPRINT in text and "preprint" in text

        text, data = await call("search", **question, bibtex=True)
        assert data["bibtex"] in text and len(exported(data["bibtex"])) == 3
        text, data = await call("search", **question, bibtex=True, max_tokens=300)
        assert 0 < len(exported(data["bibtex"])) < 3 and "of 3 entries" in text


async def test_a_rows_standing_is_remembered_for_reading(client, stand_ins, web):  # noqa: F811
    fraud = (await client.search("bee colonies neonicotinoids"))[-1]
    web.pages[FRAUD["url"]] = html()
    for stand_in in stand_ins:
        stand_in.fault = "bad_key"
    assert (await client.extract_content(fraud["id"]))["retracted"] is True


async def test_research_names_the_copy_that_it_read(client):
    source = (await client.research("foragers", urls=[TRIAL["doi"]]))["sources"][0]
    assert (source["url"], source["version"]) == (PREPRINT, "preprint")


@pytest.mark.parametrize("query", [f"references:{TRIAL['doi']}", "doi:10.5555/2020.77"])
async def test_research_of_papers_that_are_only_named(client, stand_ins, web, query):  # noqa: F811
    numbered = paper("2020.77", "Foraging in wild bees")
    stand_ins["crossref"].index += [numbered]
    web.pages[SOURCE["url"]] = web.pages[numbered["url"]] = html("Wild bees fly far.")
    found = await client.research(query)
    assert found["matched"] and "Wild bees fly far." in found.to_markdown()
    assert "question" not in found.to_markdown()


def test_a_pubmed_record_is_looked_up_by_its_doi():
    row = {"url": "https://europepmc.org/article/MED/26017442", "doi": TRIAL["doi"]}
    assert str(Target.of_row(row).paper) == f"doi:{TRIAL['doi']}"


async def test_a_blocked_papers_snippet_is_marked_as_retracted(stand_ins, web):  # noqa: F811
    stand_ins["serper"].rows = [{key: FRAUD[key] for key in ("url", "title", "snippet")}]
    stand_ins["crossref"].index = [FRAUD | {"retracted": True}]
    web.pages[FRAUD["url"]] = 403
    on = {"fansearch_providers": "serper,crossref"}
    async with InternetSearch(**stand_ins.settings | on) as search:
        found = await search.research("bee colonies", providers="serper")
    [source] = found["sources"]
    assert (source["read"], source.get("retracted")) == (False, True)
    assert "RETRACTED" in found.to_markdown()


async def test_a_paper_that_the_question_names_is_never_left_out(stand_ins, web):  # noqa: F811
    blog = {"url": "https://blog.test/a", "title": "Winter honey stores", "snippet": "Honey."}
    stand_ins["serper"].rows, stand_ins["crossref"].index = [blog], [SOURCE]
    web.pages |= {blog["url"]: html("Winter honey stores ran low."), SOURCE["url"]: html()}
    on = {"fansearch_providers": "serper,crossref", "fansearch_pacing": False}
    async with InternetSearch(**stand_ins.settings | on) as search:
        found = await search.research(f"{SOURCE['doi']} winter honey stores")
    assert {it["url"] for it in found["sources"] if it["passages"]} == {blog["url"], SOURCE["url"]}
