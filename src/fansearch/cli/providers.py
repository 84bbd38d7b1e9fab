import sys
from collections.abc import Iterator
from dataclasses import asdict

import click

from fansearch.cli import display, options
from fansearch.cli.session import UNANSWERED, client
from fansearch.engine.status import ProviderStatus


@click.command("providers")
@click.option("--check", is_flag=True, help="Send each a real query; paid ones bill it.")
@options.as_json
@options.demo
def command(check: bool, as_json: bool, demo: bool) -> None:
    """Show who is on and why, where queries go, breakers and spend."""
    with client(demo) as search:
        statuses = search.providers(check=check)
        file = search.settings.loaded_file
    hosts = sorted({host for status in statuses for host in status.hosts})
    if as_json:
        providers = {it.name: asdict(it) for it in statuses}
        display.print_json({"providers": providers, "hosts": hosts, "env_file": file and str(file)})
    else:
        click.echo(display.inert(f"Settings file: {file or 'none'}\n"))
        click.echo("\n".join(line for status in statuses for line in _lines(status)))
        click.echo(
            f"\nHosts that can receive a query or a credential: {', '.join(hosts) or 'none'}"
        )
    sys.exit(UNANSWERED if any(it.check and it.check.failed for it in statuses) else 0)


def _lines(status: ProviderStatus) -> Iterator[str]:
    state = "on" if status.on else "fallback" if status.stand_in else "off"
    unused_key = f" ({status.key} is found, but not used)" if status.key and not status.on else ""
    head = click.style(f"{status.name:<17}{state:<10}", bold=status.on, dim=state == "off")
    yield f"{head}{status.why}{unused_key}"
    if state == "off":
        return
    limit = "" if status.daily_limit is None else f" of {status.daily_limit}"
    details = [
        *(f"{host} gets {what}" for host, what in status.hosts.items()),
        f"weight {status.weight:g}, breaker {status.breaker},"
        f" requests today {status.requests_today}{limit}",
    ]
    if status.paused:
        details.append(click.style(display.inert(f"paused: {status.paused}"), fg="red"))
    if check := status.check:
        verdict = (
            f"{check}, {check.count} rows in {check.seconds:.1f} s" if check.answered else check
        )
        colour = "green" if check.answered else "red" if check.failed else "bright_black"
        details.append(click.style(display.inert(f"check: {verdict}"), colour))
    yield from (f"{'':<27}{detail}" for detail in details)
