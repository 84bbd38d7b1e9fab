"""Live progress on a terminal. Only this module pays for importing rich."""

from collections.abc import Iterable

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from fansearch.cli.display import colour_of
from fansearch.results import Results


def follow(snapshots: Iterable[Results]) -> Results:
    """Shows each provider's state until the search ends, and gives its results."""
    results = Results()
    with Live(Spinner("dots", "Searching"), console=Console(stderr=True), transient=True) as live:
        for results in snapshots:
            live.update(_table(results))
    return results


def _table(results: Results) -> Table:
    table = Table.grid(padding=(0, 2))
    for name, outcome in results.providers.items():
        if outcome.status == "late":
            table.add_row(Spinner("dots"), name)
        elif outcome.status != "skipped":
            mark, what = (
                ("✓", f"{outcome.count} rows") if outcome.answered else ("✗", outcome.status)
            )
            table.add_row(Text(mark, colour_of(outcome)), name, what, f"{outcome.seconds:.1f} s")
    return table
