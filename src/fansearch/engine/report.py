"""From a search's legs to `Results`: the ranked rows, and what became of each provider."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from time import monotonic
from typing import TypeVar

import orjson

from fansearch.engine import setbacks
from fansearch.engine.cache import Harvest
from fansearch.engine.fanout import Fanout, Leg
from fansearch.engine.setbacks import Refusal
from fansearch.hit import Hit
from fansearch.query.filters import ENFORCED, date_fit, screen
from fansearch.query.model import Filter, Query
from fansearch.ranking.listing import Listing, Ranking
from fansearch.ranking.pipeline import rank_listings
from fansearch.results import Handling, Outcome, Results

T = TypeVar("T")


def report(fanout: Fanout, names: Iterable[str]) -> Results:
    """`names` gives the order in which providers are listed."""
    order, query = fanout.order, fanout.order.query
    outcomes = {name: replace(outcome) for name, outcome in order.plan.skipped.items()}
    listings, answer = [], None
    for leg in fanout.legs:
        channel, harvest = leg.channel, leg.call.harvest
        outcome = _setback(leg, fanout) if harvest is None else _answer(leg, harvest, fanout)
        outcome.seconds = round(leg.ended_after or monotonic() - order.started_at, 3)
        outcome.stand_in = channel.stand_in
        outcomes[channel.name] = outcome
        if harvest is not None:
            outcome.filters = _handling(leg, harvest, query) if query.filters else {}
            dated = outcome.filters.get("date") == "native"
            hits = _newest(harvest.hits, query) if harvest.newest_first else harvest.hits
            outcome.count = len(hits)
            listings.append(
                Listing(channel.name, channel.weight, channel.provider.kind, hits, dated)
            )
            answer = answer or harvest.answer
    ranking = _ranked(fanout, listings)
    for name, dropped in ranking.dropped.items():
        outcomes[name].dropped = dropped
    for name in ranking.off_topic:
        outcomes[name].reason = "off_topic"
        outcomes[name].detail = "Its rows seem to answer another question."
    return Results(
        ranking.rows,
        query=query.typed,
        providers={name: outcomes[name] for name in names if name in outcomes} | outcomes,
        answered=_answered(fanout, outcomes),
        answer=_copy(answer),
    )


def _ranked(fanout: Fanout, listings: list[Listing]) -> Ranking:
    """A repeated search whose answers are the same cached ones is not ranked again."""
    order, rankings = fanout.order, fanout.runtime.rankings
    stamps = [it.call.harvest.gathered_at for it in fanout.legs if it.call.harvest is not None]
    if not all(stamps):
        return rank_listings(order.query, listings, explain=order.explain)
    key = (order.query, order.explain, *stamps, *[(it.provider, it.weight) for it in listings])
    if (ranking := rankings.get(key)) is None:
        ranking = rankings[key] = rank_listings(order.query, listings, explain=order.explain)
    return replace(ranking, rows=_copy(ranking.rows))


def _copy(data: T) -> T:
    """Of JSON-ready data, ten times faster than `deepcopy`."""
    copied: T = orjson.loads(orjson.dumps(data))
    return copied


def _answered(fanout: Fanout, outcomes: dict[str, Outcome]) -> bool:
    web = [outcomes[leg.channel.name] for leg in fanout.legs if leg.web]
    if fanout.order.query.vertical != "scholar" and any(outcome.failed for outcome in web):
        return any(outcome.answered for outcome in web)
    return any(outcome.answered for outcome in outcomes.values())


def _answer(leg: Leg, harvest: Harvest, fanout: Fanout) -> Outcome:
    if not harvest.is_conclusive:
        return Outcome("error", "inconclusive", harvest.partial)
    outcome = Outcome("ok" if harvest.hits else "empty", cached=leg.call.cached)
    if harvest.partial:
        outcome.reason, outcome.detail = "partial", harvest.partial
    elif leg.call.setback or not leg.call.done:
        outcome.reason = "partial"
        outcome.detail = f"The rest is missing. {_setback(leg, fanout).detail}"
    elif leg.channel.stand_in:
        outcome.detail = "It stands in, without a key, as no general-web provider is set up."
    return outcome


def _setback(leg: Leg, fanout: Fanout) -> Outcome:
    setback = leg.call.setback
    if isinstance(setback, Refusal):
        return replace(setback.outcome)
    if setback:
        detail = setbacks.describe(setback)
        if rest := setbacks.rest_after(setback):
            detail += f" {setbacks.come_back_in(rest)}"
        return Outcome(setbacks.status_of(setback.reason), setback.reason, detail)
    if leg.held_by:
        return replace(leg.held_by.outcome)
    if not fanout.finished:
        return Outcome("late", "pending", "It is still working.")
    if fanout.order.time_left() <= 0:
        return Outcome("late", "deadline", "It was still working at the deadline.")
    return Outcome("late", "slow", 'It was still working; mode "thorough" waits for it.')


def _handling(leg: Leg, harvest: Harvest, query: Query) -> dict[str, Handling]:
    native = leg.channel.provider.applies(query).difference(harvest.lost_filters)

    def handling(kind: Filter) -> Handling:
        if kind in native:
            return "native"
        uncheckable = kind == "date" and not all(hit.published for hit in harvest.hits)
        return "enforced" if kind in ENFORCED and not uncheckable else "not_honoured"

    return {kind: handling(kind) for kind in sorted(query.filters)}


def _newest(feed: Sequence[Hit], query: Query) -> Sequence[Hit]:
    """Filters first: cutting first could leave nothing that passes them."""
    passing = [hit for hit in screen(query, feed) if date_fit(query, hit.published) != "outside"]
    return passing[: query.max_results] or feed
