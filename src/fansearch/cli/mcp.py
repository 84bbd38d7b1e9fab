import logging

import anyio
import click

from fansearch.cli import options
from fansearch.cli.session import command_settings
from fansearch.client import InternetSearch
from fansearch.extras import require


@click.command("mcp")
@options.demo
@click.option("-v", "--verbose", is_flag=True, help="Log at DEBUG, to stderr.")
def command(demo: bool, verbose: bool) -> None:
    """Serve search, read, research and check_quote to an MCP client over stdio."""
    if verbose:
        logging.getLogger("fansearch").setLevel(logging.DEBUG)
    with command_settings(demo) as settings:
        require("mcp", "mcp", "mcp_types", needed_by="fansearch mcp")  # version 1 lacks the second
        from fansearch.integrations.mcp import serve_stdio

        anyio.run(serve_stdio, InternetSearch(settings))
