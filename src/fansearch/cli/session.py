"""The settings and the client that a command runs with."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from fansearch.cli import options
from fansearch.settings import Settings
from fansearch.store import default_file_url
from fansearch.sync import SyncInternetSearch

UNANSWERED = 3
DEMO_NOTICE = (
    "Demo: no real provider is asked. Stand-ins on this machine search Python's documentation,"
    ' and some samples on "honey bees".'
)


class BadInput(click.ClickException):
    """Bad usage or settings."""

    exit_code = 2


@contextmanager
def command_settings(demo: bool = False, **defaults: Any) -> Iterator[Settings]:
    """`defaults` hold where the user set nothing. A `ValueError` within ends the command."""
    try:
        if demo:
            yield from _demo_settings(defaults)
        else:
            settings = Settings(options.env_file())
            defaults.setdefault("fansearch_store", default_file_url())
            unset = defaults.keys() - settings.model_fields_set
            yield settings.overridden(**{name: defaults[name] for name in unset})
    except ValueError as error:
        raise BadInput(str(error)) from None


def _demo_settings(defaults: dict[str, Any]) -> Iterator[Settings]:
    """None of the user's settings, so that a demo can reach nothing real."""
    from fansearch.testing import StandIns

    click.secho(DEMO_NOTICE, fg="yellow", err=True)
    with StandIns(demo=True, readable=True) as stand_ins:
        yield Settings.only(**defaults, **stand_ins.settings, fansearch_pacing=False)


@contextmanager
def client(demo: bool = False) -> Iterator[SyncInternetSearch]:
    """A client with the command's settings, closed when the command ends."""
    with command_settings(demo) as settings, SyncInternetSearch(settings) as search:
        yield search
