from functools import partial

import click

from fansearch.cli import options
from fansearch.cli.session import DEMO_NOTICE, BadInput, command_settings
from fansearch.extras import require

_MODULES = ("fastapi", "uvicorn", "mcp", "aiohttp", "prometheus_client")


@click.command("serve")
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. Any but loopback needs FANSEARCH_API_TOKEN.",
)
@click.option(
    "--port",
    default=8765,
    type=click.IntRange(0, 65535),
    show_default=True,
    help="0 takes any free one.",
)
@click.option("--workers", default=1, type=click.IntRange(1, 256), help="Processes; 1 by default.")
@click.option("--access-log", is_flag=True, help="Log each request, without its query.")
@options.demo
def command(host: str, port: int, workers: int, access_log: bool, demo: bool) -> None:
    """Run the HTTP service: the API, MCP, metrics and a page."""
    if demo and workers > 1:
        raise click.UsageError("--demo runs in one process, so leave out --workers.")
    try:
        require("server", *_MODULES, needed_by="fansearch serve")
        from fansearch.server.demo import start_demo
        from fansearch.server.run import serve

        run = partial(
            serve,
            host=host.strip(" []"),
            port=port,
            workers=workers,
            access_log=access_log,
            on_listening=lambda url: click.echo(f"Serving on {url}", err=True),
        )
        if demo:
            click.secho(DEMO_NOTICE, fg="yellow", err=True)
            with start_demo(options.env_file()) as running:
                run(running.settings, demo=running)
        else:
            with command_settings(fansearch_sender="aiohttp") as settings:
                run(settings)
    except ValueError as error:
        raise BadInput(str(error)) from None
