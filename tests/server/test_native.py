import json

from pydantic import TypeAdapter

from fansearch import SyncInternetSearch
from fansearch.server import shapes


def described(reply, shape):
    assert reply.status_code == 200, reply.text
    TypeAdapter(shape).validate_json(reply.content, strict=True, extra="forbid")
    return reply.json()


def test_a_search_gives_what_the_library_gives(connect, stand_ins):
    api = connect(fansearch_providers=None)
    asked = {"query": "honey bees", "max_results": 30, "explain": True, "mode": "thorough"}
    found = described(api.post("/v1/search", json=asked), shapes.SearchReply)
    with SyncInternetSearch(api.app.state.search.settings) as search:
        assert found["results"] == search.search(**asked)
    assert len(found["results"]) == 30
    assert found["answer"]["text"]
    listed = {it["name"]: it for it in api.get("/v1/providers").json()}
    assert (listed["serper"]["on"], listed["tavily"]["on"]) == (True, False)
    assert stand_ins.settings["serper_api_key"] not in json.dumps([listed, found])


def test_other_phrasings_are_searched_too(api, stand_ins):
    described(
        api.post("/v1/search", json={"query": "bees", "queries": ["ants"]}), shapes.SearchReply
    )
    assert {it.query for it in stand_ins["serper"].requests} == {"bees", "ants"}


def test_an_outage_is_a_200_that_says_so_and_the_server_stays_healthy(api, outage):
    found = described(api.post("/v1/search", json={"query": "bees"}), shapes.SearchReply)
    assert (found["answered"], found["providers"]["serper"]["reason"]) == (False, "bad_key")
    assert api.get("/healthz").json()["status"] == "ok"


def test_the_stream_tells_of_each_provider_as_it_ends(api, stand_ins):
    stand_ins["searxng"].delay = 0.2
    reply = api.post("/v1/search/stream", json={"query": "bees", "mode": "thorough"})
    first, *_, last = map(json.loads, reply.text.splitlines())
    assert (first["done"], first["providers"]["searxng"]["reason"]) == (False, "pending")
    assert {row["source"] for row in first["results"]} == {"serper"}
    assert (last["done"], last["providers"]["searxng"]["status"]) == (True, "ok")
    assert last["results"][0]["url"] in last["markdown"]


def test_reading_research_and_quotes(api):
    found = described(api.post("/v1/research", json={"query": "bees"}), shapes.ResearchReply)
    source = found["sources"][0]
    page = described(api.post("/v1/read", json={"url": source["id"]}), shapes.ReadReply)
    assert page["url"] == source["url"]

    def verdict(url_or_id, quote):
        reply = api.post("/v1/check_quote", json={"url_or_id": url_or_id, "quote": quote})
        return described(reply, shapes.QuoteReply)["verdict"]

    assert verdict(source["id"], " ".join(page["content"].split()[-6:])) == "found"
    assert verdict(source["id"], "wasps invented the telescope") == "not_found"
    missing = api.post("/v1/read", json={"url": source["url"] + "-missing"})
    assert described(missing, shapes.ReadReply)["status_code"] == 404


def test_a_bad_request_names_its_field_and_asks_no_one(api, stand_ins):
    cases = [
        (path, {"query": "bees", field: value}, field)
        for path in ("/v1/search", "/v1/search/stream", "/v1/research")
        for field, value in {
            "query": " ",
            "max_results": 101,
            "after": "soon",
            "vertical": "images",
            "include_domains": [{}],
            "deadline": -1,
            "mode": "hasty",
            "providers": ["tavily"],
            "recensy": "day",
        }.items()
    ] + [
        ("/v1/read", {}, "url"),
        ("/v1/search", {"query": "bees", "queries": [*"vwxyz"]}, "queries"),
        ("/v1/research", {"query": "bees", "queries": ["ants", " "]}, "queries"),
        ("/v1/research", {"query": "bees", "max_tokens": 0}, "max_tokens"),
        ("/v1/check_quote", {"url_or_id": stand_ins["serper"].url, "quote": "?"}, "quote"),
        ("/v1/search", ["bees"], "body"),
    ]
    for path, body, field in cases:
        reply = api.post(path, json=body)
        assert (reply.status_code, field in reply.json()["detail"]["error"]) == (400, True), body
    assert not any(stand_in.request_count for stand_in in stand_ins)


def test_bodies_that_are_not_json(api):
    def post(body, kind="application/json"):
        return api.post("/v1/search", content=body, headers={"Content-Type": kind})

    half_a_character, deep = rb'{"query": "\ud800"}', b"[" * 100_000
    for body in (b"", b"{", b"\xff", half_a_character, deep, b'{"query": "a", "deadline": NaN}'):
        reply = post(body)
        assert (reply.status_code, reply.json()["detail"]["error"][:5]) == (400, "body:")
    assert post(b'{"query": "bees"}', "text/plain").status_code == 415
    with_bom = post(b'\xef\xbb\xbf{"query": "bees"}\r\n', "Application/JSON; charset=UTF-8")
    assert with_bom.json()["answered"]


def test_no_request_widens_the_operators_settings(connect, stand_ins):
    api = connect(fansearch_allow_hosts="wiki.example")
    ours = stand_ins["serply"].url
    for path, body in [
        ("/v1/search", {"query": "bees", "fansearch_providers": "serply"}),
        ("/v1/search", {"query": "bees", "serper_api_url": ours}),
        ("/v1/read", {"url": ours, "proxy": ours}),
        ("/v1/read", {"url": ours, "fansearch_allow_hosts": "127.0.0.1"}),
    ]:
        assert api.post(path, json=body).status_code == 400
    both = api.post("/v1/search", json={"query": "bees", "providers": "serper,serply"}).json()
    assert both["providers"]["serply"]["status"] == "skipped"
    assert api.post("/v1/read", json={"url": ours}).json()["error_type"] == "private_address"
    assert api.post("/extract", json={"urls": ours, "proxy": ours}).json()["results"] == []
    assert stand_ins["serply"].requests + stand_ins["serply"].other_requests == []
    assert api.put("/demo/faults", json={}).status_code == 404


def test_parts_of_a_page_named_sources_and_bibtex(api):
    found = described(
        api.post("/v1/search", json={"query": "bees", "bibtex": True}), shapes.SearchReply
    )
    assert found["bibtex"].count("\n@") + 1 == len(found["results"])
    url = found["results"][0]["url"]
    cut = described(api.post("/v1/read", json={"url": url, "max_tokens": 20}), shapes.ReadReply)
    heading = cut["outline"][0]["heading"]
    part = described(api.post("/v1/read", json={"url": url, "section": heading}), shapes.ReadReply)
    assert part["section"] == heading
    named = api.post("/v1/research", json={"query": "bees", "urls": [url]})
    assert [it["url"] for it in described(named, shapes.ResearchReply)["sources"]] == [url]
