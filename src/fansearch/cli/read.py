import sys
from typing import Any

import click

from fansearch.cli import display, options
from fansearch.cli.session import UNANSWERED, client
from fansearch.untrusted import as_text, one_line


@click.command("read")
@click.argument("url")
@click.option("--query", help="With --max-tokens: give the passages that best answer this.")
@click.option("--max-tokens", type=int, help="A bound on the text.")
@click.option("--offset", default=0, help="Where to continue a page that was cut.")
@click.option("--deadline", type=float, metavar="SECONDS", help="Give up by then.")
@options.fresh
@options.as_json
def command(url: str, as_json: bool, **arguments: Any) -> None:
    """Print a page or PDF as Markdown. URL may be a row's id."""
    with client() as search:
        page = search.extract_content(url, **arguments)
    if as_json:
        display.print_json(page)
    elif page["success"]:
        untitled = page["title"] and page["title"] not in page["content"][:500]
        heading = f"# {as_text(page['title'])}\n\n" if untitled and not arguments["offset"] else ""
        click.echo(display.inert(heading + page["content"]))
    if not page["success"]:
        click.echo(one_line(f"Not read ({page['error_type']}): {page['error']}"), err=True)
        sys.exit(UNANSWERED)
    if note := page.get("note"):
        click.echo(display.inert(note), err=True)
    if offset := page.get("next_offset"):
        click.echo(f"There is more: continue with --offset {offset}", err=True)
