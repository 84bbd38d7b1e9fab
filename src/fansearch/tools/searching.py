"""The search tool: the same rows as text and as data, cut to fit together."""

from bisect import bisect_left
from typing import Any

from fansearch.client import InternetSearch
from fansearch.render import NOTHING_FOUND, notice, render_results
from fansearch.results import Results
from fansearch.tools.reply import Reply, Room, brief_outcomes, clipped, joined

_SUMMARY_TOKENS = (200, 120, 80, 60, 40)  # below the last, rows are left out instead


async def search(client: InternetSearch, arguments: dict[str, Any], room: Room) -> Reply:
    results = await client.search(**arguments)
    if room.shown != "text":
        results.answer = None  # Gemini's summary comes with kilobytes of HTML, meant for people
    whole = _reply(results, joined(notice(results), room.notes), results.to_dict())
    if room.excess(whole) <= 0:
        return whole

    def cut(count: int, summary_tokens: int) -> Reply:
        return _cut(results, room, count, summary_tokens)

    for tokens in _SUMMARY_TOKENS:
        if room.excess(reply := cut(len(results), tokens)) <= 0:
            return reply
    counts = range(1, len(results))
    count = bisect_left(counts, True, key=lambda count: room.excess(cut(count, tokens)) > 0)
    if not count and results and room.excess(bare := cut(1, 0)) <= 0:
        return bare
    return cut(count, tokens)


def _cut(results: Results, room: Room, count: int, summary_tokens: int) -> Reply:
    rows = [row | {"snippet": clipped(row["snippet"], summary_tokens)} for row in results[:count]]
    data = Results(rows, providers=results.providers, answered=results.answered).to_dict()
    data["query"] = clipped(results.query, 40)
    data["providers"] = brief_outcomes(data["providers"])
    shorter = rows != results
    lead = joined(
        clipped(notice(results, brief=True), room.tokens // room.copies // 2),
        room.notes,
        f"Cut to fit max_tokens: {count} of {len(results)} rows shown." if shorter else None,
    )
    return _reply(results, lead, data)


def _reply(results: Results, lead: str, data: dict[str, Any]) -> Reply:
    if results.answered and not results:
        lead = joined(lead, NOTHING_FOUND)
    # The lead has said all about dates and providers, so the blocks are rendered without them.
    rows = Results(data["results"], answered=True)
    blocks = render_results(rows).removeprefix(notice(rows)).lstrip() if rows else ""
    return Reply.of(lead, blocks, data, is_error=not results.answered)
