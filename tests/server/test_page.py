"""The page in headless Chromium, against `fansearch serve --demo`."""

import json
import shutil

import httpx
import pytest

from tests.server.running import SIGNED, TOKEN, Command

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect


@pytest.fixture(scope="module")
def demo(needs, tmp_path_factory):
    chromium = needs(shutil.which("chromium") or shutil.which("google-chrome"), "Chromium")
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    folder = tmp_path_factory.mktemp("demo")
    # The token holds in a demo. Provider settings do not, however wrong they are.
    (folder / ".env").write_text(f"FANSEARCH_API_TOKEN={TOKEN}\nFANSEARCH_WEIGHTS=heavy\n")
    wrong = {"SERPER_API_URL": "ftp://127.0.0.1", "FANSEARCH_PROVIDERS": "gogle"}
    with (
        Command(folder, "--demo", env=wrong) as it,
        playwright.sync_playwright() as driver,
        driver.chromium.launch(executable_path=chromium, args=[only_loopback]) as browser,
    ):
        expect.set_options(timeout=20_000)
        yield it.url, browser
        it.process.kill()  # other tests wait for the drain


@pytest.fixture
def page(demo):
    url, browser = demo
    with browser.new_context(base_url=url) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert errors == []


def sign_in(page, path="/"):
    page.goto(path)
    expect(page.get_by_label("needs its token")).to_be_focused()
    page.keyboard.insert_text(f" {TOKEN} ")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Query")).to_be_focused()


def test_searching_filtering_and_an_outage(page, demo):
    rows, asked = page.locator("#rows > li"), []
    page.on("request", lambda request: asked.append(request.url))
    sign_in(page)
    expect(page.locator("#demo-note")).to_be_visible()
    page.keyboard.insert_text("sort a list")
    page.keyboard.press("Enter")
    expect(page.locator("#summary")).to_contain_text("10 rows")
    expect(rows.first.get_by_role("link")).to_contain_text("sort")
    rows.first.locator("summary").press("Enter")
    expect(rows.first.get_by_role("rowheader", name="overlap")).to_be_visible()
    expect(page.frame_locator("iframe").locator("body")).to_contain_text("sort a list")
    rows.first.get_by_role("button", name="Read").press("Enter")
    expect(page.locator("#reader pre")).to_contain_text("# ")
    expect(page.locator("#reader-title")).to_have_text(rows.first.locator("h3").inner_text())
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Filters").press("Enter")
    page.get_by_label("Rows").first.fill("3")
    page.get_by_role("checkbox", name="serper").uncheck()
    expect(page.locator("#summary")).to_contain_text("3 rows")
    expect(page.locator("[data-provider=serper]")).to_contain_text("excluded")
    expect(page.locator("#rows")).not_to_contain_text("serper")

    page.get_by_role("button", name="Break all").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("This is an outage")
    expect(page.locator("[data-provider=serply]")).to_contain_text("HTTP 502")
    expect(rows).to_have_count(0)
    page.get_by_role("button", name="Mend all").press("Enter")
    expect(rows).to_have_count(3)

    page.get_by_label("Query").fill("site:example.org")
    for box in page.locator("#asked input").all():
        box.evaluate("it => { it.checked = it.value === 'wikipedia' }")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("No provider is left to ask")
    expect(page.get_by_role("alert")).not_to_contain_text("outage")
    page.go_back()
    expect(rows).to_have_count(3)

    page.set_viewport_size({"width": 320, "height": 640})
    rows.first.locator("summary").press("Enter")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.get_by_label("After").fill("soon")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("after: 'soon' is not a date")
    assert all(url.startswith(demo[0]) and "sort" not in url for url in asked)


def test_markup_stays_text_and_a_link_to_the_page_spends_nothing(page, demo):
    """The library lets no such row through, so the reply is tampered with on its way."""
    asked = {"query": "sort a list", "explain": True, "mode": "thorough", "max_results": 1}
    reply = httpx.post(f"{demo[0]}/v1/search", json=asked, headers=SIGNED, timeout=30).json()
    markup, script = "<img src=x onerror='top.ran = 1'><b>bold</b>", "javascript:top.ran = 1"
    reply["results"][0] |= dict.fromkeys(("title", "snippet", "venue"), markup)
    reply["results"][0] |= {"url": script, "pdf_url": f" {script}"}
    reply["providers"]["serper"]["detail"] = markup
    suggestions = f"<style>b {{ color: red }}</style>{markup}<a href='{script}'>more</a>"
    reply["answer"] = {"text": markup, "search_suggestions": suggestions}
    bodies = [json.dumps(reply | {"done": done, "notice": markup}) + "\n" for done in (False, True)]
    page.route("**/v1/search/stream", lambda route: route.fulfill(body=bodies.pop()))

    sign_in(page, "/#query=from+a+stranger&vertical=news")
    expect(page.get_by_label("Query")).to_have_value("from a stranger")
    expect(page.get_by_label("News")).to_be_checked()
    expect(page.locator("#found")).to_be_hidden()
    page.keyboard.press("Enter")
    for place in ("#rows h3", ".snippet", ".facts", "#timeline", "#answer p", "#notice"):
        expect(page.locator(place)).to_contain_text(markup)
    expect(page.locator("main").locator("a, img")).to_have_count(0)
    frame = page.frame_locator("iframe")
    expect(frame.locator("b")).to_have_css("color", "rgb(255, 0, 0)")
    expect(frame.locator("a")).to_have_count(0)
    assert page.evaluate("window.ran") is None

    page.keyboard.press("Enter")  # and this reply lacks its last line
    expect(page.get_by_role("alert")).to_contain_text("ended before the search did")
