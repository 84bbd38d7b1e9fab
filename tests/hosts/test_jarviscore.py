import asyncio
import base64
import json
import sys

import pytest
from bs4 import BeautifulSoup
from jarviscore import execution
from jarviscore.config import settings
from jarviscore.core.egress import Egress
from jarviscore.kernel.defaults.coder import CoderSubAgent
from jarviscore.kernel.defaults.researcher import ResearcherSubAgent
from jarviscore.search.internet_search import SearchUnavailable
from jarviscore.testing import MockLLMClient

import fansearch
from fansearch.integrations.jarviscore import ExecutionSearch, InternetSearch, install

either = pytest.mark.parametrize("kind", [InternetSearch, fansearch.InternetSearch])


@pytest.fixture(autouse=True)
def uninstalled(monkeypatch, stand_ins):
    """Undoes `install()` after the test."""
    for name, module in list(sys.modules.items()):
        if name.startswith("jarviscore") and "InternetSearch" in dir(module):
            monkeypatch.setattr(module, "InternetSearch", module.InternetSearch)


def scripted(tool, **params):
    call = f"THOUGHT: look\nTOOL: {tool}\nPARAMS: {json.dumps(params)}"
    return MockLLMClient(responses=[{"content": call}, *[{"content": "DONE: enough"}] * 3])


def seen(model):
    """What the model was shown after its tool call."""
    return str(model.calls[1])


def research(search, tool, **params):
    model = scripted(tool, **params)
    agent = ResearcherSubAgent(agent_id="r", llm_client=model, internet_search=search)

    async def run():
        await agent.run("Find out.", max_turns=2)
        await agent.teardown()

    asyncio.run(run())
    return seen(model)


def test_the_manuals_researcher(example):
    model = scripted("search_internet", query="honey bees")
    example("One researcher", "jarviscore.md", model=model)
    assert "example.org/honey-bees-" in seen(model)


def test_install_reaches_the_kernels_researcher(example, stand_ins):
    model = scripted("search_internet", query="honey bees")
    kernel = example("Everywhere", "jarviscore.md", model=model)["kernel"]
    agent = kernel._create_subagent("researcher", "r")
    asyncio.run(agent.run("Find out.", max_turns=2))
    assert "example.org/honey-bees-" in seen(model)
    assert isinstance(execution.create_search_client(), ExecutionSearch)


@pytest.mark.parametrize(("asked", "rows"), [("5", 5), ("null", 10), (None, 10)])
def test_a_sloppy_count(asked, rows):
    assert len(asyncio.run(ExecutionSearch().search("honey bees", asked))) == rows


def test_installs_settings_win_over_the_researchers_defaults():
    install(research_pdf_timeout_seconds=7)
    agent = ResearcherSubAgent(agent_id="r", llm_client=MockLLMClient())
    assert agent.internet_search.client.settings.research_pdf_timeout_seconds == 7
    with pytest.raises(fansearch.SettingsError, match="no_such"):
        install(no_such=1)


@either
def test_search_with_preferred_domains(kind, stand_ins):
    stand_ins["serper"].rows = [{"title": "Honey bees at work", "url": "https://a.org/bees"}]
    domains = ["a.org", "b.org"]
    shown = research(kind(), "search_internet", query="honey bees", preferred_domains=domains)
    assert shown.index("https://a.org/bees") < shown.index("example.org/honey-bees-")


@either
def test_a_batch_asks_no_excluded_provider(kind, stand_ins):
    shown = research(kind(), "search_internet_batch", queries=["honey bees", "spring tides"])
    assert "example.org/honey-bees-" in shown
    assert "example.org/spring-tides-" in shown
    assert stand_ins["serper"].request_count == 2
    assert stand_ins["arxiv"].request_count == stand_ins["crossref"].request_count == 0


@either
def test_reading_a_page_and_a_pdf(kind, site, make_pdf):
    urls = [
        site.add("/page", "<title>Dance</title><p>Bees dance to give directions.</p>"),
        site.add("/a.pdf", make_pdf("Bees see polarised light."), "application/pdf"),
        site.add("/gone", status=404),
    ]
    shown = research(kind(), "read_web_content", urls=urls, auto_escalate=False)
    assert "Bees dance to give directions." in shown
    assert "Bees see polarised light." in shown
    assert "HTTP 404" in shown


@either
def test_an_outage_is_shown_as_one(kind, outage):
    shown = research(kind(), "search_internet", query="bees")
    assert "does not mean that nothing exists" in shown


def test_an_outage_raises_the_hosts_exception(outage):
    assert asyncio.run(InternetSearch().search("bees")) == []
    with pytest.raises(SearchUnavailable) as raised:
        asyncio.run(InternetSearch().search_answered("bees"))
    assert "bad_key" in raised.value.failures["serper"]


def test_rows_that_were_all_dropped_are_not_shown_as_no_results(stand_ins):
    search = InternetSearch(fansearch_providers="serper")
    stand_ins["serper"].rows = [{"title": "Bees", "url": "https://a.org/"}]
    assert "Dropped 1 row" in research(search, "search_internet", query="bees site:gov")
    stand_ins["serper"].fault = "empty"
    assert asyncio.run(search.search_answered("wasps")) == []


def test_dates_and_warnings_reach_the_model(stand_ins):
    stand_ins["serply"].fault = "bad_key"
    row = {"title": "Bees", "url": "https://a.org/", "snippet": "Hum.", "published": "2024-05-06"}
    stand_ins["serper"].rows = [row]
    search = InternetSearch(fansearch_providers="serper,serply")
    shown = research(search, "search_internet", query="bees")
    assert "[No answer from serply (error, bad_key).] [2024-05-06] Hum." in shown


@pytest.mark.parametrize(("allowlist", "asked"), [("", 0), ("arxiv", 1)])
def test_papers_are_sought_only_if_they_are_kept(stand_ins, monkeypatch, allowlist, asked):
    monkeypatch.setenv("RESEARCH_PROVIDER_ALLOWLIST", allowlist)
    research(InternetSearch(), "search_internet", query="bees")
    assert stand_ins["arxiv"].request_count == asked


def test_the_researcher_follows_links(site):
    site.add("/next", "<p>The queen lays the eggs.</p>")
    url = site.add("/", "<p>Bees live in colonies, as <a href='/next'>this page</a> tells.</p>")
    assert "The queen lays" in research(InternetSearch(), "read_web_content", urls=[url])


@pytest.mark.parametrize("kind", [InternetSearch, ExecutionSearch])
@pytest.mark.parametrize("by_setting", [False, True])
def test_pages_leave_through_the_egress_proxy(kind, by_setting, site, monkeypatch):
    site.add("http://pages.example.org/bees", "<p>Seen through the proxy.</p>")
    proxy = f"http://user-{{session}}:secret@{site.host}"
    monkeypatch.setattr(settings, "egress_proxy_url", proxy if by_setting else None)
    search = kind(egress=None if by_setting else Egress(proxy), egress_session="one")
    page = asyncio.run(search.extract_content("http://pages.example.org/bees"))
    assert page["content"] == "Seen through the proxy."
    login = base64.b64decode(site.requests[0].headers["proxy-authorization"].split()[1]).decode()
    assert login.split(":")[0] == Egress(proxy).playwright("one")["username"]


@pytest.mark.parametrize("url", ["http://[", "", "file:///notes.txt", None])
def test_a_bad_url_is_a_value(url, site):
    search = InternetSearch(egress=Egress(f"http://{site.host}"))
    page = asyncio.run(search.extract_content(url))
    assert (page["content"], page["error_type"]) == ("", "PROCESSING")
    assert not site.requests


def test_the_browsers_converters(make_pdf):
    assert "Bees hum." in InternetSearch._extract_pdf_text(make_pdf("Bees hum."))
    assert InternetSearch._extract_pdf_text(b"%PDF-1.4 broken") == ""
    soup = BeautifulSoup("<h2>Bienen</h2><p>Sie tanzen für Blüten.</p>", "html.parser")
    assert "Sie tanzen für Blüten." in InternetSearch._html_to_markdown(soup)


def test_search_and_extract_in_both_shapes():
    web = {"fansearch_providers": "serper"}
    one = asyncio.run(InternetSearch(**web).search_and_extract("bees", result_index=1))
    assert one["target_url"] == one["search_results"][1]["url"]
    assert one["extracted_content"]["main_content"]
    rows = asyncio.run(ExecutionSearch(**web).search_and_extract("bees", 2, 50))
    assert [len(row["content"]) for row in rows] == [50 + len("... [truncated]")] * 2


def coder_search():
    install(fansearch_providers="serper")
    client = execution.create_search_client()
    coder = CoderSubAgent(agent_id="c", llm_client=MockLLMClient(), search_client=client)
    return asyncio.run(coder._tool_quick_api_search("honey bees"))


def test_the_coder_searches_and_reads():
    result = coder_search()
    assert len(result["snippets"]) == 3
    assert "honey bees" in result["extracted_content"]["content"].lower()


def test_the_coder_sees_an_outage(outage):
    assert coder_search()["status"] == "error"
