"""`python -m fansearch.testing`: the stand-ins in a process of their own."""

import json
import sys
from collections.abc import Callable
from typing import Any

import click

from fansearch.testing import StandIn, StandIns


def _seconds(value: str) -> float:
    if not value.replace(".", "", 1).isdecimal():
        raise ValueError(f"{value} is not a delay in seconds.")
    return float(value)


_READERS: dict[str, Callable[[str], Any]] = {
    "delay": _seconds,
    "fault": lambda value: None if value == "none" else value,
}


@click.command()
@click.option("--delay", multiple=True, metavar="[NAME=]SECONDS", help="Wait before each reply.")
@click.option("--fault", multiple=True, metavar="[NAME=]FAULT", help="Fail in this way.")
@click.option("--demo", is_flag=True, help="Search Python's documentation.")
@click.option("--readable", is_flag=True, help="Link rows to pages on loopback.")
def main(delay: tuple[str, ...], fault: tuple[str, ...], demo: bool, readable: bool) -> None:
    """Runs the stand-ins, prints their settings as one JSON line, and ends when stdin closes.

    Each line on stdin is a command, answered by one JSON line of request counts:
    `delay [NAME=]SECONDS`, `fault [NAME=]FAULT` (or `none`), `counts`, `clear`.
    """
    with StandIns(demo=demo, readable=readable, keep=0) as stand_ins:
        try:
            for line in [f"delay {each}" for each in delay] + [f"fault {each}" for each in fault]:
                _obey(stand_ins, line)
        except (KeyError, ValueError) as error:
            raise click.UsageError(error.args[0]) from None
        click.echo(json.dumps(stand_ins.settings))
        for line in sys.stdin:
            try:
                _obey(stand_ins, line)
            except (KeyError, ValueError) as error:
                click.echo(json.dumps({"error": error.args[0]}))
            else:
                click.echo(json.dumps({one.name: _counts(one) for one in stand_ins}))


def _obey(stand_ins: StandIns, line: str) -> None:
    match line.lower().split():
        case ["delay" | "fault" as setting, order]:
            name, _, value = order.rpartition("=")
            for one in [stand_ins[name]] if name else stand_ins:
                setattr(one, setting, _READERS[setting](value))
        case ["clear"]:
            for one in stand_ins:
                one.clear()
        case ["counts"]:
            pass
        case _:
            raise ValueError(f"{line.strip()!r} is not a command; --help lists them.")


def _counts(one: StandIn) -> dict[str, int]:
    return {
        "requests": one.request_count,
        "in_flight": one.in_flight,
        "peak_concurrency": one.peak_concurrency,
    }


if __name__ == "__main__":
    main()
