"""From a search's legs to `Results`: the ranked rows, and what became of each provider."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from time import monotonic

import orjson

from fansearch.engine.cache import ProviderResult
from fansearch.engine.fanout import Fanout, Leg
from fansearch.hit import Hit
from fansearch.query.filters import ENFORCED, date_fit, screen
from fansearch.query.model import Filter, Query
from fansearch.ranking.listing import Listing, Ranking
from fansearch.ranking.pipeline import rank_listings
from fansearch.results import Handling, Outcome, Results
from fansearch.store.codec import encode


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
        outcome = outcomes[name]
        outcome.reason = outcome.reason or "off_topic"
        outcome.detail = f"Its rows seem to answer another question. {outcome.detail}".strip()
    return Results(
        ranking.rows,
        query=query.typed,
        providers={name: outcomes[name] for name in names if name in outcomes} | outcomes,
        answered=_answered(fanout, outcomes),
        answer=orjson.loads(orjson.dumps(answer)),  # a copy, far quicker than deepcopy
    )


def _ranked(fanout: Fanout, listings: list[Listing]) -> Ranking:
    """A repeated search whose answers are the same cached ones is not ranked again."""
    order, rankings = fanout.order, fanout.runtime.rankings
    stamps = [it.call.harvest.gathered_at for it in fanout.legs if it.call.harvest is not None]
    if order.rows or not all(stamps):
        query = replace(order.query, max_results=order.rows) if order.rows else order.query
        return rank_listings(query, listings, explain=order.explain)
    key = (order.query, order.explain, *stamps, *[(it.provider, it.weight) for it in listings])
    if kept := rankings.get(key):
        rows, off_topic, dropped = orjson.loads(kept)
        return Ranking(rows, frozenset(off_topic), dropped)
    ranking = rank_listings(order.query, listings, explain=order.explain)
    rankings[key] = encode([ranking.rows, [*ranking.off_topic], ranking.dropped])
    return ranking


def _answered(fanout: Fanout, outcomes: dict[str, Outcome]) -> bool:
    web = [outcomes[channel.name] for channel in fanout.order.plan.asked if channel.web]
    if fanout.order.query.vertical != "scholar" and any(outcome.failed for outcome in web):
        return any(outcome.answered for outcome in web)
    return any(outcome.answered for outcome in outcomes.values())


def _answer(leg: Leg, harvest: ProviderResult, fanout: Fanout) -> Outcome:
    if not harvest.is_conclusive:
        return Outcome("error", "inconclusive", harvest.partial)
    outcome = Outcome("ok" if harvest.hits else "empty", cached=leg.call.cached)
    outcome.caveat = harvest.caveat
    if harvest.partial:
        outcome.reason, outcome.detail = "partial", harvest.partial
    elif leg.call.setback or not leg.call.done:
        outcome.reason = "partial"
        outcome.detail = f"The rest is missing. {_setback(leg, fanout).detail}"
    elif leg.channel.stand_in:
        outcome.detail = "It stands in, without a key, as no general-web provider is set up."
    return outcome


def _setback(leg: Leg, fanout: Fanout) -> Outcome:
    if setback := leg.call.setback or leg.held_by:
        return replace(setback)
    if not fanout.finished:
        return Outcome("late", "pending", "It is still working.")
    if fanout.order.time_left() <= 0:
        return Outcome("late", "deadline", "It was still working at the deadline.")
    return Outcome("late", "slow", 'It was still working; mode "thorough" waits for it.')


def _handling(leg: Leg, harvest: ProviderResult, query: Query) -> dict[str, Handling]:
    native = set(
        leg.channel.provider.applies(query) if harvest.applied is None else harvest.applied
    )
    if "date" in native and any(date_fit(query, it.published) == "outside" for it in harvest.hits):
        native.remove("date")  # it was asked to, and plainly did not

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
