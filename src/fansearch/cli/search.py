import sys
from typing import Any

import click

from fansearch.cli import display, options
from fansearch.cli.session import DEMO_NOTICE, UNANSWERED, client


@click.command("search")
@click.argument("query", nargs=-1, required=True)
@options.queries
@options.search_options
@options.as_json
@click.option("--markdown", is_flag=True, help="Print Markdown for a model.")
@click.option("--max-tokens", type=click.IntRange(1), help="A bound on the Markdown.")
@click.option("--bibtex", is_flag=True, help="Print the rows as BibTeX.")
@options.demo
def command(
    query: tuple[str, ...],
    as_json: bool,
    markdown: bool,
    max_tokens: int | None,
    bibtex: bool,
    demo: bool,
    **arguments: Any,
) -> None:
    """Search all providers at once. This is the default command."""
    if as_json and (markdown or max_tokens):
        raise click.UsageError("--json goes with neither --markdown nor --max-tokens.")
    if bibtex and (as_json or markdown or max_tokens):
        raise click.UsageError("--bibtex goes with none of --json, --markdown and --max-tokens.")
    with client(demo) as search:
        if sys.stderr.isatty():
            from fansearch.cli.progress import follow

            results = follow(search.stream(" ".join(query), **arguments))
        else:
            results = search.search(" ".join(query), **arguments)
        if as_json:
            display.print_json(results.to_dict() | ({"demo": DEMO_NOTICE} if demo else {}))
        elif bibtex:
            click.echo(results.to_bibtex(), nl=False)
        elif markdown or max_tokens:
            click.echo(f"{DEMO_NOTICE}\n\n" * demo + display.inert(results.to_markdown(max_tokens)))
        else:
            display.print_rows(results)
        display.print_outcomes(results)
    sys.exit(0 if results.answered else UNANSWERED)
