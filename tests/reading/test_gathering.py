"""Where research() gets its sources: during a search, from the providers' text, and from `urls`."""

import asyncio

import pytest

from fansearch import SyncInternetSearch
from fansearch.reading.fetching import top_sources
from fansearch.tools import Toolbox

QUESTION = "honey yield"


@pytest.fixture
def client(stand_ins, site):
    made = []

    def make(providers="serper"):
        settings = stand_ins.settings | {"fansearch_allow_hosts": site.host}
        made.append(SyncInternetSearch(**settings, fansearch_providers=providers))
        return made[-1]

    yield make
    for search in made:
        search.close()


@pytest.fixture
def row(site, article):
    def add(name, text="Hive {} had a honey yield that pleased its keeper.", **reply):
        url = site.add(f"/{name}", article(text.format(name)), **reply)
        return {"url": url, "title": f"Honey yield of {name}", "snippet": f"Honey yield: {name}."}

    return add


@pytest.fixture
def hold(stand_ins, site, monkeypatch):
    """Has a provider answer only once the site has had so many requests, or after five seconds."""

    def until(name, requests):
        seen, answer = [], stand_ins[name]._answer

        async def held(*arguments):
            for _ in range(1000):
                if len(site.requests) >= requests:
                    break
                await asyncio.sleep(0.005)
            await asyncio.sleep(0.1)  # for any request too many
            seen.extend(request.path[1:] for request in site.requests)
            return await answer(*arguments)

        monkeypatch.setattr(stand_ins[name], "_answer", held)
        return seen

    return until


def names(found):
    return {source["url"].rpartition("/")[2] for source in found["sources"]}


def test_agreed_rows_are_read_before_the_last_provider_answers(client, stand_ins, site, row, hold):
    stand_ins["serper"].rows = [row(name) for name in "abcdefgh"]
    stand_ins["searxng"].rows = [row(name) for name in "badc"]
    stand_ins["brave"].rows = [row(name) for name in ("late", "a", "b")]
    before = hold("brave", requests=4)
    found = client("serper,searxng,brave").research(QUESTION)
    assert sorted(before) == [*"abcd"]
    assert names(found) == {*"abcd", "late"}
    assert len(site.requests) == 5


def test_the_webs_rows_are_read_while_a_model_works(client, stand_ins, site, row, hold):
    stand_ins["serper"].rows = [row(name) for name in "abcdefgh"]
    site.routes.pop("/b")
    stand_ins["google_grounded"].rows = [row("a")]
    before = hold("google_grounded", requests=6)
    client("serper,google_grounded").research(QUESTION)
    assert sorted(before) == [*"abcdef"]


@pytest.mark.parametrize(
    ("text", "mode", "waits"),
    [
        ("The honey yield of hive {} was good.", "balanced", False),
        ("The honey yield of hive {} was good.", "thorough", True),
        ("Nothing happened in {} that week.", "balanced", True),
    ],
)
def test_a_models_late_row_is_waited_for_only_where_it_is_needed(
    client, stand_ins, site, row, hold, monkeypatch, text, mode, waits
):
    monkeypatch.setattr(top_sources, "_QUICK_SECONDS", 0)
    stand_ins["serper"].rows = [row(name, text) for name in "abcde"] + [row("lifted")]
    stand_ins["google_grounded"].rows = [row("lifted")]
    hold("google_grounded", requests=5)
    found = client("serper,google_grounded").research(QUESTION, mode=mode)
    assert ("lifted" in names(found), site.hits("/lifted")) == (waits, waits)
    left_out = [(it["url"].rpartition("/")[2], it["error_type"]) for it in found["failed"]]
    assert left_out == ([] if waits else [("lifted", "late")])
    assert ("(late)" in found.to_markdown()) != waits


def test_a_blocked_page_gives_the_providers_text_and_never_a_models(client, stand_ins, site, row):
    blocked, other = row("blocked", status=403), row("other", status=403)
    long = "Bees were kept here for a long time. " * 40 + "The honey yield\u200b was 41 kilos."
    stand_ins["tavily"].rows = [blocked | {"snippet": long, "text": long}]
    stand_ins["serper"].rows = [blocked | {"snippet": "The honey yield of 2020 was poor."}]
    stand_ins["google_grounded"].rows = [
        it | {"snippet": "A made-up honey yield."} for it in (blocked, other)
    ]
    search = client("tavily,serper,google_grounded")
    found = search.research(QUESTION, mode="thorough")
    (source,), text = found["sources"], found.to_markdown()
    assert (source["url"], source["read"]) == (blocked["url"], False)
    assert "yield was 41 kilos" in text and "2020 was poor" in text and "provider" in text
    assert "made-up" not in text
    assert [failure["error_type"] for failure in found["failed"]] == ["blocked"] * 2
    assert site.hits("/blocked") == 1
    assert "41 kilos" not in str(search.search(QUESTION).to_dict())


def test_named_sources_are_read_and_nothing_is_searched(client, stand_ins, site, row):
    stand_ins["serper"].rows = [row("known")]
    search = client()
    known = search.search(QUESTION)[0]["id"]
    stand_ins["serper"].clear()
    off_topic, gone = row("cameras", "All about {}.")["url"], row("gone", status=404)["url"]
    found = search.research(QUESTION, urls=iter([known, off_topic, off_topic + "#a", gone, "ff"]))
    assert (names(found), found["answered"]) == ({"known", "cameras"}, True)
    assert [(it["url"], it["error_type"]) for it in found["failed"]] == [
        (gone, "http_error"),
        ("ff", "unknown_source"),
    ]
    assert stand_ins["serper"].request_count == 0
    assert search.check_quote(found["sources"][1]["id"], "about cameras")["verdict"] == "found"


def test_a_named_sources_fragment_selects_its_section(client, site):
    parts = (f"<h2 id={it}>On {it}</h2><p>The honey yield of {it} was good.</p>" for it in "xyz")
    url = site.add("/parts", f"<!doctype html><article>{''.join(parts)}</article>")
    found = client().research(QUESTION, urls=[f"{url}#y", f"{url}#z", f"{url}#z"])
    assert ["".join(it["passages"])[:7] for it in found["sources"]] == ["## On y", "## On z"]
    assert "of x" not in found.to_markdown() and "only the section" in found.to_markdown()


@pytest.mark.parametrize("urls", [[], ["a.test"] * 21, [5], 5])
def test_bad_urls_are_refused(client, urls):
    with pytest.raises(ValueError, match="urls must"):
        client().research(QUESTION, urls=urls)


@pytest.mark.parametrize("written", ["{}, {}", "{},{}", "{} {}", '["{}", "{}"]'])
def test_a_model_may_write_urls_as_one_string(client, row, written):
    urls = written.format(row("a,1")["url"], row("b")["url"])
    reply = Toolbox(client()).call_sync("research", {"query": QUESTION, "urls": urls})
    assert names(reply.data) == {"a,1", "b"}


def test_a_models_empty_urls_mean_a_search(client, stand_ins, row):
    stand_ins["serper"].rows = [row("a")]
    reply = Toolbox(client()).call_sync("research", {"query": QUESTION, "urls": []})
    assert names(reply.data) == {"a"}


@pytest.mark.parametrize("deadline", [float("nan"), True, "soon"])
def test_every_call_refuses_the_same_deadlines(client, deadline):
    search = client()
    for call in (search.search, search.research, search.extract_content, search.extract_many):
        with pytest.raises(ValueError, match="deadline must be a number of seconds above 0"):
            call("ff", deadline=deadline)
    with pytest.raises(ValueError, match="deadline"):
        search.check_quote("ff", "words", deadline=deadline)


@pytest.mark.parametrize("deadline", [0, -1])
def test_a_read_with_no_time_left_times_out(client, row, deadline):
    assert client().extract_content(row("a")["url"], deadline=deadline)["error_type"] == "timeout"


def test_every_call_takes_the_same_budgets(client, row):
    search, url = client(), row("a")["url"]
    for budget in (500, 500.0, " 500"):
        assert search.extract_content(url, max_tokens=budget)["success"]
        assert search.research(QUESTION, urls=url, max_tokens=budget)["sources"]
