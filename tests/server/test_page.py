"""The page in headless Chromium, against the demo."""

import json
import re
import shutil
from urllib.parse import urlencode

import httpx
import pytest

from fansearch import InternetSearch, Settings
from fansearch.server.app import create_app
from fansearch.server.demo import Demo
from fansearch.server.metrics import Metrics
from fansearch.testing import StandIns
from tests.server.running import SIGNED, TOKEN, in_thread

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

PHONE = {"width": 320, "height": 640}


@pytest.fixture(scope="module")
def server():
    """The demo without its delays, and with a token."""
    with StandIns(0, demo=True, readable=True) as stand_ins:
        own = {"fansearch_api_token": TOKEN, "fansearch_pacing": False}
        demo = Demo(Settings.only(**stand_ins.settings, **own), stand_ins)
        app = create_app(InternetSearch(demo.settings), "127.0.0.1", Metrics(), demo)
        with in_thread(app) as url:
            yield url


@pytest.fixture(scope="module")
def context(needs, server):
    chromium = needs(shutil.which("chromium") or shutil.which("google-chrome"), "Chromium")
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    clipboard = ["clipboard-read", "clipboard-write"]
    with (
        playwright.sync_playwright() as driver,
        driver.chromium.launch(executable_path=chromium, args=[only_loopback]) as browser,
    ):
        expect.set_options(timeout=20_000)
        yield browser.new_context(base_url=server, permissions=clipboard, reduced_motion="reduce")


@pytest.fixture
def stranger(context, server):
    """A new tab, which has no token. No query may be in a URL that it asks for."""
    with context.new_page() as page:
        errors, asked = [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: asked.append(request.url))
        yield page
    assert errors == []
    assert all(url.startswith(server) and "sort" not in url for url in asked)


@pytest.fixture
def page(stranger):
    stranger.add_init_script(f"sessionStorage.token = '{TOKEN}'")
    return stranger


@pytest.fixture
def faults(server):
    def set_faults(**wanted):
        httpx.put(f"{server}/demo/faults", json=wanted, headers=SIGNED).raise_for_status()

    yield set_faults
    set_faults()


def visit(page, query="sort a list", **fields):
    page.goto(f"/#{urlencode({'query': query, **fields})}")
    expect(page.get_by_label("Query")).to_have_value(query)


def search(page, *query, **fields):
    visit(page, *query, **fields)
    page.get_by_label("Query").press("Enter")
    expect(page.locator("#found")).to_have_attribute("aria-busy", "false")


def row(page, title):
    return page.locator(".cards > li").filter(has=page.get_by_role("heading", name=title))


def read(page, title):
    row(page, title).get_by_role("button", name="Read").press("Enter")


def test_signing_in_and_searching_by_keyboard(stranger):
    page = stranger
    page.goto("/")
    for token in ("ключ", f"{TOKEN}é"):
        expect(page.get_by_label("needs its token")).to_be_focused()
        page.keyboard.insert_text(token)
        page.keyboard.press("Enter")
        expect(page.locator("#sign-in-note")).to_have_text("That token was refused.")
    page.keyboard.insert_text(f" {TOKEN}\u200b ")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Query")).to_be_focused()
    expect(page.locator("#demo-note")).to_be_visible()

    page.keyboard.insert_text("sort a list")
    page.keyboard.press("Enter")
    expect(page.locator("#summary")).to_contain_text("10 rows")
    first = page.locator("#rows > li").first
    expect(first.get_by_role("link")).to_contain_text("sort")
    first.locator("summary").press("Enter")
    expect(first.get_by_role("rowheader", name="overlap")).to_be_visible()
    expect(page.frame_locator("iframe").locator("body")).to_contain_text("sort a list")
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_domains_and_dates_narrow_the_rows_and_back_undoes_it(page):
    rows = page.locator("#rows > li")
    search(page, include_domains="docs.python.org")
    expect(rows).to_have_count(10)
    page.locator("#toggle-filters").press("Enter")
    page.get_by_label("After").fill("2020")
    page.keyboard.press("Enter")
    expect(page.locator("#summary")).to_contain_text("5 rows")
    expect(rows.locator(".flag")).to_have_text(["undated"] * 5)
    page.go_back()
    expect(rows).to_have_count(10)
    page.get_by_label("Only these domains").clear()
    page.get_by_label("Never these domains").fill("docs.python.org")
    page.keyboard.press("Enter")
    expect(page.locator("#summary")).to_have_text(re.compile("^0 rows"))
    expect(page.locator("#examples")).to_be_visible()


def test_papers_and_news_show_their_facts(page):
    page.set_viewport_size(PHONE)
    search(page, vertical="scholar")
    paper = row(page, "Sample paper: sorted")
    facts = [re.compile(r"^\d{4}"), "Sample Research Group", "Journal of Samples"]
    expect(paper.locator(".facts > *")).to_have_text([*facts, re.compile("citations$"), "PDF"])
    page.get_by_label("BibTeX").check()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    expect(page.locator("#bibtex")).to_contain_text("Journal of Samples")
    page.get_by_label("News").check()
    expect(page.get_by_label("BibTeX")).to_be_hidden()
    news = row(page, "Sample news: sorted").locator(".facts > *")
    expect(news).to_have_text([re.compile(r"^\d{4}-\d\d-\d\d$"), "Sample News"])


def test_a_dated_page_a_retracted_paper_a_pdf_and_a_blocked_page(page):
    search(page, "honey bees", mode="thorough")
    expect(row(page, "winter").locator(".facts")).to_have_text(re.compile(r"^\d{4}-\d\d-\d\d$"))
    expect(page.locator("#rows .flag.bad")).to_have_text("retracted")
    expect(row(page, "Can honey bees read?").locator(".flag")).to_have_text("retracted")
    expect(page.locator("#notice")).to_be_hidden()
    read(page, "(PDF)")
    expect(page.locator("#reader-about")).to_contain_text("PDF")
    expect(page.locator("#reader pre")).to_contain_text("[Page 3]")
    page.keyboard.press("Escape")
    page.wait_for_function("() => !history.state.reading")
    expect(row(page, "(PDF)").get_by_role("button", name="Read")).to_be_focused()
    read(page, "blocked")
    expect(page.locator("#reader-status")).to_contain_text("The site refused access")


def test_research_shows_each_sources_passages(page):
    search(page, "honey bees", task="research", mode="thorough")
    expect(page.locator("#summary")).to_contain_text("sources")
    expect(row(page, "winter").locator("blockquote").first).to_contain_text("do not hibernate")
    expect(row(page, "blocked").locator(".flag")).to_have_text(
        "not read: this is a provider's text"
    )
    expect(row(page, "blocked").locator("blockquote")).to_contain_text("Varroa mites")
    expect(page.locator("#sources > li", has_text="refused access")).to_have_count(1)
    page.get_by_label("For the model").check()
    expect(page.locator("#markdown")).to_contain_text("do not hibernate")


def test_research_says_where_no_passage_matches(page, faults):
    faults(serper="off_topic")
    search(page, "zebra", task="research", mode="thorough")
    expect(page.get_by_role("alert")).to_contain_text("No passage shares the question's words")


def test_a_row_opens_at_its_entry_and_back_closes_only_the_reader(page):
    page.set_viewport_size(PHONE)
    search(page)
    read(page, re.compile("^sorted"))
    expect(page.locator("#reader pre")).to_have_text(re.compile(r"^#+ sorted"))
    page.get_by_role("button", name="Whole page").click()
    expect(page.locator("#reader pre")).to_contain_text("## abs")
    page.locator("#reader pre").evaluate("it => it.scrollIntoView(false)")
    expect(page.locator("#reader-about")).not_to_be_in_viewport()
    expect(page.get_by_role("button", name="Close")).to_be_in_viewport(ratio=1)
    page.route("**/v1/search/stream", lambda route: route.abort())
    page.go_back()
    expect(page.locator("#reader")).to_be_hidden()
    expect(page.locator("#rows > li")).to_have_count(10)


def test_reading_on_moves_the_focus_and_can_be_tried_again(page):
    search(page)
    read(page, "Sequence Types")
    page.get_by_role("button", name="Whole page").click()
    expect(page.get_by_role("button", name="Read on")).to_be_visible()
    page.route("**/v1/read", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Read on").press("Enter")
    expect(page.locator("#reader-status")).to_contain_text("could not be reached")
    expect(page.get_by_role("button", name="Try again")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#reader pre").nth(1)).to_be_focused()
    expect(page.locator("#reader pre").nth(1)).to_be_in_viewport()
    expect(page.locator("#reader-status")).to_be_empty()
    page.get_by_text("Contents", exact=True).click()
    page.get_by_role("button", name="Mutable Sequence Types").last.press("Enter")
    expect(page.locator("#reader pre")).to_have_text(re.compile("^#+ Mutable Sequence Types"))


def test_the_text_views_can_be_copied_and_outlast_a_reload(page):
    search(page)
    for view, text in ("For the model", "#markdown"), ("JSON", "#json"):
        page.get_by_label(view).check()
        page.get_by_role("button", name="Copy").click()
        expect(page.locator("#copy")).to_have_text("Copied")
        copied = page.evaluate("navigator.clipboard.readText()")
        assert "functions.html#sorted" in copied
        assert copied == page.locator(text).text_content()
    page.reload()
    expect(page.locator("#json")).to_contain_text("sorted")
    expect(page.locator("#json")).to_be_visible()


def test_a_shared_link_asks_before_it_spends(page):
    searches = []
    page.on("request", lambda it: it.method == "POST" and searches.append(it))
    visit(page, vertical="news")
    expect(page.get_by_label("News")).to_be_checked()
    expect(page.locator("#welcome")).to_be_hidden()
    assert searches == []
    page.get_by_role("button", name="Run it").click()
    expect(row(page, "Sample news: sorted")).to_be_visible()


def test_a_bad_value_is_marked_at_its_field(page):
    page.set_viewport_size(PHONE)
    visit(page)
    page.locator("#toggle-filters").press("Enter")
    for name, value, message in [
        ("max_results", "abc", "Give a whole number of rows, from 1 to 100."),
        ("deadline", "0", "Give a number of seconds above 0."),
        ("after", "soon", "'soon' is not a date"),
        ("exclude_domains", "a:b:c", "'a:b:c' is not a domain"),
    ]:
        field = page.locator(f"[name={name}]")
        field.fill(value)
        page.locator("#toggle-filters").press("Enter")
        page.locator("#submit").press("Enter")
        expect(page.get_by_role("alert")).to_have_text(re.compile(f"^{message}"))
        expect(page.get_by_role("alert")).to_be_in_viewport()
        expect(page.locator("[aria-invalid]")).to_have_attribute("name", name)
        expect(field).to_be_focused()
        expect(field).to_be_in_viewport()
        field.clear()


def test_unticking_every_provider_is_no_outage(page):
    visit(page)
    page.locator("#toggle-filters").press("Enter")
    for box in page.locator("#asked input").all():
        box.press("Space")
    expect(page.get_by_role("alert")).to_contain_text("No chosen provider can serve this")
    expect(page.get_by_role("alert")).not_to_contain_text("outage")
    expect(page.locator("[data-provider=serper]")).to_contain_text("excluded")


def test_an_outage_comes_into_view_and_says_each_thing_once(page, faults):
    page.set_viewport_size(PHONE)
    visit(page)
    page.get_by_role("button", name="Break all").click()
    expect(page.get_by_role("alert")).to_contain_text("This is an outage")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=0.9)
    expect(page.locator("[data-provider=google_grounded] small")).to_have_text(
        "HTTP 503: The model is overloaded. Please try again later."
    )
    page.get_by_role("button", name="Mend all").click()
    expect(page.locator("#rows > li")).to_have_count(10)


def test_one_failure_is_named_without_its_code(page, faults):
    faults(serper="bad_key", serply="quota")
    search(page, mode="thorough")
    expect(page.get_by_role("alert")).to_have_text("No answer from serply, serper.")
    expect(page.locator("[data-provider=serper] .status")).to_have_text("bad key")


def test_an_index_that_was_not_waited_for_is_no_failure(page, faults):
    faults(arxiv="hang")
    search(page)
    arxiv = page.locator("[data-provider=arxiv]")
    expect(arxiv.locator(".status")).to_have_text("not waited for")
    expect(arxiv).to_have_class("idle")
    expect(page.locator("#notice")).not_to_contain_text("arxiv")


def test_markup_stays_text(page, server):
    """The library lets no such row through, so the reply is tampered with on its way."""
    asked = {"query": "sort a list", "explain": True, "mode": "thorough", "max_results": 1}
    reply = httpx.post(f"{server}/v1/search", json=asked, headers=SIGNED, timeout=30).json()
    markup, script = "<img src=x onerror='top.ran = 1'><b>bold</b>", "javascript:top.ran = 1"
    reply["results"][0] |= dict.fromkeys(("title", "snippet", "venue"), markup)
    reply["results"][0] |= {"url": script, "pdf_url": f" {script}"}
    reply["providers"]["serper"]["detail"] = markup
    suggestions = f"<style>b {{ color: red }}</style>{markup}<a href='{script}'>more</a>"
    reply["answer"] = {"text": markup, "search_suggestions": suggestions}
    bodies = [json.dumps(reply | {"done": done, "notice": markup}) + "\n" for done in (False, True)]
    page.route("**/v1/search/stream", lambda route: route.fulfill(body=bodies.pop()))

    search(page)
    for place in ("#rows h3", ".snippet", ".facts", "#timeline", "#answer p", "#notice"):
        expect(page.locator(place)).to_contain_text(markup)
    expect(page.locator("main").locator("a, img")).to_have_count(0)
    frame = page.frame_locator("iframe")
    expect(frame.locator("b")).to_have_css("color", "rgb(255, 0, 0)")
    expect(frame.locator("a")).to_have_count(0)
    assert page.evaluate("window.ran") is None

    page.keyboard.press("Enter")  # and this reply lacks its last line
    expect(page.get_by_role("alert")).to_contain_text("ended before the search did")

    source = {"url": script, "title": markup, "note": markup, "passages": [markup]}
    found = reply | {"sources": [source], "failed": [{"url": "b", "error": markup}]}
    page.route("**/page/research", lambda route: route.fulfill(json=found | {"results": []}))
    page.route("**/v1/read", lambda route: route.fulfill(json=read))
    read = {"success": True, "content": markup, "note": markup, "next_offset": 9}
    read["outline"] = [{"heading": markup, "level": 1, "offset": 9}]
    page.get_by_role("radio", name="Research").check()
    page.get_by_role("button", name="Read", exact=True).click()
    for place in ("#sources h3 >> nth=0", "blockquote", ".unread", "#reader-about", "#reader pre"):
        expect(page.locator(place)).to_contain_text(markup)
    expect(page.locator("main, dialog").locator("a, img")).to_have_count(0)
