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
@click.option("--section", metavar="HEADING", help="Only this section.")
@click.option("--page", type=int, help="Only this page of a PDF.")
@click.option("--deadline", type=float, metavar="SECONDS", help="Give up by then.")
@options.fresh
@options.as_json
@options.demo
def command(url: str, as_json: bool, demo: bool, **arguments: Any) -> None:
    """Print a page or PDF as Markdown. URL may be a DOI, arXiv id, PMID or row's id."""
    with client(demo) as search:
        page = search.extract_content(url, **arguments)
    if as_json:
        display.print_json(page)
    elif page["success"]:
        untitled = page["title"] and page["title"] not in page["content"][:500]
        is_part = arguments["offset"] or page.keys() & {"section", "page"}
        heading = f"# {as_text(page['title'])}\n\n" if untitled and not is_part else ""
        click.echo(display.inert(heading + page["content"]))
    if not page["success"]:
        click.echo(one_line(f"Not read ({page['error_type']}): {page['error']}"), err=True)
        sys.exit(UNANSWERED)
    if note := page.get("note"):
        click.echo(one_line(f"{note} Source: {page['url']}"), err=True)
    if "outline" in page and not (as_json or arguments["offset"]):
        click.echo(_outline(page), err=True)
    if offset := page.get("next_offset"):
        click.echo(f"There is more: continue with --offset {offset}", err=True)


def _outline(page: dict[str, Any]) -> str:
    lines = [
        f"{entry['offset']:>9}  {'  ' * (entry['level'] - 1)}{one_line(entry['heading'])}"
        for entry in page["outline"]
    ]
    sections = " Its sections, by offset:" if lines else ""
    return "\n".join([f"The whole has {page['total_tokens']:,} tokens.{sections}", *lines])
