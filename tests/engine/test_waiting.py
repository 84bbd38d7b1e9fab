"""How long a search waits, on a virtual clock, with pacing, cache and breakers on."""

import asyncio
import random

import pytest

pytestmark = pytest.mark.anyio

HUNG = 1e6
WEB_AND_PAPERS = "serper,searxng,arxiv,crossref,wikipedia"


def about(seconds):
    return pytest.approx(seconds, abs=0.1)


def state(results, name):
    return results.providers[name].status, results.providers[name].reason


async def learn(search, times=10, **options):
    for number in range(times):
        await search.search(f"ants {number}", **options)


@pytest.mark.parametrize(
    ("mode", "seconds", "waited"),
    [
        ("balanced", {"serper": 1, "serply": HUNG}, 4),
        ("balanced", {"serper": 1, "serply": 3.5}, 3.5),
        ("balanced", {"serper": 5, "serply": HUNG}, 6),
        ("fast", {"serper": 1, "serply": HUNG}, 1.5),
        ("thorough", {"serper": 1, "serply": HUNG}, 15),
        ("balanced", {"serper": HUNG, "arxiv": 1, "crossref": 1}, 6),
        ("fast", {"serper": HUNG, "arxiv": 1, "crossref": 1}, 3),
        ("balanced", {"serper": 1, "google_grounded": HUNG}, 15),
        ("balanced", {"serper": 1, "wikipedia": 3}, 3),
        ("balanced", {"serper": 7}, 7),
        ("balanced", {"serper": HUNG, "arxiv": HUNG}, 15),
        ("fast", {"serper": 7}, 3),
    ],
)
async def test_when_each_mode_stops(world, mode, seconds, waited):
    world.seconds = seconds

    results, took = await world.timed(world.client(list(seconds)).search("bees", mode=mode))

    assert took == about(waited)
    heard = {name for name, it in results.providers.items() if it.answered}
    assert heard == {name for name in seconds if seconds[name] <= waited}


@pytest.mark.parametrize("mode", ["fast", "balanced", "thorough"])
async def test_the_deadline_is_hard(world, mode):
    world.seconds = {"serper": HUNG, "wikipedia": 0.1}

    call = world.client("serper,wikipedia").search("bees", mode=mode, deadline=2)
    results, took = await world.timed(call)

    assert (took, len(results), state(results, "serper")) == (about(2), 10, ("late", "deadline"))


@pytest.mark.parametrize("seconds", [0.2, 1, 5])
async def test_a_search_is_back_before_its_callers_timeout_of_the_same_length(world, seconds):
    world.seconds = {"serper": HUNG, "wikipedia": 0.9 * seconds}

    async with asyncio.timeout(seconds):
        results = await world.client("serper,wikipedia").search("bees", deadline=seconds)

    assert (len(results), state(results, "serper")) == (10, ("late", "deadline"))


async def test_an_everyday_search_does_not_wait_for_papers(world):
    world.seconds = {"serper": 1, "searxng": 1, "arxiv": 3, "crossref": 3}

    results, took = await world.timed(world.client(WEB_AND_PAPERS).search("honey cake recipe"))

    assert took == about(1.25)
    assert state(results, "arxiv") == state(results, "crossref") == ("late", "not_needed")
    assert (results.failures, world.sent("arxiv")) == ({}, 1)


def pages(count=10, url="https://example.org/", title="Honey bees"):
    return [{"title": f"{title} {n}", "url": f"{url}{n}"} for n in range(count)]


@pytest.mark.parametrize(
    ("query", "options", "rows"),
    [
        ("honey bees", {"vertical": "scholar"}, pages()),
        ("papers on honey bees", {}, pages()),
        ("honey bees arXiv:2403.01234", {}, pages()),
        ("honey bees", {}, pages(9) + pages(1, "https://doi.org/10.5555/bees.")),
        ("honey bees", {}, pages(9) + pages(1, "https://pubmed.ncbi.nlm.nih.gov/")),
        ("honey bees", {}, pages(3)),
        ("honey bees", {}, pages(title="Mattress sale")),
        ("honey bees", {"max_results": 50}, pages()),
    ],
)
async def test_any_other_search_hears_them(world, query, options, rows):
    world.seconds = {"searxng": 1, "arxiv": 3}
    world.stand_ins["searxng"].rows = rows

    results = await world.client("searxng,arxiv").search(query, **options)

    assert results.providers["arxiv"].answered


async def test_a_scholar_search_waits_for_a_turn_that_comes_soon(world):
    search = world.client("crossref,arxiv")
    await search.search("ants", vertical="scholar")
    await asyncio.sleep(1)

    results, took = await world.timed(search.search("bees", vertical="scholar"))

    assert (took, results.providers["arxiv"].status) == (about(2), "ok")


async def test_a_provider_that_is_overdue_is_not_waited_for(world):
    search = world.client("serper,serply")
    await learn(search)
    world.seconds["serply"] = HUNG

    for query in "bees", "wasps":
        results, took = await world.timed(search.search(query))
        assert (took, state(results, "serply")) == (about(1), ("late", "slow"))


async def test_gemini_is_heard_again_at_once_after_it_slows_down(world):
    search, world.seconds["google_grounded"] = world.client("serper,google_grounded"), 4
    await learn(search)
    world.seconds["google_grounded"] = 9

    batch = [await search.search(f"bees {n}") for n in range(5)]

    assert [it.providers["google_grounded"].status for it in batch] == ["late"] + ["ok"] * 4


async def test_what_cannot_be_waited_for_is_not_bought(world):
    chance = random.Random(1)
    world.seconds["google_grounded"] = lambda: chance.uniform(4, 9)
    search = world.client("serper,google_grounded")
    await learn(search, 30)

    batch = [await search.search(f"bees {n}", deadline=3) for n in range(10)]

    assert {state(it, "google_grounded") for it in batch} == {("skipped", "too_slow")}
    assert world.sent("google_grounded") == 30
    world.seconds["google_grounded"] = 1
    await asyncio.sleep(300)
    assert (await search.search("wasps", deadline=3)).providers["google_grounded"].answered


async def test_a_provider_past_the_cap_is_bought_only_where_the_web_gives_nothing(world):
    search, world.seconds["serper"] = world.client("serper,searxng,wikipedia"), 7
    await learn(search, 2, mode="thorough")

    assert state(await search.search("bees"), "serper") == ("skipped", "too_slow")
    world.stand_ins["searxng"].fault = "garbage"
    assert state(await search.search("wasps"), "serper") == ("ok", None)


@pytest.mark.parametrize(("name", "vertical"), [("arxiv", "scholar"), ("serply", "web")])
async def test_slow_is_not_broken_for_short_lived_instances(world, name, vertical):
    world.seconds[name], statuses = 5, []
    for number in range(12):
        async with world.client(f"serper,{name}") as search:
            results = await search.search(f"bees {number}", vertical=vertical)
        statuses.append(results.providers[name].status)
        await asyncio.sleep(10)

    assert statuses == ["late"] + ["ok"] * 11


async def test_a_hung_provider_opens_its_breaker_for_short_lived_instances_too(world):
    world.seconds["serply"], statuses = HUNG, []
    for number in range(9):
        async with world.client("serper,serply") as search:
            statuses.append((await search.search(f"bees {number}")).providers["serply"].status)

    assert statuses == (["late"] * 3 + ["timeout"]) * 2 + ["circuit_open"]


@pytest.mark.parametrize("fresh", [False, True])
async def test_a_retry_does_not_join_a_hung_request(world, fresh):
    search, world.seconds["serper"] = world.client("serper"), iter([HUNG, 1]).__next__

    assert not (await search.search("bees", deadline=2, fresh=fresh)).answered
    assert (await search.search("bees", deadline=2, fresh=fresh)).answered


async def test_fast_mode_asks_gemini_only_when_named_or_alone(world):
    search = world.client()

    assert state(await search.search("bees", mode="fast"), "google_grounded")[1] == "too_slow"
    assert world.sent("google_grounded") == 0
    named = await search.search("bees", mode="fast", providers="google_grounded,serper")
    alone = await search.search("bees", mode="fast", exclude_providers="serper,serply,searxng")
    assert named.providers["google_grounded"].answered
    assert alone.providers["google_grounded"].answered


async def test_a_page_that_was_paid_for_is_not_bought_again(world):
    search, world.seconds["serper"] = world.client("serper,searxng"), 3.3

    counts = []
    for _ in range(3):
        counts.append((await search.search("bees", 30)).providers["serper"].count)
        await asyncio.sleep(10)

    assert counts[-1] == 30
    assert world.sent("serper") == 3


async def test_nothing_new_is_sent_after_the_search_returns(world):
    world.seconds["serper"] = 2

    await world.client("serper").search("bees", 30, deadline=1)
    await asyncio.sleep(60)

    assert world.sent("serper") == 1


async def test_a_hiccup_does_not_make_a_provider_too_slow_to_buy(world):
    search = world.client("serper,searxng")
    await learn(search)
    world.seconds["serper"] = 2.5
    await search.search_many([f"bees {n}" for n in range(16)])
    world.seconds["serper"] = 0.5

    assert (await search.search("wasps", deadline=2)).providers["serper"].answered
