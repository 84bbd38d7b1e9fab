"""Who is asked in one search."""

from collections.abc import Iterable
from dataclasses import dataclass

from fansearch.engine.configured import ConfiguredProvider
from fansearch.engine.enabled import FALLBACK, EnabledProviders, provider_class, unknown_among
from fansearch.engine.waiting import Mode
from fansearch.query.model import Query
from fansearch.results import Outcome
from fansearch.setting_types import names

Names = str | Iterable[str] | None


@dataclass(slots=True)
class Plan:
    asked: list[ConfiguredProvider]
    skipped: dict[str, Outcome]
    reserve: ConfiguredProvider | None = None  # asked if the one general-web provider proves absent


def plan(roster: EnabledProviders, query: Query, mode: Mode, only: Names, exclude: Names) -> Plan:
    chosen = None if only is None else _checked("providers", only)
    excluded = frozenset() if exclude is None else _checked("exclude_providers", exclude)
    if chosen is not None and not chosen & roster.channels.keys():
        off = "; ".join(f"{name} ({roster.why_off(name)})" for name in sorted(chosen))
        raise ValueError(
            f"providers names no provider that is on{f': {off}' if off else ''}."
            f" On now: {', '.join(roster.channels) or 'none'}."
        )
    result = Plan([], {})
    for name, channel in roster.channels.items():
        if name in excluded or (chosen is not None and name not in chosen):
            result.skipped[name] = Outcome("skipped", "excluded", "The call left it out.")
        elif why := channel.provider.cannot_serve(query):
            result.skipped[name] = Outcome("skipped", "cannot_serve", why)
        else:
            result.asked.append(channel)
    for name in sorted((chosen or frozenset()) - roster.channels.keys()):
        result.skipped[name] = Outcome("skipped", "off", f"It is off: {roster.why_off(name)}.")
    if mode == "fast":
        _spare_grounded(result, chosen or frozenset())
    if (
        roster.stand_in
        and (chosen is None or FALLBACK in chosen)
        and not any(provider_class(name).kind == "web" for name in excluded)
        and not roster.stand_in.provider.cannot_serve(query)
    ):
        result.reserve = roster.stand_in
    return result


def _spare_grounded(result: Plan, chosen: frozenset[str]) -> None:
    """A fast search would pay for a grounded answer and almost never hear it."""
    others = [it for it in result.asked if it.web and not it.provider.grounded]
    for channel in [it for it in result.asked if it.provider.grounded and others]:
        if channel.name not in chosen:
            result.asked.remove(channel)
            detail = "It is too slow for fast mode; name it in providers to wait for it."
            result.skipped[channel.name] = Outcome("skipped", "too_slow", detail)
            if all(other.provider.greetings() for other in others):
                result.reserve = channel


def _checked(option: str, value: str | Iterable[str]) -> frozenset[str]:
    found = names(value)
    if problem := unknown_among(found):
        raise ValueError(f"{option}: {problem}")
    return found
