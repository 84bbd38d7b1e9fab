import sys
from collections.abc import Callable
from typing import Any, TextIO

import click

from fansearch.cli import display, options
from fansearch.cli.session import UNANSWERED, client
from fansearch.engine.request import MAX_BATCH
from fansearch.query.parse import MAX_QUERY_LENGTH, parse_query
from fansearch.results import Results


@click.command("batch")
@click.argument("file", type=click.File(encoding="utf-8-sig"))
@options.search_options
@click.option("--concurrency", default=16, help="Searches at a time.")
@options.demo
def command(file: TextIO, demo: bool, **arguments: Any) -> None:
    """Search each line of FILE (- for stdin) and print JSON Lines, in order."""
    with client(demo) as search:
        queries = _queries(file)
        hidden = not sys.stderr.isatty()
        with click.progressbar(
            length=len(queries), label="Searching", show_pos=True, file=sys.stderr, hidden=hidden
        ) as bar:
            batch = search.search_many(queries, on_result=_in_order(bar.update), **arguments)
    unanswered = sum(not results.answered for results in batch)
    click.echo(f"{len(batch) - unanswered} of {len(batch)} searches were answered.", err=True)
    sys.exit(UNANSWERED if unanswered else 0)


def _queries(file: TextIO) -> list[str]:
    most = MAX_BATCH * MAX_QUERY_LENGTH
    try:
        text = file.read(most + 1)
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise ValueError("The file is not UTF-8 text: save it as UTF-8.")
    if len(text) > most:
        raise ValueError(f"The file is too long: a batch holds at most {MAX_BATCH:,} queries.")
    lines = {
        number: line.strip() for number, line in enumerate(text.split("\n"), 1) if line.strip()
    }
    for number, line in lines.items():
        try:
            parse_query(line)
        except ValueError as error:
            raise ValueError(f"Line {number}: {error}") from None
    if not lines:
        raise ValueError("The file holds no query: write one on each line.")
    return list(lines.values())


def _in_order(advance: Callable[[int], None]) -> Callable[[int, Results], None]:
    """Prints each search's line as soon as all those before it are out."""
    ahead: dict[int, Results] = {}
    printed = 0

    def print_ready(place: int, results: Results) -> None:
        nonlocal printed
        ahead[place] = results
        while printed in ahead:
            display.print_json(ahead.pop(printed).to_dict(), indent=None)
            printed += 1
        advance(1)

    return print_ready
