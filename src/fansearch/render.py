"""Results as text for a model: outages first, and never longer than the budget."""

from collections.abc import Iterator
from typing import Any

from fansearch.results import Outcome, Results
from fansearch.tokens import cut_to_tokens, estimate_tokens

SEPARATOR = "\n\n---\n\n"
NOTHING_FOUND = "No results found. The providers answered, and there is nothing to cite."
MARKS = {  # a row's flags, in words
    "snippet_generated": "written by a model, not quoted from the page",
    "unresolved": "a redirect link that could not be resolved",
    "undated": "undated",
}
_LONGEST_DETAIL = 300  # characters
_SHORTEST_SUMMARY = 40  # tokens; below this, leave rows out instead of cutting further


def notice(results: Results, *, brief: bool = False) -> str:
    """One line on whatever keeps the rows from being the whole truth; empty if nothing does."""
    return " ".join(" ".join([*_outages(results, brief), *remarks(results, brief=brief)]).split())


def _outages(results: Results, brief: bool) -> Iterator[str]:
    outcomes = results.providers
    if not results.answered:
        yield (
            "SEARCH UNAVAILABLE: this is an outage, not a sign that nothing exists. "
            + ("No web provider answered, so the rows are incomplete. " if results else "")
            + "Try again later, or tell the user."
        )
    failed = [name for name in results.failures if outcomes[name].failed or not results.answered]
    if failed:
        reasons = (f"{name} ({_why(outcomes[name], brief, results.answered)})" for name in failed)
        yield f"No answer from {'; '.join(reasons)}."


def remarks(results: Results, *, brief: bool = False) -> Iterator[str]:
    """What a reader should know of the rows that did come."""
    outcomes = results.providers
    if names := _with_reason(outcomes, "partial"):
        parts = names if brief else [f"{name} ({_detail(outcomes[name])})" for name in names]
        yield f"Only part of an answer from {'; '.join(parts)}."
    if names := _with_reason(outcomes, "off_topic"):
        yield f"The rows from {', '.join(names)} look unrelated to the query."
        if len(names) == sum(outcome.count > 0 for outcome in outcomes.values()):
            yield "No other rows came."
    for name, outcome in outcomes.items():
        if outcome.stand_in:
            yield f"No web provider is set up, so the query went to {name}, without a key."
    ignoring: dict[str, list[str]] = {}
    for name, outcome in outcomes.items():
        for kind, handling in outcome.filters.items():
            if handling == "not_honoured" and outcome.count > outcome.dropped:
                ignoring.setdefault(kind, []).append(name)
    for kind, names in ignoring.items():
        yield f"The {kind} filter was not honoured by {', '.join(names)}."
    if dropped := sum(outcome.dropped for outcome in outcomes.values()):
        yield f"Dropped {dropped} row{'s' * (dropped > 1)} that broke a filter."
    if any(row.get("undated") for row in results):
        yield "Rows marked undated may lie outside the dates asked for."


def _with_reason(outcomes: dict[str, Outcome], reason: str) -> list[str]:
    return [name for name, outcome in outcomes.items() if outcome.reason == reason]


def _why(outcome: Outcome, brief: bool, answered: bool) -> str:
    plain = outcome.reason in (None, outcome.status, "rate_limit")
    label = outcome.status if plain else f"{outcome.status}, {outcome.reason}"
    routine = answered and (outcome.status == "late" or outcome.reason == "paced")
    return label if brief or routine or not outcome.detail else f"{label}: {_detail(outcome)}"


def _detail(outcome: Outcome) -> str:
    """A long one loses its middle: its end says what to do, and when to come back."""
    text, half = outcome.detail.rstrip("."), _LONGEST_DETAIL // 2
    return text if len(text) <= _LONGEST_DETAIL else f"{text[:half]}…{text[-half:]}"


def render_results(results: Results, max_tokens: int | None = None) -> str:
    """Shortens summaries first and then leaves out rows, saying so. A URL is never cut."""
    if max_tokens is not None and (not isinstance(max_tokens, int) or max_tokens < 1):
        raise ValueError(f"max_tokens must be a whole number above 0, not {max_tokens!r}.")
    lead = notice(results)
    text = _page(results, lead, len(results), None)
    if max_tokens is None or estimate_tokens(text) <= max_tokens:
        return text
    lead = notice(results, brief=True)
    bare = [estimate_tokens(_block(row, 0) + SEPARATOR) for row in results]
    for count in range(len(results), 0, -1):
        spare = max_tokens - estimate_tokens(_page(results, lead, 0, 0)) - sum(bare[:count])
        if spare // count >= _SHORTEST_SUMMARY or (count == 1 and spare >= 0):
            text = _page(results, lead, count, spare // count)
            if estimate_tokens(text) <= max_tokens:
                return text
    return cut_to_tokens(_page(results, lead, 0, 0), max_tokens)


def _page(results: Results, lead: str, count: int, summary_tokens: int | None) -> str:
    parts = [lead, SEPARATOR.join(_block(row, summary_tokens) for row in results[:count])]
    if not results and results.answered:
        parts.append(NOTHING_FOUND)
    if results and summary_tokens is not None:
        parts.append(f"[Cut to fit: {count} of {len(results)} rows shown; … ends a cut summary.]")
    return "\n\n".join(filter(None, parts))


def _block(row: dict[str, Any], summary_tokens: int | None) -> str:
    summary = row["snippet"]
    if summary_tokens is not None and estimate_tokens(summary) > summary_tokens:
        summary = cut_to_tokens(summary, summary_tokens).rstrip() + "…"
    if row.get("snippet_generated"):
        summary = f"({MARKS['snippet_generated']}) {summary}"
    lines = (
        f"### {row['title']}",
        f"Source: {row['url']}",
        f"Summary: {summary}",
        " | ".join([f"Id: {row['id']}", *facts(row)]),
    )
    return "\n".join(" ".join(line.split()) for line in lines)  # a row cannot forge another


def facts(row: dict[str, Any]) -> Iterator[str]:
    """What is known of a row beyond its title, link and snippet."""
    if "published" in row:
        yield f"Published: {row['published'][:10]}"
    yield from (MARKS[flag] for flag in ("undated", "unresolved") if row.get(flag))
    if authors := row.get("authors"):
        yield f"By: {', '.join(authors[:3])}{' et al.' if len(authors) > 3 else ''}"
    for key, label in (("venue", "In"), ("citations", "Cited"), ("doi", "DOI"), ("pdf_url", "PDF")):
        if row.get(key) not in (None, row["url"]):
            yield f"{label}: {row[key]}"
