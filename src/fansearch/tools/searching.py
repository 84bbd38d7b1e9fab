"""The search tool: the same rows as text and as data, cut to fit together."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from fansearch.client import InternetSearch
from fansearch.notices import lead, reports
from fansearch.render import MARKS, render_rows
from fansearch.results import Results
from fansearch.tools.reply import Budget, Reply, brief_outcomes, clipped, joined, with_reports

_SUMMARY_TOKENS = range(200, 39, -10)  # below the last, rows are left out instead
_AUTHORS = 4
_ESSENTIAL = ("title", "snippet", "url", "id", *MARKS)


async def search(client: InternetSearch, arguments: dict[str, Any], budget: Budget) -> Reply:
    """The fullest reply that fits the budget."""
    results = await client.search(**arguments)
    if budget.shown != "text":
        results.answer = None  # Gemini's summary comes with kilobytes of HTML, meant for people
    fitting = (reply for reply in _ever_shorter(results, budget) if budget.excess(reply) <= 0)
    return next(fitting, None) or _cut(results, budget, [])


def summary(row: dict[str, Any]) -> str:
    """The snippet, led by what a host whose rows have fixed keys would otherwise lose."""
    marks = [mark for key, mark in MARKS.items() if row.get(key)]
    return joined(f"({'; '.join(marks)})" if marks else None, row["snippet"])


def _ever_shorter(results: Results, budget: Budget) -> Iterator[Reply]:
    yield _reply(joined(lead(results), budget.notes), reports(results), results.to_dict(), budget)

    def fit(rows: list[dict[str, Any]]) -> bool:
        return budget.excess(_cut(results, budget, rows)) <= 0

    rows = _shortened(results, _SUMMARY_TOKENS[-1])
    if fit(rows):
        at = bisect_left(_SUMMARY_TOKENS[:-1], True, key=lambda it: fit(_shortened(results, it)))
        yield _cut(results, budget, _shortened(results, _SUMMARY_TOKENS[at]))
    if count := bisect_left(range(1, len(rows)), True, key=lambda it: not fit(rows[:it])):
        yield _cut(results, budget, rows[:count])
    for row in rows[:1]:
        bare = {key: row[key] for key in _ESSENTIAL if key in row}
        yield _cut(results, budget, [bare])
        yield _cut(results, budget, [bare | {"title": clipped(row["title"], 20), "snippet": "…"}])


def _shortened(rows: list[dict[str, Any]], summary_tokens: int) -> list[dict[str, Any]]:
    return [
        row
        | {"snippet": clipped(row["snippet"], summary_tokens)}
        | ({"authors": row["authors"][:_AUTHORS]} if "authors" in row else {})
        for row in rows
    ]


def _cut(results: Results, budget: Budget, rows: list[dict[str, Any]]) -> Reply:
    data = Results(rows, providers=results.providers, answered=results.answered).to_dict()
    data["query"] = clipped(results.query, 40)
    data["providers"] = brief_outcomes(data["providers"])
    kept = f"{len(rows)} of {len(results)} rows" if len(rows) < len(results) else "shorter rows"
    notice = joined(
        clipped(lead(results), budget.tokens // 2),
        budget.notes,
        f"Cut to fit max_tokens: {kept}." if rows != results else None,
    )
    return _reply(notice, clipped(reports(results), budget.tokens // 8), data, budget)


def _reply(notice: str, reported: str, data: dict[str, Any], budget: Budget) -> Reply:
    if reported and budget.shown == "data":  # these hosts show the model no outcomes
        data["reports"] = reported
    fetched = with_reports(render_rows(data["results"]), reported)
    return Reply.of(notice, fetched, data, is_error=not data["answered"])
