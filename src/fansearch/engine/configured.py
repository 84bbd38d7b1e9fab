"""A provider together with what the settings say about asking it."""

from hashlib import sha256

from fansearch.providers.base import Provider, Rate
from fansearch.redaction import Redactor, passwords_in
from fansearch.settings import Settings
from fansearch.store import default_file_url


def store_url(settings: Settings) -> str:
    """A daily limit has to outlive the process, so it brings the SQLite file with it."""
    return settings.fansearch_store or (
        default_file_url() if settings.fansearch_daily_limits else "memory"
    )


class ConfiguredProvider:
    def __init__(self, provider: Provider, settings: Settings, *, stand_in: bool = False) -> None:
        self.provider = provider
        self.settings = settings
        self.stand_in = stand_in
        self.name = name = provider.name
        self.web = provider.kind == "web"
        self.weight = settings.fansearch_weights.get(name, provider.weight)
        self.daily_limit = settings.fansearch_daily_limits.get(name)
        self.rate = _rate(provider, settings)
        self.store_url = store_url(settings)
        self.timeout = (
            settings.research_grounded_timeout_seconds
            if provider.grounded
            else settings.research_search_timeout_seconds
        )
        account = f"{provider.base_url} {provider.credential()}"
        self.identity = f"{name}:{sha256(account.encode()).hexdigest()[:24]}"
        # Instances share a call in flight only where they would have made it alike.
        habits = settings.fansearch_resolve_links, settings.fansearch_cache_seconds
        route = settings.fansearch_proxy, settings.fansearch_verify
        self.manner = (self.store_url, self.timeout, self.daily_limit, *habits, *route)
        login = provider.headers.get("Authorization", "").rpartition(" ")[2]
        self.redactor = Redactor([*settings.secrets(), login])
        # Only its own secrets can come back in a reply, and each costs a pass over the body.
        own = (provider.key or "", login, *passwords_in(provider.configured_url or ""))
        self.reply_redactor = Redactor(own)


def _rate(provider: Provider, settings: Settings) -> Rate | None:
    if not settings.fansearch_pacing:
        return None
    chosen = settings.fansearch_rates.get(provider.name)
    if chosen is None:
        return provider.rate
    requests, seconds = chosen
    return Rate(requests, seconds, concurrency=1 if requests == 1 else None)
