"""Which providers the settings switch on, and why the others are off."""

from collections.abc import Iterable, Mapping

from fansearch.engine.configured import ConfiguredProvider
from fansearch.errors import SettingsError
from fansearch.providers.base import Provider
from fansearch.providers.registry import BUILT_IN, plugins
from fansearch.settings import Settings

FALLBACK = "youcom"
_NAME_SETTINGS = (
    "fansearch_providers",
    "fansearch_exclude_providers",
    "fansearch_extra_providers",
    "fansearch_weights",
    "fansearch_rates",
    "fansearch_daily_limits",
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


class EnabledProviders:
    def __init__(self, settings: Settings) -> None:
        for setting in _NAME_SETTINGS:
            if problem := unknown_among(getattr(settings, setting) or ()):
                raise SettingsError(f"{setting.upper()}: {problem}")
        self._settings = settings
        self._named = settings.fansearch_extra_providers | (settings.fansearch_providers or set())
        self.channels = {
            name: ConfiguredProvider(_guarded(provider_class(name)(settings), settings), settings)
            for name in (*BUILT_IN, *sorted(self._named - BUILT_IN.keys()))
            if not self.why_off(name)
        }
        self.stand_in = self._stand_in()

    def why_off(self, name: str) -> str | None:
        settings, kind = self._settings, provider_class(name)
        if name in settings.fansearch_exclude_providers:
            return "FANSEARCH_EXCLUDE_PROVIDERS names it"
        if settings.fansearch_providers is not None and name not in settings.fansearch_providers:
            return "FANSEARCH_PROVIDERS leaves it out"
        if kind.opt_in and name not in self._named:
            return "name it in FANSEARCH_EXTRA_PROVIDERS"
        return kind(settings).missing()

    def _stand_in(self) -> ConfiguredProvider | None:
        """Keyless You.com, for users who have shown no preference for any general-web provider."""
        settings = self._settings
        mentioned = self._named | settings.fansearch_exclude_providers
        if (
            settings.fansearch_providers is not None
            or any(provider_class(name).kind == "web" for name in mentioned)
            or any(it.web and not it.provider.greetings() for it in self.channels.values())
        ):
            return None
        kind = BUILT_IN[FALLBACK]
        keyless = settings.model_copy(update=dict.fromkeys(kind.key_settings))
        return ConfiguredProvider(kind(keyless), settings, stand_in=True)


def _guarded(provider: Provider, settings: Settings) -> Provider:
    """A cloned repository's `.env` must not be able to collect a key that it did not bring."""
    has_login = "Authorization" in provider.headers
    origin = provider.key_setting or (provider.url_setting if has_login else "")
    if provider.credential() and not settings.is_from_file(origin):
        for route in filter(settings.is_from_file, (provider.url_setting, "fansearch_proxy")):
            raise SettingsError(
                f"{route.upper()} comes from .env but {origin.upper() or 'the credential'} does"
                " not, and a key is never sent to an address that only .env names."
                " Set both in the same place."
            )
    return provider
