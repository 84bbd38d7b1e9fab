"""The search tool: the same rows as text and as data, cut to fit together."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from fansearch.client import InternetSearch
from fansearch.notices import lead, reports
from fansearch.render import MARKS, fullest, render_rows
from fansearch.results import Results
from fansearch.text import together
from fansearch.tools.exporting import bibtex_reply
from fansearch.tools.reply import Budget, ToolReply, brief_outcomes, clipped, with_reports

_BARE_SUMMARY = 40  # tokens, where not even one whole row fits
_AUTHORS = 4
_ESSENTIAL = ("title", "snippet", "url", "id", *MARKS)


async def search(client: InternetSearch, arguments: dict[str, Any], budget: Budget) -> ToolReply:
    """The fullest reply that fits the budget."""
    as_bibtex = arguments.pop("bibtex", False)
    results = await client.search(**arguments)
    if as_bibtex:
        return bibtex_reply(results, budget)
    if budget.shown != "text":
        results.answer = None  # Gemini's summary comes with kilobytes of HTML, meant for people
    fitting = (reply for reply in _ever_shorter(results, budget) if budget.excess(reply) <= 0)
    return next(fitting, None) or _cut(results, budget, [])


def summary(row: dict[str, Any]) -> str:
    """The snippet, led by what a host whose rows have fixed keys would otherwise lose."""
    marks = [mark for key, mark in MARKS.items() if row.get(key)]
    return together(f"({'; '.join(marks)})" if marks else None, row["snippet"])


def _ever_shorter(results: Results, budget: Budget) -> Iterator[ToolReply]:
    yield _reply(together(lead(results), budget.notes), reports(results), results.to_dict(), budget)

    @cache  # the very reply that was measured, as each has a random tag
    def cut(count: int, summary_tokens: int) -> ToolReply:
        return _cut(results, budget, _shortened(results[:count], summary_tokens))

    if size := fullest(len(results), budget.tokens, lambda *it: budget.excess(cut(*it)) <= 0):
        yield cut(*size)
    for row in _shortened(results[:1], _BARE_SUMMARY):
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


def _cut(results: Results, budget: Budget, rows: list[dict[str, Any]]) -> ToolReply:
    data = Results(rows, providers=results.providers, answered=results.answered).to_dict()
    data["query"] = clipped(results.query, 40)
    data["providers"] = brief_outcomes(data["providers"])
    kept = f"{len(rows)} of {len(results)} rows" if len(rows) < len(results) else "shorter rows"
    notice = together(
        clipped(lead(results), budget.tokens // 2),
        budget.notes,
        f"Cut to fit max_tokens: {kept}." if rows != results else None,
    )
    return _reply(notice, clipped(reports(results), budget.tokens // 8), data, budget)


def _reply(notice: str, reported: str, data: dict[str, Any], budget: Budget) -> ToolReply:
    if reported and budget.shown == "data":  # these hosts show the model no outcomes
        data["reports"] = reported
    fetched = with_reports(render_rows(data["results"]), reported)
    return ToolReply.of(notice, fetched, data, is_error=not data["answered"])
