"""From an identifier or a paper's row to its open text, on a network that opens no socket."""

import asyncio
from functools import partial

import httpx
import pytest

from fansearch import InternetSearch
from fansearch.query.identifiers import Identifier
from fansearch.reading import reader as reader_module
from fansearch.testing.messages import Reply
from fansearch.tools import Toolbox

pytestmark = pytest.mark.anyio

DOI = "10.1234/bees.5"
LINK, PAGE = f"https://doi.org/{DOI}", "https://press.test/bees"
PRESS_PDF, ARXIV_PDF = "https://press.test/bees.pdf", "https://arxiv.org/pdf/2201.00022"
RETRACTION = {"updated-by": [{"type": "retraction", "DOI": "10.1234/notice"}]}


class Web:
    """Serves `pages`: a body, a status, or a URL to redirect to."""

    def __init__(self):
        self.pages, self.asked = {LINK: PAGE}, []

    async def resolve(self, host):
        return ["10.0.0.5" if host == "inside.test" else "93.184.216.34"]

    def answer(self, request):
        url = f"https://{request.headers['host']}{request.url.raw_path.decode()}"
        self.asked.append(url)
        page = self.pages.get(url, 404)
        if isinstance(page, int):
            return httpx.Response(page)
        if isinstance(page, str):
            return httpx.Response(302, headers={"location": page})
        return httpx.Response(200, stream=httpx.ByteStream(page))


def html(text="Bees dance, in brief.", **meta):
    tags = "".join(f'<meta name="citation_{key}" content="{it}">' for key, it in meta.items())
    return f"<!doctype html><title>Bees</title>{tags}<article><p>{text}</p></article>".encode()


@pytest.fixture
def web(monkeypatch):
    web = Web()
    fakes = {"resolver": web.resolve, "transports": lambda **_: httpx.MockTransport(web.answer)}
    monkeypatch.setattr(reader_module, "Reader", partial(reader_module.Reader, **fakes))
    web.pages[PAGE] = html()
    return web


@pytest.fixture
def crossref(stand_ins):
    def holds(*dois, **fields):
        works = [
            {"DOI": doi, "type": "journal-article", "title": [f"Bees {doi}"], **fields}
            for doi in dois or [DOI]
        ]
        stand_ins["crossref"].script(*[Reply.json({"message": {"items": works}})] * 9)

    return holds


@pytest.fixture
async def search(stand_ins, web):
    on = {"fansearch_providers": "serper,crossref", "fansearch_pacing": False}
    async with InternetSearch(**stand_ins.settings | on) as search:
        yield search


def link(url, version="vor"):
    return {
        "URL": url,
        "content-type": "application/pdf",
        "content-version": version,
        "intended-application": "text-mining",
    }


@pytest.mark.parametrize("written", [DOI, f" DOI: {DOI.upper()}\r\n", f'"doi:{DOI}"', LINK])
async def test_a_doi_gives_the_pdf_that_crossref_links(search, web, crossref, make_pdf, written):
    crossref(link=[link(PRESS_PDF)])
    web.pages[PRESS_PDF] = make_pdf("The full text")
    page = await search.extract_content(written)
    assert (page["url"], page["version"]) == (PRESS_PDF, "published")
    assert "The full text" in page["content"]
    assert (await search.check_quote(page["id"], "the full text"))["verdict"] == "found"
    assert web.asked.count(PRESS_PDF) == 1


@pytest.mark.parametrize("written", ["2201.00022v2", "arXiv:2201.00022v2", "[ARXIV: 2201.00022v2]"])
async def test_an_arxiv_id_gives_its_pdf_and_names_the_version(search, web, make_pdf, written):
    web.pages[ARXIV_PDF + "v2"] = make_pdf("The draft")
    for reply in await search.extract_content(written), await search.check_quote(written, "draft"):
        assert (reply["url"], reply["version"]) == (ARXIV_PDF + "v2", "preprint")
        assert "preprint (arXiv, v2)" in reply["note"]
    assert web.asked == [ARXIV_PDF + "v2"]


async def test_a_pubmed_page_leads_to_the_doi_and_its_text(search, web, crossref, make_pdf):
    crossref(**RETRACTION)
    web.pages["https://pubmed.ncbi.nlm.nih.gov/26017442/"] = html(doi=DOI)
    web.pages |= {PAGE: html(pdf_url=PRESS_PDF), PRESS_PDF: make_pdf("The full text")}
    page = await search.extract_content("PMID: 26017442")
    assert (page["url"], page["retracted"]) == (PRESS_PDF, True)
    assert (await search.extract_content("26017442"))["error_type"] == "unknown_source"


@pytest.mark.parametrize("written", ["doi:bees", "10.1038", "10.1038/", "arXiv:12", "PMID:abc"])
async def test_a_malformed_identifier_is_named(search, web, written):
    failure = await search.extract_content(written)
    assert f"{written!r} is a malformed identifier" in failure["error"]
    assert not web.asked


async def test_a_pages_pdf_link_is_followed_only_for_a_paper(search, web, crossref, make_pdf):
    crossref()
    web.pages |= {PAGE: html(pdf_url=PRESS_PDF), PRESS_PDF: make_pdf("The full text")}
    plain = await search.extract_content(PAGE)
    assert (plain["url"], "note" in plain, web.asked) == (PAGE, False, [PAGE])
    paper = await search.extract_content(DOI)
    assert (paper["url"], "note" in paper) == (PRESS_PDF, False)


async def test_a_paywall_gives_way_to_the_preprint(search, web, crossref, make_pdf):
    preprint = {"has-preprint": [{"id-type": "doi", "id": "10.48550/arXiv.2201.00022"}]}
    crossref(link=[link(PRESS_PDF)], relation=preprint)
    web.pages |= {PRESS_PDF: html("Buy this paper"), ARXIV_PDF: make_pdf("The draft")}
    check = await search.check_quote(DOI, "the draft")
    assert (check["verdict"], check["url"], check["version"]) == ("found", ARXIV_PDF, "preprint")
    assert web.asked.count(PRESS_PDF) == 1
    web.pages[PRESS_PDF] = make_pdf("The full text")
    assert (await search.extract_content(DOI))["url"] == ARXIV_PDF  # where its offsets hold
    assert (await search.extract_content(DOI, fresh=True))["url"] == PRESS_PDF


async def test_every_hop_passes_the_guard(search, web, crossref):
    crossref(link=[link("https://inside.test/a.pdf"), link(PRESS_PDF)])
    web.pages[PRESS_PDF] = "https://inside.test/b.pdf"
    web.pages[PAGE] = html(pdf_url="https://inside.test/c.pdf")
    page = await search.extract_content(DOI)
    assert "only the abstract" in page["note"] and "private_address" in page["note"]
    assert not any("inside" in url for url in web.asked)


async def test_only_an_abstract_is_said_to_be_one(search, web, crossref):
    crossref(abstract="Bees dance, says the index.")
    assert "only the abstract" in (await search.extract_content(DOI))["note"]
    assert (await search.check_quote(DOI, "in the methods"))["verdict"] == "unreachable"

    web.pages[PAGE] = 403
    page = await search.extract_content(DOI, fresh=True)
    assert (page["content"], page["read"]) == ("Bees dance, says the index.", False)
    assert page["note"].startswith("Only the abstract") and "blocked" in page["note"]

    web.pages[PAGE] = html("</p><p>".join(f"Trial {n}. " + "Bees dance. " * 40 for n in range(30)))
    assert "note" not in await search.extract_content(DOI, fresh=True)


async def test_a_retraction_shows_wherever_the_paper_is_read(search, web, crossref):
    crossref(**RETRACTION)
    named = await search.research("bees dance", urls=[DOI])
    searched = await search.research(DOI, providers="crossref")
    check = await search.check_quote(DOI, "bees dance")
    for reply in await search.extract_content(DOI), check, *named["sources"], *searched["sources"]:
        assert reply["retracted"] and "RETRACTED" in reply["note"]
    assert "RETRACTED" in named.to_markdown() and "RETRACTED" in searched.to_markdown()
    calls = {"read": {"url": DOI}, "check_quote": {"url_or_id": DOI, "quote": "bees dance"}}
    for name, arguments in calls.items():
        assert "RETRACTED" in (await Toolbox(search).call(name, arguments)).text
    web.pages[PAGE] = 403
    assert "RETRACTED" in (await search.extract_content(DOI, fresh=True))["error"]


async def test_an_outage_of_the_indexes_is_told_and_stops_no_read(search, stand_ins):
    stand_ins["crossref"].fault = "garbage"
    page = await search.extract_content(DOI)
    assert (page["url"], "No paper index answered" in page["note"]) == (PAGE, True)


async def test_dois_read_together_are_looked_up_together(search, web, crossref, stand_ins):
    dois = [f"10.1234/bees.{number}" for number in range(8)]
    crossref(*dois[1:], **RETRACTION)
    web.pages |= {f"https://doi.org/{doi}": PAGE for doi in dois}
    pages = await search.extract_many(dois)
    assert ["retracted" in page for page in pages] == [False] + [True] * 7
    assert stand_ins["crossref"].request_count == 1


async def test_a_slow_index_leaves_time_for_the_page(search, stand_ins):
    stand_ins["crossref"].fault = "hang"
    await search.extract_content(PAGE)
    async with asyncio.timeout(3):
        assert (await search.extract_content(DOI, deadline=0.5))["url"] == PAGE


async def test_research_follows_a_rows_page_without_waiting_for_an_index(
    search, web, stand_ins, make_pdf
):
    stand_ins["serper"].rows = [{"url": LINK, "title": "Bees dance", "snippet": "Bees dance."}]
    stand_ins["crossref"].fault = "hang"
    web.pages |= {PAGE: html(pdf_url=PRESS_PDF), PRESS_PDF: make_pdf("Bees dance in full")}
    (source,) = (await search.research("bees dance", providers="serper"))["sources"]
    assert ("in full" in source["passages"][0], "note" in source) == (True, False)


@pytest.mark.parametrize(
    "doi", ["10.1002/(sici)1096-8644(199601)99:1<67::aid-ajpa4>3.0.co;2-#", "10.1234/cites:a"]
)
async def test_an_odd_doi_is_read_and_looked_up_as_it_is(search, web, crossref, doi):
    crossref(doi, **RETRACTION)
    web.pages[Identifier("doi", doi).url] = PAGE
    page = await search.extract_content(doi)
    assert (page["url"], page["retracted"]) == (PAGE, True)
