"""Live progress on a terminal."""

import shutil
from collections.abc import Iterable

import click

from fansearch.results import Outcome, Results


def follow(snapshots: Iterable[Results]) -> Results:
    """Shows each provider's state on one line until the search ends, and gives its results."""
    results = Results()
    try:
        _show("Searching…")
        for results in snapshots:
            asked = {name: it for name, it in results.providers.items() if it.status != "skipped"}
            _show("  ".join(f"{name} {_mark(outcome)}" for name, outcome in asked.items()))
    finally:
        _show("")
    return results


def _mark(outcome: Outcome) -> str:
    return "…" if outcome.status == "late" else "✓" if outcome.answered else "✗"


def _show(line: str) -> None:
    """Over the last one. A line that wrapped could not be overwritten."""
    width = shutil.get_terminal_size().columns - 1
    click.echo(f"\r{line[:width]:<{width}}\r", nl=False, err=True)
