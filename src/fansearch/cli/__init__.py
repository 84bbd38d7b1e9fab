"""The `fansearch` command. Results go to stdout and all else to stderr."""

import io
import logging
import sys
from importlib import import_module

import click

from fansearch.cli import options
from fansearch.version import __version__

# Each is the `command` of the module of its name, imported only when it runs.
_COMMANDS = ("search", "providers", "read", "research", "batch", "cache", "mcp", "serve")


class _Commands(click.Group):
    """Loads each command on demand, and takes any other first word for a query."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        for leaf in command.commands.values() if isinstance(command, click.Group) else [command]:
            if options.ENV_FILE not in leaf.params:
                leaf.params.append(options.ENV_FILE)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        flag = args[0] if args else ""
        first = 2 if flag == "--env-file" else 1 if flag.startswith("--env-file=") else 0
        if args[first:] and args[first] not in (*_COMMANDS, "-h", "--help", "--version"):
            args = [*args[:first], "search", *args[first:]]
        return super().parse_args(ctx, [_shielded(arg) for arg in args])


def _shielded(arg: str) -> str:
    """Keeps a query such as "-40 celsius" from being read as an option."""
    return f" {arg}" if arg.startswith("-") and " " in arg.partition("=")[0] else arg


@click.group(
    cls=_Commands,
    params=[options.ENV_FILE],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="fansearch")
def cli() -> None:
    """Search many providers at once: fansearch "your query".

    Try it with no network: fansearch --demo "sort a list"
    """


def main() -> None:
    """The entry point of the `fansearch` script."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # also in a Windows pipe
    logging.basicConfig(format="%(levelname)s: %(message)s")
    cli(prog_name="fansearch", windows_expand_args=False)
