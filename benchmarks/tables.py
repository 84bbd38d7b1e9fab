"""Markdown tables, ready to paste into the docs."""

from collections.abc import Iterable, Sequence


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Each row as soon as it is measured."""
    print(f"\n| {' | '.join(headings)} |\n{'| --- ' * len(headings)}|")
    for cells in rows:
        print(f"| {' | '.join(cells)} |", flush=True)
