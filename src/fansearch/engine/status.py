"""Who is on and why, where queries go, and how each provider is doing."""

import time
from dataclasses import dataclass, field
from time import monotonic
from urllib.parse import urlsplit

from fansearch.engine.admission import records_of
from fansearch.engine.configured import ConfiguredProvider
from fansearch.engine.enabled import known_providers
from fansearch.engine.errors import come_back_in
from fansearch.engine.plan import Plan
from fansearch.engine.request import SearchRequest
from fansearch.engine.search import Engine
from fansearch.engine.state import DailyUsage, ProviderState
from fansearch.http.routing import proxy_for
from fansearch.query.parse import parse_query
from fansearch.results import Outcome

_CHECK_QUERY = "solar energy"


@dataclass
class ProviderStatus:
    name: str
    on: bool
    why: str
    weight: float
    key: str | None  # the variable that holds its key, whether or not it is on
    stand_in: bool = False
    hosts: dict[str, str] = field(default_factory=dict)  # to what each receives
    breaker: str = "closed"
    paused: str | None = None
    requests_today: int = 0
    daily_limit: int | None = None
    check: Outcome | None = None


async def audit(engine: Engine, check: bool) -> list[ProviderStatus]:
    roster, settings = engine.roster, engine.settings
    channels = roster.channels | (
        {roster.stand_in.name: roster.stand_in} if roster.stand_in else {}
    )
    checks = await _check(engine) if check else {}
    statuses = []
    for name, kind in known_providers().items():
        key = next((it.upper() for it in kind.key_settings if settings.text(it)), None)
        why_off = roster.why_off(name)
        why = why_off or (f"{key} is set" if key else "it needs no key")
        weight = settings.fansearch_weights.get(name, kind.weight)
        status = ProviderStatus(name, not why_off, why, weight, key, check=checks.get(name))
        if channel := channels.get(name):
            await _fill_in(status, channel, engine)
        statuses.append(status)
    return statuses


async def _fill_in(status: ProviderStatus, channel: ConfiguredProvider, engine: Engine) -> None:
    def read(health: ProviderState, spend: DailyUsage) -> None:
        now, rest = time.time(), health.rest
        status.breaker, status.requests_today = health.breaker.state, spend.today(now)
        if rest.until > now:
            status.paused = f"{rest.detail} {come_back_in(rest.until - now)}"

    await engine.runtime.store(channel.store_url).update(records_of(channel), read)
    status.hosts, status.daily_limit = _hosts(channel), channel.daily_limit
    if channel.stand_in:
        status.stand_in = True
        status.why = "asked without a key whenever SearXNG is not found at its default address"
    elif channel.provider.credential() and not status.key:
        status.why = "it has credentials"


def _hosts(channel: ConfiguredProvider) -> dict[str, str]:
    hosts = dict(channel.provider.destinations())
    scheme = urlsplit(channel.provider.base_url).scheme
    for host in list(hosts):
        if proxy := proxy_for(f"{scheme}://{host}", channel.settings.fansearch_proxy):
            hosts[urlsplit(proxy).netloc.rpartition("@")[2]] = "its requests, as their proxy"
    return hosts


async def _check(engine: Engine) -> dict[str, Outcome]:
    """One real request to each, past any open breaker or paused key, but within its limits."""
    roster = engine.roster
    plan = Plan(list(roster.channels.values()), {}, reserve=roster.stand_in)
    order = SearchRequest(parse_query(_CHECK_QUERY), plan, monotonic(), "thorough")
    order.fresh = order.checking = True
    return (await engine.search(order)).providers
