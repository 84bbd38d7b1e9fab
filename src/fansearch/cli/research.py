import sys
from typing import Any

import click

from fansearch.cli import display, options
from fansearch.cli.session import UNANSWERED, client
from fansearch.tools.arguments import split_urls


def _urls(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str] | None:
    return [url for text in given for url in split_urls(text)] or None


@click.command("research")
@click.argument("query", nargs=-1, required=True)
@click.option("--max-tokens", default=4000, help="A bound on the whole reply.")
@click.option(
    "--urls",
    "--url",
    multiple=True,
    callback=_urls,
    metavar="URL",
    help="Read this URL, identifier or id, and search nothing. Give it up to 20 times.",
)
@options.queries
@options.search_options
@options.as_json
@options.demo
def command(query: tuple[str, ...], as_json: bool, demo: bool, **arguments: Any) -> None:
    """Search, read the top sources, and print their best passages."""
    with client(demo) as search:
        research = search.research(" ".join(query), **arguments)
    if as_json:
        display.print_json(research)
    else:
        click.echo(display.inert(research.to_markdown()))
    none_readable = research["failed"] and not research["sources"]
    sys.exit(0 if research["answered"] and not none_readable else UNANSWERED)
