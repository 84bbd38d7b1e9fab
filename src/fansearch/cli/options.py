"""The flags that several commands share."""

from collections.abc import Callable
from types import EllipsisType
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

demo = click.option(
    "--demo", is_flag=True, help="Search Python's own documentation through local stand-ins."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
fresh = click.option("--fresh", is_flag=True, help="Skip the cache.")
queries = click.option(
    "--queries",
    multiple=True,
    metavar="PHRASING",
    help="Search this phrasing too, at the cost of one more search. Give it up to four times.",
)


def _keep_env_file(context: click.Context, _: click.Parameter, path: str | None) -> None:
    if path is not None:
        context.meta["env_file"] = path


ENV_FILE = click.Option(
    ["--env-file"],
    metavar="FILE",
    expose_value=False,
    callback=_keep_env_file,
    help="Read settings from this file in place of .env, and trust it.",
)


def env_file() -> str | EllipsisType:
    """What `Settings` takes as `_env_file`, for the running command."""
    named: str | EllipsisType = click.get_current_context().meta.get("env_file", ...)
    return named


def _list(*flags: str, metavar: str, help: str) -> Callable[[F], F]:
    def joined(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> str | None:
        return ",".join(values) if values else None

    return click.option(*flags, multiple=True, callback=joined, metavar=metavar, help=help)


def search_options(command: F) -> F:
    """A flag for each option of `search()`. The library checks the values."""
    flags: list[Callable[[F], F]] = [
        click.option("-n", "--max-results", default=10, help="Rows to return, 1 to 100."),
        _list("--providers", metavar="NAMES", help="Ask only these."),
        _list(
            "--exclude",
            "--exclude-providers",
            "exclude_providers",
            metavar="NAMES",
            help="Do not ask these.",
        ),
        click.option("--vertical", metavar="web|news|scholar", help="What to search."),
        _list("--include-domains", metavar="DOMAINS", help="As site: in the query."),
        _list("--exclude-domains", metavar="DOMAINS", help="As -site: in the query."),
        click.option("--recency", metavar="hour|day|week|month|year", help="Only what is recent."),
        click.option("--after", metavar="DATE", help="Published on or after this day."),
        click.option("--before", metavar="DATE", help="Published on or before this day."),
        click.option("--country", metavar="CODE", help="Such as DE."),
        click.option("--language", metavar="CODE", help="Such as de or pt-BR."),
        click.option("--mode", metavar="fast|balanced|thorough", help="How long to wait."),
        click.option("--deadline", type=float, metavar="SECONDS", help="Return by then."),
        fresh,
        click.option("--explain", is_flag=True, help="Give each row's score by part."),
    ]
    for flag in reversed(flags):
        command = flag(command)
    return command
