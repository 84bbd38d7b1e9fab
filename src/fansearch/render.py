"""Results as Markdown for a model: outages first, and never longer than the budget."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from fansearch import standing
from fansearch.checks import whole_number
from fansearch.notices import lead, preface
from fansearch.tokens import cut_to_tokens, fits, usable
from fansearch.untrusted import as_text

if TYPE_CHECKING:
    from fansearch.results import Results

SEPARATOR = "\n\n---\n\n"
MARKS = {  # a row's flags, in words
    **{str(flag): words for flag, words in standing.MARKS.items()},
    "snippet_generated": "written by a model, not quoted from the page",
    "unresolved": "a redirect link that could not be resolved",
    "undated": "undated",
}
_SHORTEST_SUMMARY = 40  # tokens; below this, leave rows out instead of cutting further


def render_results(results: Results, max_tokens: int | None = None) -> str:
    """Shortens summaries first and then leaves out rows, saying so. A URL is never cut."""
    if max_tokens is not None:
        max_tokens = whole_number("max_tokens", max_tokens)
    text = _page(results, preface(results), len(results), None)
    if max_tokens is None or fits(text, max_tokens := usable(max_tokens)):
        return text
    start = preface(results)
    if not fits(start, max_tokens // (4 if results else 1)):
        start = lead(results)
    if size := fullest(
        len(results), max_tokens, lambda *size: fits(_page(results, start, *size), max_tokens)
    ):
        return _page(results, start, *size)
    shortest = _page(results, start, 1, 0)
    return (
        shortest
        if fits(shortest, max_tokens)
        else cut_to_tokens(_page(results, start, 0, 0), max_tokens)
    )


def fullest(rows: int, max_tokens: int, fit: Callable[[int, int], bool]) -> tuple[int, int] | None:
    """The most rows that `fit`, and then the most tokens for each one's summary."""
    count = bisect_left(range(1, rows + 1), True, key=lambda it: not fit(it, _SHORTEST_SUMMARY))
    if not count:
        return None
    longer = range(_SHORTEST_SUMMARY + 1, max_tokens)
    return count, _SHORTEST_SUMMARY + bisect_left(longer, True, key=lambda it: not fit(count, it))


def _page(results: Results, start: str, count: int, summary_tokens: int | None) -> str:
    parts = [start, render_rows(results[:count], summary_tokens)]
    if results and summary_tokens is not None:
        parts.append(f"[Cut to fit: {count} of {len(results)} rows shown; … ends a cut summary.]")
    return "\n\n".join(filter(None, parts))


def render_rows(rows: Iterable[dict[str, Any]], summary_tokens: int | None = None) -> str:
    """One block for each row, with no notice before them."""
    return SEPARATOR.join(_block(row, summary_tokens) for row in rows)


def _block(row: dict[str, Any], summary_tokens: int | None) -> str:
    summary = as_text(row["snippet"])  # before it is cut, as escapes cost tokens
    if summary_tokens is not None and not fits(summary, summary_tokens):
        summary = cut_to_tokens(summary, summary_tokens).rstrip() + "…"
    if row.get("snippet_generated"):
        summary = f"({MARKS['snippet_generated']}) {summary}"
    lines = (
        f"### {row['title']}",
        f"Source: {row['url']}",
        f"Summary: {summary}",
        " | ".join([f"Id: {row['id']}", *facts(row)]),
    )
    return "\n".join(map(as_text, lines))  # a row cannot forge another


def facts(row: dict[str, Any]) -> Iterator[str]:
    """What is known of a row beyond its title, link and snippet."""
    yield from standing.marks(row)
    if "published" in row:
        yield f"Published: {row['published'][:10]}"
    yield from (MARKS[flag] for flag in ("undated", "unresolved") if row.get(flag))
    if authors := row.get("authors"):
        yield f"By: {', '.join(authors[:3])}{' et al.' if len(authors) > 3 else ''}"
    for key, label in (("venue", "In"), ("citations", "Cited"), ("doi", "DOI"), ("pdf_url", "PDF")):
        if row.get(key) not in (None, row["url"]):
            yield f"{label}: {row[key]}"
