"""Providers with what the settings say about asking them, and which of them are enabled."""

from collections.abc import Iterable, Mapping
from hashlib import sha256

from fansearch.engine.state import DailyUsage, ProviderState
from fansearch.errors import SettingsError
from fansearch.providers.base import Provider, Rate
from fansearch.providers.registry import BUILT_IN, plugins
from fansearch.redaction import Redactor, passwords_in
from fansearch.settings import Settings
from fansearch.settings.trust import check_trust
from fansearch.store import default_file_url

FALLBACK = "youcom"
_NAME_SETTINGS = (
    "fansearch_providers",
    "fansearch_exclude_providers",
    "fansearch_extra_providers",
    "fansearch_weights",
    "fansearch_rates",
    "fansearch_daily_limits",
)


class ConfiguredProvider:
    """A provider (`api`) with its weight, limits and timeout, and where its state is kept."""

    def __init__(self, api: Provider, settings: Settings, *, is_fallback: bool = False) -> None:
        self.api = api
        self.settings = settings
        self.is_fallback = is_fallback
        self.name = name = api.name
        self.web, self.papers, self.grounded = api.kind == "web", api.kind == "papers", api.grounded
        self.weight = settings.fansearch_weights.get(name, api.weight)
        self.daily_limit = settings.fansearch_daily_limits.get(name)
        self.is_paid = bool(api.key or api.grounded or self.daily_limit is not None)
        self.timeout = (
            settings.research_grounded_timeout_seconds
            if api.grounded
            else settings.research_search_timeout_seconds
        )
        self.store_url = store_url(settings)
        account = f"{api.base_url} {api.credential()}"
        self.identity = f"{name}:{sha256(account.encode()).hexdigest()[:24]}"
        self.records = {f"health:{self.identity}": ProviderState, f"spend:{name}": DailyUsage}
        chosen = settings.fansearch_rates.get(name)
        self._chosen_rate = chosen and Rate(*chosen, concurrency=1 if chosen[0] == 1 else None)
        # Instances share a queue, or a fetch in flight, only where they would act alike.
        self.queue_key = (self.store_url, self.identity, settings.fansearch_pacing, chosen)
        habits = settings.fansearch_resolve_links, settings.fansearch_cache_seconds
        route = settings.fansearch_proxy, settings.fansearch_verify
        self.fetch_key = (*self.queue_key, self.timeout, self.daily_limit, *habits, *route)
        login = api.headers.get("Authorization", "").rpartition(" ")[2]
        self.redactor = Redactor([*settings.secrets(), login])
        # Only its own secrets can come back in a reply, and each costs a pass over the body.
        self.reply_redactor = Redactor(
            (api.key or "", login, *passwords_in(api.configured_url or ""))
        )

    @property
    def rate(self) -> Rate | None:
        """Looked up each time, as a provider may learn its own from a reply."""
        return (self._chosen_rate or self.api.rate) if self.settings.fansearch_pacing else None


class EnabledProviders(dict[str, ConfiguredProvider]):
    """The providers that the settings switch on, by name, and the keyless fallback."""

    def __init__(self, settings: Settings) -> None:
        for setting in _NAME_SETTINGS:
            if problem := unknown_among(getattr(settings, setting) or ()):
                raise SettingsError(f"{setting.upper()}: {problem}")
        self.settings = settings
        self._named = settings.fansearch_extra_providers | (settings.fansearch_providers or set())
        for name in (*BUILT_IN, *sorted(self._named - BUILT_IN.keys())):
            if not self.why_off(name):
                self[name] = ConfiguredProvider(provider_class(name)(settings), settings)
        check_trust(settings, [it.api for it in self.values()])
        self.fallback = self._fallback()

    def why_off(self, name: str) -> str | None:
        """None for a provider that is on."""
        settings, kind = self.settings, provider_class(name)
        if name in settings.fansearch_exclude_providers:
            return "FANSEARCH_EXCLUDE_PROVIDERS names it"
        if settings.fansearch_providers is not None and name not in settings.fansearch_providers:
            return "FANSEARCH_PROVIDERS leaves it out"
        if kind.opt_in and name not in self._named:
            return "name it in FANSEARCH_EXTRA_PROVIDERS"
        return kind(settings).missing()

    def _fallback(self) -> ConfiguredProvider | None:
        """Keyless You.com, for users who have shown no preference for any general-web provider."""
        settings = self.settings
        mentioned = self._named | settings.fansearch_exclude_providers
        if (
            settings.fansearch_providers is not None
            or any(provider_class(name).kind == "web" for name in mentioned)
            or any(it.web and not it.api.health_checks() for it in self.values())
        ):
            return None
        kind = BUILT_IN[FALLBACK]
        keyless = settings.model_copy(update=dict.fromkeys(kind.key_settings))
        return ConfiguredProvider(kind(keyless), settings, is_fallback=True)


def store_url(settings: Settings) -> str:
    """A daily limit has to outlive the process, so it brings the SQLite file with it."""
    return settings.fansearch_store or (
        default_file_url() if settings.fansearch_daily_limits else "memory"
    )


def known_providers() -> Mapping[str, type[Provider]]:
    return {**BUILT_IN, **{name: it for name, it in plugins().items() if name not in BUILT_IN}}


def unknown_among(names: Iterable[str]) -> str | None:
    """A message on any name that is no provider's. Looking for plugins is slow, so it is last."""
    if unknown := [name for name in names if name not in BUILT_IN and name not in plugins()]:
        listed = ", ".join(repr(name[:40]) for name in sorted(unknown)[:5])
        return f"Unknown provider {listed}. The providers are: {', '.join(known_providers())}."
    return None


def provider_class(name: str) -> type[Provider]:
    return BUILT_IN.get(name) or plugins()[name]
