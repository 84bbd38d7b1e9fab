import click

from fansearch.cli.session import client
from fansearch.store.protocol import StoreUnavailable


@click.group("cache")
def command() -> None:
    """Manage the cache."""


@command.command()
def clear() -> None:
    """Forget cached answers and row ids. Breakers, pacing and spend stay."""
    with client() as search:
        try:
            search.clear_cache()
        except StoreUnavailable as error:
            raise click.ClickException(f"The store cannot be cleared: {error}") from None
    click.echo("The cache is empty.", err=True)
