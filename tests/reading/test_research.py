import json

import pytest

from fansearch.ranking.identity import row_id
from fansearch.reading.fetching import top_sources
from fansearch.results import Outcome, Results
from fansearch.tokens import count_tokens

pytestmark = pytest.mark.anyio

FILLER = [f"Nothing much happened on day {n}, and the day after was the same." for n in range(40)]


def found(urls, query="honey yield", answered=True, **providers):
    rows = [{"id": row_id(url), "url": url, "title": "A page", "snippet": ""} for url in urls]
    return Results(rows, query=query, answered=answered, providers=providers)


@pytest.fixture
def source(site, article):
    def add(number):
        facts = [f"Hive {number} had a honey yield of {n} kilos in year {n}." for n in range(30)]
        return site.add(f"/{number}", article(*FILLER, *facts))

    return add


async def test_sources_that_fail_or_stall_are_replaced(reader, site, source, monkeypatch):
    monkeypatch.setattr(top_sources, "_HEDGE_SECONDS", 0.5)
    bad = [site.add("/gone", status=404), site.hang("/slow"), "ftp://x"]
    good = [source(number) for number in range(7)]
    report = await reader.research(found([good[0], *bad, *good[1:]]), deadline=20)
    assert [(one["id"], one["url"]) for one in report["sources"]] == [
        (row_id(url), url) for url in good[:5]
    ]
    assert [one["error_type"] for one in report["failed"]] == ["http_error", "timeout", "bad_url"]
    assert site.hits("/6") == 0
    assert json.loads(json.dumps(report)) == report
    assert f"[{row_id(good[1])}] A page\nSource: {good[1]}\n\n" in report.to_markdown()


async def test_the_deadline_gives_what_has_arrived(reader, site, source):
    report = await reader.research(found([site.hang("/slow"), source(1)]), deadline=0.6)
    assert (len(report["sources"]), len(report["failed"])) == (1, 1)
    late = await reader.research(found([source(2)]), deadline=-1)
    assert "none of the sources could be read" in late.to_markdown()


async def test_the_whole_text_keeps_the_bound_and_loses_no_passage(reader, site, source, article):
    chinese = site.add("/zh", article(*(f"第{n}个蜂箱的蜂蜜产量很高。" * 4 for n in range(60))))
    urls = [chinese, site.add("/gone", status=404), *map(source, range(4))]
    results = found(urls, "honey yield 蜂蜜产量", serper=Outcome("timeout"))
    for budget in (1, 20, 60, 150, 300, 700, 2000):
        report = await reader.research(results, max_tokens=budget, deadline=20)
        text = report.to_markdown()
        assert count_tokens(text) <= budget
        assert all(passage in text for one in report["sources"] for passage in one["passages"])
        if budget >= 300:
            assert "serper" in text.partition("\n")[0]
            assert 0.85 * budget <= count_tokens(text) <= 0.95 * budget


async def test_a_repeated_passage_is_given_once(reader, site, article):
    wire = "The honey yield fell by a third this year, the keepers' union said on Monday."
    own = "In the north the honey yield was {} kilos a hive, according to local keepers."
    urls = [
        site.add("/a", article(wire, own.format(12))),
        site.add("/mirror", article(wire.upper())),
        site.add("/b", article(f"{wire} {own.format(21)}")),
    ]
    report = await reader.research(found(urls), deadline=20)
    text = report.to_markdown().lower()
    assert [text.count(one.lower()) for one in (wire, own.format(12), own.format(21))] == [1, 1, 1]


async def test_neighbouring_passages_are_one(reader, site, article):
    facts = [f"Hive {n} had a honey yield that pleased its keeper a great deal." for n in range(3)]
    url = site.add("/", article(*facts[:2], *FILLER, facts[2]))
    (source,) = (await reader.research(found([url]), deadline=20))["sources"]
    first, last = source["passages"]
    assert first.startswith("\n\n".join([*facts[:2], *FILLER[:8]]))
    assert last.endswith(f"{FILLER[-1]}\n\n{facts[2]}")


async def test_what_was_set_aside_is_searched_too(reader, site, article):
    url = site.add("/", article(*FILLER) + "<footer>Honey yield: 29 lb</footer>")
    (source,) = (await reader.research(found([url]), deadline=20))["sources"]
    assert source["passages"][-1] == "Honey yield: 29 lb"


async def test_no_passage_is_too_long_to_be_checked(reader, site, article):
    fact = "The honey yield on day {} was about the same as on the day before, said the keeper."
    url = site.add("/", article(*map(fact.format, range(300))))
    (source,) = (await reader.research(found([url]), max_tokens=20_000, deadline=20))["sources"]
    checks = [await reader.check_quote(url, passage) for passage in source["passages"]]
    assert {check["verdict"] for check in checks} == {"found"}
    assert max(map(len, source["passages"])) > 9000


@pytest.fixture
def off_topic(site, article):
    return site.add("/bonds", article("The yield of bonds rose again on Monday.", *FILLER))


async def test_a_source_that_matches_clearly_worse_is_left_out(reader, source, off_topic):
    good = source(1)
    report = await reader.research(found([off_topic, good]), deadline=20)
    assert ([one["url"] for one in report["sources"]], report["matched"]) == ([good], True)


async def test_the_only_source_on_a_part_of_the_question_stays(reader, site, article):
    urls = [
        site.add(f"/{n}", article(it))
        for n, it in enumerate(["Wasps sting.", "Propolis heals wounds slowly."])
    ]
    report = await reader.research(
        found(urls, "wasps propolis heals wounds slowly sting"), deadline=20
    )
    assert len(report["sources"]) == 2


@pytest.mark.parametrize("budget", [30, 300, 4000])
async def test_a_named_source_is_never_left_out(reader, site, source, off_topic, article, budget):
    urls = [source(1), off_topic, site.add("/none", article(*FILLER))]
    gone = site.add("/gone", status=404)
    report = await reader.research_urls(
        "honey yield", [*urls, gone], max_tokens=budget, deadline=20, fresh=False
    )
    assert [one["url"] for one in report["sources"]] == urls
    assert count_tokens(report.to_markdown()) <= budget
    if budget > 30:
        assert all(url in report.to_markdown() for url in [*urls, gone])
        assert all(0 < count_tokens("".join(it["passages"])) <= 80 for it in report["sources"][1:])


async def test_no_match_gives_short_openings_and_says_so(reader, source, off_topic):
    report = await reader.research(found([off_topic, source(1)], "zebra stripes"), deadline=20)
    assert report["matched"] is False
    assert [one["passages"][0][:9] for one in report["sources"]] == ["The yield", "Nothing m"]
    assert report.to_markdown().startswith("No passage shares the question's words")
    assert count_tokens(report.to_markdown()) < 300


async def test_a_chance_match_gives_little_and_names_the_missing_words(reader, source):
    question = "In which year did zebras reach Botswana?"
    text = (await reader.research(found([source(1)], question), deadline=20)).to_markdown()
    assert "No passage has: zebras, reach, botswana." in text
    assert count_tokens(text) < 200


async def test_nothing_to_cite_is_told_from_an_outage(reader):
    empty = (await reader.research(found([], serper=Outcome("empty")), deadline=5)).to_markdown()
    assert empty.startswith("No results found.")
    outage = await reader.research(found([], answered=False, serper=Outcome("error")), deadline=5)
    assert outage["answered"] is False
    assert "serper" in outage.to_markdown()
    assert "nothing to cite: the search failed" in outage.to_markdown()
