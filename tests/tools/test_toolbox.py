"""Arguments, errors and schemas."""

import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from fansearch import InternetSearch, SyncInternetSearch
from fansearch.options import Options
from fansearch.tools import TOOLS, Toolbox
from fansearch.tools.arguments import SearchArguments


@pytest.fixture
def call(client):
    return lambda name="search", **arguments: Toolbox(client).call_sync(name, arguments)


def requests(stand_ins):
    return sum(stand_in.request_count for stand_in in stand_ins)


def test_search_takes_every_argument_of_the_library():
    library = {"query", "max_results", "exclude_providers", *Options.__annotations__}
    assert set(SearchArguments.model_fields) == library


def test_the_model_itself_refuses_what_a_tool_clamps():
    with pytest.raises(ValidationError, match="max_results"):
        SearchArguments(query="bees", max_results=500)


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
def test_schemas_are_flat_and_typed(tool):
    schema = tool.schema
    assert set(schema["required"]) <= set(schema["properties"])
    for rules in schema["properties"].values():
        assert rules["type"] in ("string", "integer", "boolean") or rules["items"] == {
            "type": "string"
        }
        assert rules["description"]
    assert not any(word in json.dumps(schema) for word in ("anyOf", "$ref", "null"))


def test_the_model_is_told_to_leave_recency_unset():
    assert "Leave recency unset unless the question is about time" in TOOLS[0].description


@pytest.mark.parametrize("count", ["5", 5.0, " 5 ", '"5"', "5.0"])
@pytest.mark.parametrize("unset", ["null", "", None, "None"])
def test_sloppy_scalars(count, unset):
    given = {"query": 2024, "max_results": count, "fresh": "true"}
    given |= dict.fromkeys(("recency", "language", "deadline", "include_domains"), unset)
    assert SearchArguments(**given).keywords() == {"query": "2024", "max_results": 5, "fresh": True}


@pytest.mark.parametrize("domains", ['["a.org", "b.org"]', "a.org, b.org", ["a.org", "b.org"]])
def test_sloppy_lists(call, stand_ins, domains):
    hosts = ["a.org", "b.org", "c.org"]
    stand_ins["serper"].rows = [{"title": f"Bees of {it}", "url": f"https://{it}/"} for it in hosts]
    reply = call(query="bees", include_domains=domains, providers="Serper")
    assert {row["url"] for row in reply.data["results"]} == {"https://a.org/", "https://b.org/"}


@pytest.mark.parametrize("nothing", [["null"], [None], [""]])
def test_a_list_of_nothing_is_no_filter(call, nothing):
    assert len(call(query="bees", include_domains=nothing).data["results"]) == 10


@pytest.mark.parametrize("name", ["search", "research"])
@pytest.mark.parametrize(
    ("queries", "searched", "note"),
    [
        (["ants", "bees", "ants"], {"ants"}, None),
        ("ants, wasps", {"ants, wasps"}, None),
        ('["ants", "wasps"]', {"ants", "wasps"}, None),
        ([], set(), None),
        ([" ", None, "ants"], {"ants"}, "Empty entries of queries were left out."),
        ([*"uvwxyz"], {*"uvwx"}, "Only the first 4 of 6 queries were searched."),
    ],
)
def test_other_phrasings_are_searched_and_trimmed(call, stand_ins, name, queries, searched, note):
    reply = call(name, query="bees", queries=queries, providers="serper")
    assert {it.query for it in stand_ins["serper"].requests} == {"bees", *searched}
    assert not reply.is_error
    assert note in reply.data["notice"] if note else "queries" not in reply.data["notice"]


def test_null_is_a_query(call, stand_ins):
    assert not call(query="null", providers="serper").is_error
    assert stand_ins["serper"].requests[0].query == "null"


@pytest.mark.parametrize(("asked", "used"), [(500, 100), ("500", 100), (0, 1), (-3, 1)])
def test_max_results_is_clamped_with_a_note(call, asked, used):
    reply = call(query="bees", max_results=asked, providers="wikipedia")
    assert not reply.is_error
    assert f"max_results was clamped to {used}" in reply.text
    assert f"max_results was clamped to {used}" in reply.data["notice"]


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("search", {"query": "bees", "recency": "soonish"}, ["recency", "hour, day, week"]),
        ("search", {"query": " "}, ["query is empty"]),
        ("search", {}, ["query is required", "max_results"]),
        ("search", {"query": "bees", "max_results": "many"}, ["max_results", "integer"]),
        ("search", {"query": "bees", "max_results": True}, ["max_results", "number"]),
        ("search", {"query": "bees", "site": "a.org"}, ["'site'", "include_domains"]),
        ("search", {"query": "bees", "providers": "gogle"}, ["gogle", "serper"]),
        ("search", {"query": "bees " * 1000}, ["too long"]),
        ("search", '{"query": ', ["not valid JSON"]),
        ("search", '["bees"]', ["JSON object"]),
        ("research", {"query": "bees", "after": "soon"}, ["after", "2025-03-04"]),
        ("read", {"url": " "}, ["url"]),
        ("read", {"url": "an-id", "offset": -1}, ["offset"]),
        ("read", {"url": "an-id", "proxy": "mine"}, ["'proxy' is not an argument"]),
        ("check_quote", {"url_or_id": "an-id", "quote": "…"}, ["quote"]),
        ("browse", {}, ["browse", "search, read"]),
    ],
)
def test_a_bad_call_is_a_short_error_and_spends_nothing(client, stand_ins, name, arguments, words):
    reply = Toolbox(client).call_sync(name, arguments)
    assert reply.is_error
    assert all(word in reply.text for word in words), reply.text
    assert len(reply.text) < 400
    assert requests(stand_ins) == 0


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from([*TOOLS[0].arguments.model_fields, "x"]), _JSON, max_size=3))
def test_no_arguments_make_the_dispatcher_raise(client, arguments):
    given = {"query": "bees", "providers": "wikipedia"} | arguments
    reply = Toolbox(client, shown="both").call_sync("search", given)
    assert reply.text.encode()
    assert reply.is_error or reply.data["answered"]


def test_arguments_cannot_widen_the_operators_settings(stand_ins, site):
    narrow = InternetSearch(fansearch_providers="searxng", fansearch_allow_hosts="wiki.corp")
    call, url = Toolbox(narrow).call_sync, site.add("/", "<p>private</p>")
    assert call("search", {"query": "bees", "providers": "serper"}).is_error
    assert not call("search", {"query": "bees", "providers": "serper,searxng"}).is_error
    assert call("read", {"url": url, "fansearch_allow_hosts": "127.0.0.1"}).is_error
    assert call("read", {"url": url}).data["error_type"] == "private_address"
    assert requests(stand_ins) == stand_ins["searxng"].request_count
    assert not site.requests


@pytest.mark.anyio
async def test_either_client_serves_both_calls(stand_ins):
    search = SyncInternetSearch(fansearch_providers="serper")
    toolbox = copy.deepcopy(Toolbox(search))
    awaited = await toolbox.call("search", '{"query": "bees"}')
    assert awaited.data["results"] == search.search("bees")
    assert requests(stand_ins) == 1
    assert awaited.data["results"] == toolbox.call_sync("search", {"query": "bees"}).data["results"]
