"""Several phrasings of one question, searched at once and reported as one search."""

from collections.abc import Coroutine, Iterable, Sequence
from dataclasses import replace
from typing import Any

import anyio

from fansearch.engine.cache import remember_ids
from fansearch.engine.request import SearchRequest
from fansearch.engine.search import Engine, OnProgress
from fansearch.ranking.fusion import fuse
from fansearch.results import Outcome, Results


def search(
    engine: Engine, request: SearchRequest, on_progress: OnProgress = None
) -> Coroutine[Any, Any, Results]:
    """The results of the request and of its further phrasings, if it has any."""
    if request.phrasings:
        return _search_all(engine, request, on_progress)
    return engine.search(request, on_progress)


async def _search_all(engine: Engine, request: SearchRequest, on_progress: OnProgress) -> Results:
    requests = (request, *request.phrasings)
    latest = [Results() for _ in requests]

    async def run(place: int) -> None:
        def note(results: Results) -> None:
            latest[place] = results
            if on_progress and latest[0].providers:
                on_progress(_combined(request, latest))

        one = replace(requests[place], started_at=request.started_at, deadline=request.deadline)
        latest[place] = await engine.search(one, on_progress and note)

    async with anyio.create_task_group() as group:
        for place in range(len(requests)):
            group.start_soon(run, place)
    results = _combined(request, latest)
    remember_ids(*engine.stores(), results)  # a fused row may have gained a PDF
    return results


def _combined(request: SearchRequest, parts: Sequence[Results]) -> Results:
    main = parts[0]
    names = dict.fromkeys(name for part in parts for name in part.providers)
    rows = fuse(request.query, parts)
    return Results(
        rows,
        query=main.query,
        providers={name: _outcome(part.providers.get(name) for part in parts) for name in names},
        answered=main.answered or any(part and part.answered for part in parts),
        answer=main.answer,
        texts={
            row["id"]: [text for part in parts for text in part.texts.get(row["id"], ())]
            for row in rows
        },
    )


def _outcome(of_each: Iterable[Outcome | None]) -> Outcome:
    """One provider's outcome over all phrasings. It is `partial` where it missed some."""
    outcomes = [outcome for outcome in of_each if outcome]
    answers = [outcome for outcome in outcomes if outcome.answered]
    if not answers:
        return outcomes[0]
    total = replace(
        max(answers, key=lambda it: (it.count > 0, it.reason != "off_topic")),
        count=sum(it.count for it in answers),
        dropped=sum(it.dropped for it in answers),
        seconds=max(it.seconds for it in answers),
        cached=all(it.cached for it in answers),
    )
    if missed := [outcome for outcome in outcomes if outcome.failed]:
        share = f"It answered {len(answers)} of {len(answers) + len(missed)} phrasings."
        total.reason, total.detail = "partial", f"{share} {missed[0].detail}"
    return total
