import asyncio
import json

import pytest
from ag2 import Agent, Variable, testing
from ag2.events import ToolCallEvent, ToolErrorEvent

from fansearch.integrations.ag2 import FansearchToolkit


def scripted(name, query="honey bees", **more):
    call = ToolCallEvent(name=name, arguments=json.dumps({"query": query, **more}))
    return testing.TrackingConfig(testing.TestConfig(call, "done", raise_tool_errors=False))


def event(model):
    return model.mock.call_args_list[1].args[0].results[0]


def ask(tool, name, query="honey bees", **variables):
    model = scripted(name, query)
    asyncio.run(Agent("a", config=model, tools=[tool], variables=variables).ask("go"))
    return event(model)


def response(result):
    return result.result.parts[0].data


def test_web(example):
    example("AG2", model=(model := scripted("fansearch_web_search")))
    found = response(event(model))
    assert [row.position for row in found.results] == [1, 2, 3, 4, 5]
    assert all(row.title and row.link and row.description for row in found.results)
    assert "untrusted" in found.notice


def test_a_renamed_tool_has_its_own_defaults_and_the_toolkits(example, stand_ins):
    example("AG2", model=(model := scripted("headlines")))
    rows = response(event(model)).results
    assert 0 < len(rows) <= 5
    assert rows[0].published
    assert rows[0].source == "Example News"
    request = stand_ins["serper"].requests[0]
    assert (request.path, request.json["gl"], request.json["tbs"]) == ("/news", "de", "qdr:w")


def test_the_model_may_give_other_phrasings(client, stand_ins):
    model = scripted("fansearch_web_search", queries='["wasps"]')
    asyncio.run(Agent("a", config=model, tools=[FansearchToolkit(client)]).ask("go"))
    assert {it.query for it in stand_ins["serper"].requests} == {"honey bees", "wasps"}


def test_a_providers_words_are_kept_apart_from_ours(client, stand_ins):
    stand_ins["serper"].fault = "bad_key"
    found = response(ask(FansearchToolkit(client, mode="thorough"), "fansearch_web_search"))
    assert "No answer from serper" in found.notice
    assert "Unauthorized" in found.reports
    assert "Unauthorized" not in found.notice


def test_scholar(client):
    rows = response(ask(FansearchToolkit(client), "fansearch_scholar_search")).results
    assert any(row.authors and row.pdf_link for row in rows)
    assert any(row.citations for row in rows)


@pytest.mark.parametrize(
    ("variable", "variables", "count"),
    [
        (Variable("rows"), {"rows": "2"}, 2),
        (Variable(default=4), {"max_results": 3}, 3),
        (Variable(default=4), {}, 4),
        (Variable(default_factory=lambda: 1), {}, 1),
    ],
)
def test_variables(client, variable, variables, count):
    tool = FansearchToolkit(client, max_results=9).web(name="web", max_results=variable)
    assert len(response(ask(tool, "web", 2024, **variables)).results) == count


def test_a_missing_variable_is_named(client):
    result = ask(FansearchToolkit(client, country=Variable("home")), "fansearch_web_search")
    assert "'home'" in str(result.error)


def test_an_unknown_default_fails_at_once(client):
    with pytest.raises(ValueError, match=r"'num'.*max_results"):
        FansearchToolkit(client, num=5)


def test_middleware_wraps_the_call(client):
    seen = []

    async def watch(call_next, call, context):
        seen.append(call.name)
        return await call_next(call, context)

    ask(FansearchToolkit(client, middleware=[watch]), "fansearch_news_search")
    assert seen == ["fansearch_news_search"]


def test_an_outage_is_an_error_without_a_traceback(client, outage):
    result = ask(FansearchToolkit(client), "fansearch_web_search")
    assert isinstance(result, ToolErrorEvent)
    assert "SEARCH UNAVAILABLE" in result.result.parts[0].content
    assert "Traceback" not in result.result.parts[0].content
