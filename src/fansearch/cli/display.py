"""Results for a person. click drops the colours where the output is not a terminal."""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

import click

from fansearch.errors import NOT_SEARCHED
from fansearch.notices import caveats, found_nothing, nothing_to_cite, remarks
from fansearch.render import facts
from fansearch.results import Results
from fansearch.text import INVISIBLE
from fansearch.untrusted import one_line

_CONTROL = re.compile(rf"[\x0b-\x1f\x85\u2028\u2029]|{INVISIBLE.pattern}")
_SNIPPET_LENGTH = 280
_REFUSALS = {"bad_key", "quota", "bad_query", "rate_limit", "paced", "daily_limit", "uncounted"}


def inert(text: str) -> str:
    """Others' text must not drive the terminal, nor hide or reorder what is on it."""
    return _CONTROL.sub("", text)


def print_json(value: Any, *, indent: int | None = 2) -> None:
    """As UTF-8, with escapes for the characters that terminals or `splitlines()` act on."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    click.echo(_CONTROL.sub(lambda it: json.dumps(it[0])[1:-1], text))


def print_rows(results: Results) -> None:
    """The numbered rows, and then any summary by Gemini."""
    lines = [line for place, row in enumerate(results, 1) for line in _row(place, row)]
    if results.answer:
        lines.append(click.style("Gemini's summary (a model's words, not a source's):", bold=True))
        lines.append(inert(results.answer["text"]))
        if queries := results.answer.get("search_queries"):
            lines.append(click.style(one_line(f"It searched for: {'; '.join(queries)}"), dim=True))
        lines.append("")
    if lines:
        click.echo("\n".join(lines))


def _row(place: int, row: dict[str, Any]) -> Iterator[str]:
    yield click.style(f"{place:>2}. {one_line(row['title'])}", bold=True)
    yield "    " + click.style(one_line(row["url"]), fg="cyan")
    if snippet := one_line(row["snippet"]):
        cut = snippet[:_SNIPPET_LENGTH].rstrip() + "…" * (len(snippet) > _SNIPPET_LENGTH)
        yield _wrapped(f"(Gemini's words) {cut}" if row.get("snippet_generated") else cut)
    about = [", ".join(row["sources"]), f"id {row['id']}", *facts(row)]
    yield click.style(_wrapped(one_line(" · ".join(about))), dim=True)
    if explanation := row.get("explain"):
        yield click.style(_wrapped(f"score {row['score']:.3g}: {_flat(explanation)}"), fg="yellow")
    yield ""


def _flat(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(
            f"{name} ({_flat(part)})" if isinstance(part, Mapping) else f"{name} {_flat(part)}"
            for name, part in value.items()
        )
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def _wrapped(text: str) -> str:
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else 100
    return textwrap.fill(
        text, width, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False
    )


def print_outcomes(results: Results) -> None:
    """One line on who answered and who did not, and then what each failure needs."""
    outcomes = results.providers
    answered = [
        f"{name} {it.count}{' (cached)' * it.cached}"
        for name, it in outcomes.items()
        if it.answered
    ]
    failed = [f"{name} ({it.status})" for name, it in outcomes.items() if it.failed]
    not_needed = [name for name, it in outcomes.items() if it.reason == "not_needed"]
    skipped = [name for name, it in outcomes.items() if it.status == "skipped" and not it.failed]
    parts = [
        click.style(f"{label}: {', '.join(names)}.", fg=colour)
        for label, names, colour in (
            (
                "Answered",
                answered or ["nobody"],
                "green" if answered else "red" if failed else None,
            ),
            ("No answer", failed, "red"),
            ("Not waited for", not_needed, "bright_black"),
            ("Skipped", skipped, "bright_black"),
        )
        if names
    ]
    lines = [" ".join(parts)]
    lines += [
        f"  {name}: {one_line(why)}"
        for name, why in results.failures.items()
        if not results.answered or (outcomes[name].failed and outcomes[name].status != "late")
    ]
    lines += [f"  {name}: {one_line(text)}" for text, name in caveats(results)]
    lines += remarks(results)
    click.echo("\n".join([*lines, *_verdict(results)]), err=True)


def _verdict(results: Results) -> Iterator[str]:
    if results.answered:
        if not results:
            yield "Nothing found." if found_nothing(results) else nothing_to_cite(results)
        return
    if not results.searched:
        yield click.style(NOT_SEARCHED, bold=True)
        return
    yield click.style(
        "The search is unavailable: this does not mean that nothing exists.", bold=True
    )
    failed = {outcome.reason for outcome in results.providers.values() if outcome.failed}
    if failed - {"daily_limit"} and not any(
        outcome.answered for outcome in results.providers.values()
    ):
        what = "could be reached" if failed - _REFUSALS else "would answer"
        yield f'No provider {what}. To try it with no network: fansearch --demo "query"'
