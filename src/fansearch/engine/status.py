"""Who is on and why, where queries go, and how each provider is doing."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from fansearch import clock
from fansearch.engine.admission import come_back_in
from fansearch.engine.configured import ConfiguredProvider, known_providers
from fansearch.engine.request import Priority, SearchRequest
from fansearch.engine.search import Engine
from fansearch.engine.state import DailyUsage, ProviderState
from fansearch.http.routing import proxy_for
from fansearch.query.parse import parse_query
from fansearch.results import Outcome

_CHECK_QUERY = "solar energy"


@dataclass
class ProviderStatus:
    """One provider's line in `fansearch providers`."""

    name: str
    on: bool
    why: str
    weight: float
    key: str | None  # the variable that holds its key, whether or not it is on
    stand_in: bool = False  # it is the keyless fallback
    hosts: dict[str, str] = field(default_factory=dict)  # to what each receives
    breaker: str = "closed"
    paused: str | None = None
    requests_today: int = 0
    daily_limit: int | None = None
    check: Outcome | None = None


async def provider_statuses(engine: Engine, check: bool) -> list[ProviderStatus]:
    """One for each known provider. `check` also sends each a real query."""
    enabled, settings = engine.providers, engine.settings
    in_use = enabled | ({enabled.fallback.name: enabled.fallback} if enabled.fallback else {})
    checks = await _check(engine) if check else {}
    statuses = []
    for name, kind in known_providers().items():
        key = next((it.upper() for it in kind.key_settings if settings.text(it)), None)
        why_off = enabled.why_off(name)
        why = why_off or (f"{key} is set" if key else "it needs no key")
        weight = settings.fansearch_weights.get(name, kind.weight)
        status = ProviderStatus(name, not why_off, why, weight, key, check=checks.get(name))
        if provider := in_use.get(name):
            await _fill_in(status, provider, engine)
        statuses.append(status)
    return statuses


async def _fill_in(status: ProviderStatus, provider: ConfiguredProvider, engine: Engine) -> None:
    def read(state: ProviderState, usage: DailyUsage) -> None:
        state.rewind(now := clock.now())
        status.breaker, status.requests_today = state.breaker.state, usage.today(now)
        if state.rest.until > now:
            status.paused = f"{state.rest.detail} {come_back_in(state.rest.until - now)}"

    await engine.stores()[0].update(provider.records, read)
    status.hosts, status.daily_limit = _hosts(provider), provider.daily_limit
    if provider.is_fallback:
        status.stand_in = True
        status.why = "asked without a key whenever SearXNG is not found at its default address"
    elif provider.api.credential() and not status.key:
        status.why = "it has credentials"


def _hosts(provider: ConfiguredProvider) -> dict[str, str]:
    hosts = dict(provider.api.destinations())
    scheme = urlsplit(provider.api.base_url).scheme
    for host in list(hosts):
        if proxy := proxy_for(f"{scheme}://{host}", provider.settings.fansearch_proxy):
            hosts[proxy.split("/")[2].rpartition("@")[2]] = "its requests, as their proxy"
    return hosts


async def _check(engine: Engine) -> dict[str, Outcome]:
    """One real request to each, past any open breaker or pause, but within its limits."""
    request = SearchRequest(
        parse_query(_CHECK_QUERY),
        clock.monotonic(),
        tuple(engine.providers.values()),
        fallback=engine.providers.fallback,
        mode="thorough",
        fresh=True,
        priority=Priority.CHECK,
    )
    return (await engine.search(request)).providers
