"""Batches, bursts and outages, on a virtual clock, with pacing, cache and breakers on."""

import asyncio
import errno
import socket

import pytest

from fansearch import clock
from fansearch.testing import Reply

pytestmark = pytest.mark.anyio


def queries(count, topic="bees"):
    return [f"{topic} {n}" for n in range(count)]


def statuses(batch, name):
    return [results.providers[name].status for results in batch]


async def status_of(search, name):
    return next(it for it in await search.providers() if it.name == name)


def out_between(world, name, start, end, fault="reset"):
    world.stand_ins[name].fault = lambda _: fault if start <= world.loop.time() < end else None


async def test_a_scholar_batch_waits_for_the_paper_indexes(world):
    call = world.client("arxiv,crossref,wikipedia").search_many(queries(20), vertical="scholar")

    batch, took = await world.timed(call)

    assert statuses(batch, "arxiv") == statuses(batch, "crossref") == ["ok"] * 20
    assert 19 * 3 <= took < 20 * 3


@pytest.mark.parametrize("mode", ["fast", "balanced"])
async def test_a_batch_waits_for_a_sole_provider(world, mode):
    search = world.client("serper", fansearch_rates="serper=1/s")

    assert all(await search.search_many(queries(50), mode=mode))


async def test_a_deadline_counts_the_time_in_the_queue(world):
    batch, took = await world.timed(world.client("arxiv").search_many(queries(5), deadline=4))

    assert statuses(batch, "arxiv") == ["ok"] * 2 + ["rate_limited"] * 3
    assert took <= 4


@pytest.mark.parametrize("fault", [None, "bad_key", "empty"])
async def test_scarce_providers_do_not_stall_an_everyday_batch(world, fault):
    world.stand_ins["serper"].fault = fault
    search = world.client("serper,arxiv,crossref,wikipedia")

    batch, took = await world.timed(search.search_many(queries(100)))

    assert took < 5
    assert all(results.answered == (fault != "bad_key") for results in batch)


async def test_a_batch_hears_a_slow_provider_that_it_pays_for(world):
    world.seconds["serply"] = 5
    async with world.client("serper,serply") as search:
        batch = await search.search_many(queries(10))

    assert statuses(batch, "serply") == ["ok"] * 10


@pytest.mark.parametrize("seconds", [0.6, 4])
async def test_a_blip_costs_a_batch_nothing(world, seconds):
    world.seconds["searxng"] = 0.1
    out_between(world, "searxng", 0.3, 0.3 + seconds)

    assert all(await world.client("searxng").search_many(queries(150)))


async def test_a_batch_does_not_drain_into_an_open_breaker(world):
    search = world.client("searxng")
    world.stand_ins["searxng"].script(*["garbage"] * 8)
    for query in queries(8, "ants"):
        await search.search(query)
    assert (await status_of(search, "searxng")).breaker == "open"

    assert statuses(await search.search_many(queries(3)), "searxng") == ["circuit_open"] * 3
    batch, took = await world.timed(search.search_many(queries(40)))

    assert all(batch)
    assert 299 < took < 305


@pytest.mark.parametrize(
    "fault", ["garbage", lambda: Reply(429, b"{}", {"Retry-After": "200"})], ids=["down", "paused"]
)
async def test_a_batch_gives_up_on_a_long_outage(world, fault):
    world.stand_ins["searxng"].script(*[fault() if callable(fault) else fault] * 1000)

    batch, took = await world.timed(world.client("searxng").search_many(queries(300)))

    assert not any(results.answered for results in batch)
    assert took < 330
    assert world.sent("searxng") < 150


async def test_failures_in_flight_together_count_as_one_and_one_probe_goes_through(world):
    search, world.stand_ins["searxng"].fault = world.client("searxng"), "garbage"

    async def burst():
        return statuses(await asyncio.gather(*map(search.search, queries(10))), "searxng")

    assert [await burst() for _ in range(9)] == [["error"] * 10] * 8 + [["circuit_open"] * 10]
    await asyncio.sleep(300)
    world.stand_ins["searxng"].fault = None
    assert await burst() == ["ok"] + ["circuit_open"] * 9
    assert await burst() == ["ok"] * 10


async def test_searches_with_nothing_else_take_their_turns_before_a_batch(world):
    search = world.client("arxiv")
    batch = asyncio.create_task(search.search_many(queries(16, "ants")))
    await asyncio.sleep(1)

    singles = await asyncio.gather(*map(search.search, queries(4)))

    assert statuses(singles, "arxiv") == ["ok"] * 4
    assert [it.providers["arxiv"].seconds // 3 for it in singles] == [0, 1, 2, 3]
    assert all(await batch)


async def test_everyday_searches_leave_a_scarce_provider_to_one_that_needs_it(world):
    search, world.seconds["searxng"] = world.client("searxng,arxiv"), 1

    everyday = map(search.search, queries(8))
    *others, only = await asyncio.gather(*everyday, search.search("ants", providers="arxiv"))

    assert (only.providers["arxiv"].status, world.sent("arxiv")) == ("ok", 2)
    assert not any(results.failures for results in others)


async def test_engines_that_are_down_do_not_open_the_breaker_of_searxng(world):
    reply = Reply.json({"results": [], "unresponsive_engines": [["bing", "timeout"]]})
    world.stand_ins["searxng"].script(*[reply] * 9)
    search = world.client("searxng")

    assert not any([(await search.search(query)).answered for query in queries(9)])
    assert await search.search("ants")


@pytest.mark.parametrize("status", [400, 404, 500])
async def test_retry_after_is_obeyed_only_for_a_rate_or_a_quota(world, status):
    world.stand_ins["serper"].script(Reply(status, b"{}", {"Retry-After": "86400"}))
    search = world.client("serper")

    assert not await search.search("ants")
    assert await search.search("bees")


@pytest.mark.parametrize("unit", [1, 1000])
async def test_retry_after_may_be_a_moment(world, unit):
    moment = str(int(clock.now() + 5) * unit)
    world.stand_ins["serper"].script(Reply(429, b"{}", {"Retry-After": moment}))

    results, took = await world.timed(world.client("serper").search("bees"))

    assert (results.answered, round(took)) == (True, 5)


async def test_a_check_ends_any_pause(world):
    world.stand_ins["serper"].script(Reply(429, b"{}", {"Retry-After": "86400"}))
    search = world.client("serper")
    await search.search("ants")
    assert (await status_of(search, "serper")).paused

    await search.providers(check=True)

    assert await search.search("bees")


@pytest.mark.parametrize("sender", ["httpx", "aiohttp"])
def test_running_out_of_descriptors_is_not_the_providers_failure(make, monkeypatch, sender):
    search = make(fansearch_breaker_threshold=1, fansearch_sender=sender)
    search.search("ants", providers="searxng")

    def refuse(*_, **__):
        raise OSError(errno.EMFILE, "Too many open files")

    with monkeypatch.context() as patch:
        patch.setattr(socket.socket, "__init__", refuse)
        outcome = search.search("bees", providers="serper").providers["serper"]

    assert "Too many open files" in outcome.detail
    assert search.search("bees", providers="serper")


@pytest.mark.parametrize("jump", [-3600, 365 * 86_400])
async def test_pacing_breakers_and_limits_recover_from_a_wrong_clock(world, jump):
    limits = {"fansearch_daily_limits": "arxiv=3", "fansearch_store": "memory"}
    search = world.client("arxiv,serper,searxng", fansearch_breaker_threshold=1, **limits)
    await search.search("ants", providers="arxiv")
    world.clock_error = max(jump, 0)
    world.stand_ins["serper"].script(Reply(429, b"{}", {"Retry-After": "120"}))
    world.stand_ins["searxng"].script("garbage")
    await search.search("bees", mode="thorough")
    world.clock_error = min(jump, 0)

    assert await search.search("wasps", providers="arxiv")
    assert (await status_of(search, "arxiv")).requests_today == (2 if jump > 0 else 3)
    await search.search("hornets", providers="serper,searxng")
    await asyncio.sleep(301)
    assert not (await search.search("hornets", providers="serper,searxng")).failures


async def test_an_instance_without_pacing_does_not_queue_behind_another(world):
    paced = asyncio.create_task(world.client("arxiv").search_many(queries(5)))
    await asyncio.sleep(1)

    free = world.client("arxiv", fansearch_pacing=False)
    results, took = await world.timed(free.search("ants"))

    assert (results.answered, round(took)) == (True, 0)
    await paced


@pytest.mark.parametrize("sender", ["httpx", "aiohttp"])
def test_closing_one_instance_leaves_anothers_connections_open(make, monkeypatch, sender):
    staying, connect, opened = make(fansearch_sender=sender), socket.socket.connect, []
    monkeypatch.setattr(socket.socket, "connect", lambda *it: opened.append(1) or connect(*it))
    with make(fansearch_sender=sender) as leaving:
        for search in staying, leaving:
            search.search("ants", providers="serper")

    staying.search("bees", providers="serper")
    assert len(opened) == 1
    staying.close()
    staying.search("wasps", providers="serper")
    assert len(opened) == 2


async def test_the_cache_changes_no_answer(world):
    search = world.client()
    alone = await search.search("bees", mode="thorough", exclude_providers="google_grounded")
    await search.clear_cache()
    await search.search("bees", 30, mode="thorough")

    again = await search.search("bees", mode="thorough", exclude_providers="google_grounded")

    assert (again, again.providers["serper"].cached) == (alone, True)


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        ({"unresponsive_engines": [["bing", "timeout"]]}, False),
        ({"title": "Bank login"}, False),
        ({"unusable": [{"title": "No link"}]}, True),
    ],
)
async def test_a_doubtful_reply_is_kept_for_a_minute_at_most(world, reply, kept):
    title = reply.get("title", "Sourdough starter")
    rows = [{"title": f"{title} {n}", "url": f"https://example.org/{n}"} for n in range(8)]
    world.stand_ins["searxng"].script(
        Reply.json(reply | {"results": rows + reply.get("unusable", [])})
    )
    search, cached = world.client("searxng"), []

    for _ in range(3):
        cached.append((await search.search("sourdough starter")).providers["searxng"].cached)
        await asyncio.sleep(35)

    assert cached == [False, True, kept]
