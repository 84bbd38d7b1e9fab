"""From each provider's result to `Results`: the ranked rows, and what became of each provider."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from fansearch import clock, json_codec
from fansearch.engine import cache
from fansearch.engine.fetch import ProviderResult
from fansearch.engine.request import SearchRequest
from fansearch.hit import Hit
from fansearch.query.filters import ENFORCED, date_fit, screen
from fansearch.query.model import Filter, Query
from fansearch.ranking.listing import Listing
from fansearch.ranking.pipeline import rank_listings
from fansearch.results import Handling, Outcome, Results
from fansearch.store.protocol import Store


def build_results(
    request: SearchRequest, found: Sequence[ProviderResult], names: Iterable[str], store: Store
) -> Results:
    """`names` gives the order of the providers. Pages that prove off topic expire sooner."""
    query, now = request.query, clock.monotonic()
    outcomes = {name: replace(outcome) for name, outcome in request.skipped.items()}
    listings, answer = [], None
    for result in found:
        provider, hits = result.provider, result.hits
        outcome = outcomes[provider.name] = _outcome(result, hits, query)
        outcome.seconds = round(min(result.ended_at, now) - request.started_at, 3)
        outcome.stand_in = provider.is_fallback
        if outcome.answered:
            *_, last = result.pages.values()
            hits = _newest(hits, query) if last.newest_first else hits
            outcome.count, answer = len(hits), answer or last.answer
            dated = outcome.filters.get("date") == "native"
            listings.append(Listing(provider.name, provider.weight, provider.api.kind, hits, dated))
    wanted = replace(query, max_results=request.rows) if request.rows else query
    ranking = rank_listings(wanted, listings, explain=request.explain)
    for result in found:
        outcome = outcomes[result.provider.name]
        outcome.dropped = ranking.dropped.get(result.provider.name, 0)
        if result.provider.name in ranking.off_topic:
            outcome.reason = outcome.reason or "off_topic"
            outcome.detail = f"Its rows seem to answer another question. {outcome.detail}".strip()
            for key, page in result.pages.items():
                seconds = cache.lifetime(result.provider, query)
                cache.save_page(store, key, page, seconds, off_topic=True)
    web = [outcomes[it.provider.name] for it in found if it.provider.web]
    needs_the_web = query.vertical != "scholar" and any(outcome.failed for outcome in web)
    return Results(
        ranking.rows,
        query=query.typed,
        providers={name: outcomes[name] for name in names if name in outcomes} | outcomes,
        answered=any(it.answered for it in (web if needs_the_web else outcomes.values())),
        answer=answer and json_codec.loads(json_codec.dumps(answer)),  # quicker than deepcopy
        texts=ranking.texts,
    )


def _outcome(result: ProviderResult, hits: Sequence[Hit], query: Query) -> Outcome:
    pages = list(result.pages.values())
    if result.error and not hits:
        return replace(result.error)
    partial = next((page.partial for page in pages if page.partial), "")
    if partial and not hits:
        return Outcome("error", "inconclusive", partial)
    outcome = Outcome("ok" if hits else "empty", cached=result.cached)
    outcome.caveat = next((page.caveat for page in pages if page.caveat), "")
    outcome.total = sum(page.total or 0 for page in pages) or None
    if partial:
        outcome.reason, outcome.detail = "partial", partial
    elif result.error:
        outcome.reason, outcome.detail = "partial", f"The rest is missing. {result.error.detail}"
    elif result.provider.is_fallback:
        outcome.detail = "It was asked without a key, as no general-web provider is set up."
    if query.filters:
        applied = pages[-1].applied
        native = result.provider.api.applies(query) if applied is None else applied
        outcome.filters = _handling(set(native), hits, query)
    return outcome


def _handling(native: set[Filter], hits: Sequence[Hit], query: Query) -> dict[str, Handling]:
    if "date" in native and any(date_fit(query, hit.published) == "outside" for hit in hits):
        native.remove("date")  # it was asked to, and plainly did not

    def handling(kind: Filter) -> Handling:
        if kind in native:
            return "native"
        uncheckable = kind == "date" and not all(hit.published for hit in hits)
        return "enforced" if kind in ENFORCED and not uncheckable else "not_honoured"

    return {kind: handling(kind) for kind in sorted(query.filters)}


def _newest(feed: list[Hit], query: Query) -> list[Hit]:
    """Filters first: cutting first could leave nothing that passes them."""
    passing = [hit for hit in screen(query, feed) if date_fit(query, hit.published) != "outside"]
    return passing[: query.max_results] or feed
