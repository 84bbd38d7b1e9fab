"""The search tool: the same rows as text and as data, cut to fit together."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from fansearch.client import InternetSearch
from fansearch.render import MARKS, NOTHING_FOUND, notice, render_results
from fansearch.results import Results
from fansearch.tools.reply import Reply, Room, brief_outcomes, clipped, joined

Row = dict[str, Any]

_SUMMARY_TOKENS = range(200, 39, -10)  # below the last, rows are left out instead
_AUTHORS = 4
_ESSENTIAL = ("title", "snippet", "url", "id", *MARKS)


async def search(client: InternetSearch, arguments: dict[str, Any], room: Room) -> Reply:
    results = await client.search(**arguments)
    if room.shown != "text":
        results.answer = None  # Gemini's summary comes with kilobytes of HTML, meant for people
    fitting = (reply for reply in _ever_shorter(results, room) if room.excess(reply) <= 0)
    return next(fitting, None) or _cut(results, room, [])


def summary(row: Row) -> str:
    """The snippet, led by what a host whose rows have fixed keys would otherwise lose."""
    marks = [mark for key, mark in MARKS.items() if row.get(key)]
    return joined(f"({'; '.join(marks)})" if marks else None, row["snippet"])


def _ever_shorter(results: Results, room: Room) -> Iterator[Reply]:
    yield _reply(results, joined(notice(results), room.notes), results.to_dict())

    def fit(rows: list[Row]) -> bool:
        return room.excess(_cut(results, room, rows)) <= 0

    rows = _shortened(results, _SUMMARY_TOKENS[-1])
    if fit(rows):
        at = bisect_left(_SUMMARY_TOKENS[:-1], True, key=lambda it: fit(_shortened(results, it)))
        yield _cut(results, room, _shortened(results, _SUMMARY_TOKENS[at]))
    if count := bisect_left(range(1, len(rows)), True, key=lambda it: not fit(rows[:it])):
        yield _cut(results, room, rows[:count])
    for row in rows[:1]:
        bare = {key: row[key] for key in _ESSENTIAL if key in row}
        yield _cut(results, room, [bare])
        yield _cut(results, room, [bare | {"title": clipped(row["title"], 20), "snippet": "…"}])


def _shortened(rows: list[Row], summary_tokens: int) -> list[Row]:
    return [
        row
        | {"snippet": clipped(row["snippet"], summary_tokens)}
        | ({"authors": row["authors"][:_AUTHORS]} if "authors" in row else {})
        for row in rows
    ]


def _cut(results: Results, room: Room, rows: list[Row]) -> Reply:
    data = Results(rows, providers=results.providers, answered=results.answered).to_dict()
    data["query"] = clipped(results.query, 40)
    data["providers"] = brief_outcomes(data["providers"])
    kept = f"{len(rows)} of {len(results)} rows" if len(rows) < len(results) else "shorter rows"
    lead = joined(
        clipped(notice(results, brief=True), room.tokens // room.copies // 2),
        room.notes,
        f"Cut to fit max_tokens: {kept}." if rows != results else None,
    )
    return _reply(results, lead, data)


def _reply(results: Results, lead: str, data: dict[str, Any]) -> Reply:
    if results.answered and not results:
        lead = joined(lead, NOTHING_FOUND)
    # The lead has said all about dates and providers, so the blocks go without their own.
    rows = Results(data["results"], answered=True)
    blocks = render_results(rows).removeprefix(notice(rows)).lstrip() if rows else ""
    return Reply.of(lead, blocks, data, is_error=not results.answered)
