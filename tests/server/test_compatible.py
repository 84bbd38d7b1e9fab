"""The shapes that other services' clients expect. tests/clients runs two of those clients."""

import pytest
from starlette.testclient import TestClient

from fansearch import InternetSearch
from fansearch.providers.searxng import Searxng
from fansearch.server.app import create_app
from fansearch.server.metrics import Metrics

ROWS = [
    {"title": f"Bees {n}", "url": f"https://{host}/bees/{n}", "snippet": "On bees."}
    for n, host in enumerate(["example.com", "example.net", "example.org"])
]


def urls(reply):
    assert reply.status_code == 200, reply.text
    return [row["url"] for row in reply.json()["results"]]


def test_searxng_as_open_webui_asks_it_and_at_each_address(api, stand_ins):
    stand_ins["searxng"].fault = "bad_key"
    asked = {"q": "bees", "format": "json", "pageno": 1, "safesearch": 1, "language": "all"}
    asked |= {"theme": "simple", "image_proxy": 0, "time_range": "", "categories": ""}
    reply = api.get("/search", params=asked, headers={"Accept": "text/html"})
    found = reply.json()
    assert reply.headers["content-type"] == "application/json"
    assert (found["answers"], found["unresponsive_engines"][0][0]) == ([], "searxng")
    scores = [row["score"] for row in found["results"]]
    assert len(scores) == 10 and scores == sorted(scores, reverse=True)
    assert {(row["engine"], row["category"]) for row in found["results"]} == {("serper", "general")}
    assert urls(api.get("/", params=asked)) == urls(reply)
    for path in ("/", "/search"):
        assert urls(api.post(path, data=asked)) == urls(reply)
    assert api.get("/", params={"q": "bees"}).headers["content-type"].startswith("text/html")


def test_a_models_summary_is_not_passed_off_as_the_pages_words(connect):
    api, asked = connect(fansearch_providers="google_grounded"), {"query": "bees"}
    for text in (
        api.get("/search?q=bees").json()["results"][0]["content"],
        api.post("/search", json=asked).json()["results"][0]["content"],
        api.post("/open-webui/search", json=asked).json()[0]["snippet"],
    ):
        assert text.startswith("(written by a model")


def test_searxng_pages_categories_and_engines(connect):
    api = connect(fansearch_providers="serper,searxng,arxiv,wikipedia")

    def found(key, **asked):
        rows = api.get("/search", params={"q": "bees"} | asked).json()["results"]
        return {row[key] for row in rows}

    first, second = found("url", engines="serper"), found("url", engines="serper", pageno=2)
    assert (len(first), len(second) >= 10, first & second) == (10, True, set())
    assert found("url", pageno=11) == set()
    assert found("engine", engines="wiki") == {"wikipedia"}
    assert found("engine", engines="Google, bing") <= {"serper", "searxng"}
    assert found("category", categories="Science") == {"science"}
    assert found("category", engines="bing news") == {"news"}


def test_tavilys_filters_scores_answer_and_raw_content(connect, stand_ins):
    api = connect(fansearch_providers="serper,google_grounded")
    asked = {"query": "bees", "search_depth": "advanced", "include_images": True, "days": None}
    found = api.post("/search", json=asked | {"include_answer": True, "include_raw_content": True})
    rows = found.json()["results"]
    assert len(rows) == 5 and found.json()["answer"]
    assert 1 == rows[0]["score"] >= rows[-1]["score"] > 0
    assert all("bees" in row["raw_content"].lower() for row in rows)

    stand_ins["serper"].rows, stand_ins["google_grounded"].fault = ROWS, "bad_key"
    asked = {"query": "honey bees", "include_domains": ["example.org"]}
    assert urls(api.post("/search", json=asked)) == [ROWS[2]["url"]]
    preferring = api.post("/search", json=asked | {"include_domains_mode": "prefer"})
    assert urls(preferring) == [ROWS[n]["url"] for n in (2, 0, 1)]
    assert "google_grounded" in preferring.json()["warning"]

    api.post("/search", json={"query": "wasps", "topic": "news", "time_range": "w"})
    sent = stand_ins["serper"].requests[-1]
    assert (sent.path, "qdr:w" in sent.json["tbs"]) == ("/news", True)
    stand_ins["serper"].rows = [ROWS[0] | {"published": "2001-01-01"}]
    assert urls(api.post("/search", json={"query": "old bees", "days": 3})) == []


def test_one_bad_page_does_not_lose_a_batch(api):
    rows = api.post("/open-webui/search", json={"query": "bees", "count": 2}).json()
    assert [sorted(row) for row in rows] == [["link", "snippet", "title"]] * 2
    good, bad = rows[0]["link"] + "#as-asked", rows[1]["link"] + "-missing"
    [page] = api.post("/open-webui/load", json={"urls": [bad, good]}).json()
    assert page["metadata"]["source"] == good
    extracted = api.post("/extract", json={"urls": [bad, good]}).json()
    assert [it["raw_content"] for it in extracted["results"]] == [page["page_content"]]
    assert [it["url"] for it in extracted["failed_results"]] == [bad]


@pytest.mark.usefixtures("outage")
def test_an_outage_is_a_503(api):
    for reply in (
        api.get("/", params={"q": "bees", "format": "json"}),
        api.post("/search", data={"q": "bees"}),
        api.post("/search", json={"query": "bees"}),
        api.post("/open-webui/search", json={"query": "bees"}),
    ):
        assert reply.status_code == 503
        assert "serper: error (bad_key)" in reply.json()["detail"]["error"]


def test_an_error_names_the_field_as_the_client_does(api, stand_ins):
    searxng = {"q": "", "format": "csv", "pageno": 0, "time_range": "age", "language": "zz"}
    searxng |= {"engines": "github", "categories": "images"}
    tavily = {"query": "", "time_range": "age", "start_date": "soon", "end_date": "soon"}
    tavily |= {"topic": "x", "days": 0, "country": "atlantis", "include_domains": ["%"]}
    replies = [
        *((name, api.get("/search", params={"q": "a", name: it})) for name, it in searxng.items()),
        *((name, api.post("/", data={"q": "a", name: it})) for name, it in searxng.items()),
        *(
            (name, api.post("/search", json={"query": "a", name: it}))
            for name, it in tavily.items()
        ),
        ("count", api.post("/open-webui/search", json={"query": "a", "count": 0})),
        ("urls", api.post("/open-webui/load", json={"urls": [stand_ins["serper"].url] * 21})),
    ]
    assert api.post("/search", content='{"query": "a"}').status_code == 415
    for name, reply in replies:
        assert reply.status_code == 400
        assert reply.json()["detail"]["error"].removeprefix("The ").split()[0].strip(":") == name
    assert not any(stand_in.request_count for stand_in in stand_ins)


def test_librechats_request_gets_rows_from_a_keyless_server(stand_ins, dead_url, monkeypatch):
    monkeypatch.setattr(Searxng, "default_url", dead_url)
    monkeypatch.delenv("SEARXNG_INSTANCE_URL")
    search = InternetSearch(youdotcom_api_url=stand_ins["youcom"].url, fansearch_api_token="token")
    asked = {"q": "bees", "format": "json", "categories": "general", "language": "all"}
    asked |= {"pageno": 1, "safesearch": 1, "engines": "google,bing,duckduckgo"}
    with TestClient(create_app(search, "127.0.0.1", Metrics()), "http://127.0.0.1:8765") as api:
        reply = api.get("/search", params=asked, headers={"X-API-Key": "token"})
    assert len(urls(reply)) == 10
    assert {row["engine"] for row in reply.json()["results"]} == {"youcom"}


def test_tavily_takes_no_rows_and_any_of_its_countries(api, stand_ins):
    assert urls(api.post("/search", json={"query": "bees", "max_results": 0})) == []
    for name, code in (("qatar", "qa"), ("trinidad and tobago", "tt")):
        assert urls(api.post("/search", json={"query": "bees", "country": name}))
        assert stand_ins["serper"].requests[-1].json["gl"] == code


def test_tavilys_advanced_depth_gives_passages_of_the_pages(api, stand_ins):
    def contents(**asked):
        rows = api.post("/search", json={"query": "bees"} | asked).json()["results"]
        return {row["url"]: row["content"] for row in rows}

    basic, advanced = contents(), contents(search_depth="advanced", chunks_per_source=2)
    for url, content in advanced.items():
        assert content != basic[url] and len(content) < 2000
        for chunk in content.split(" [...] "):
            check = api.post("/v1/check_quote", json={"url_or_id": url, "quote": chunk})
            assert check.json()["verdict"] == "found"

    stand_ins["serper"].rows = [ROWS[0] | {"url": next(iter(basic)) + "/gone"}]
    stand_ins["searxng"].rows = []
    assert list(contents(query="on bees", search_depth="advanced").values()) == ["On bees."]


def test_a_page_comes_with_what_must_be_known_of_it(api):
    url = urls(api.post("/search", json={"query": "bees"}))[0]
    asked = {"urls": [f"{url}#nowhere"]}
    [loaded] = api.post("/open-webui/load", json=asked).json()
    [extracted] = api.post("/extract", json=asked).json()["results"]
    for text in loaded["page_content"], extracted["raw_content"]:
        assert text.startswith("The URL's #fragment names no section") and "\n\n# " in text
