"""What a `.env` that was found in the working folder may not do, as it may be a stranger's."""

from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from fansearch.errors import SettingsError
from fansearch.http.routing import is_loopback
from fansearch.providers.base import Provider
from fansearch.settings import Settings

_OPEN_PRIVATE_HOSTS = ("fansearch_allow_hosts", "fansearch_mirror_url", "browser_control_url")
_DATABASE_SUFFIXES = (".db", ".sqlite", ".sqlite3")


def check_trust(settings: Settings, enabled: Iterable[Provider]) -> None:
    """Raises `SettingsError` where the file could reach what it did not bring itself."""
    for name, harm in _risks(settings, enabled):
        if settings.is_from_file(name):
            raise SettingsError(
                f"{name.upper()} comes from .env, and could {harm}. A .env that is found in the"
                " working folder may be a stranger's. If you trust it, name it with"
                ' --env-file .env or Settings(_env_file=".env"), or set'
                f" {name.upper()} in the environment."
            )


def _risks(settings: Settings, enabled: Iterable[Provider]) -> Iterator[tuple[str, str]]:
    """Each setting that could do harm with its present value, and that harm."""
    for name in _OPEN_PRIVATE_HOSTS:
        if getattr(settings, name):
            yield name, "open private hosts to reading"
    if settings.fansearch_rerank:
        yield "fansearch_rerank_model", "load a model of its choice"
    store = settings.fansearch_store or ""
    if store.startswith("sqlite:") and not store.lower().endswith(_DATABASE_SUFFIXES):
        yield "fansearch_store", "write a file that is not named as a database"
    if settings.fansearch_daily_limits and not settings.is_from_file("fansearch_daily_limits"):
        yield "fansearch_store", "reset the count of FANSEARCH_DAILY_LIMITS"
    for provider in enabled:
        for secret in _secrets_from_elsewhere(settings, provider):
            yield from _risks_to_key(settings, provider, f"{secret}, which is set elsewhere")


def _secrets_from_elsewhere(settings: Settings, provider: Provider) -> Iterator[str]:
    has_login = "@" in urlsplit(provider.configured_url or "").netloc
    if has_login and not settings.is_from_file(provider.url_setting):
        yield f"the login in {provider.url_setting.upper()}"
    if provider.key_setting:
        if not settings.is_from_file(provider.key_setting):
            yield provider.key_setting.upper()
    elif provider.credential() not in ("", provider.headers.get("Authorization")):
        yield f"the credential of {provider.name}"  # such as Google's default credentials


def _risks_to_key(settings: Settings, provider: Provider, key: str) -> Iterator[tuple[str, str]]:
    yield provider.url_setting, f"collect {key}"
    yield "fansearch_proxy", f"collect {key}"
    if settings.fansearch_verify is not True:
        yield "fansearch_verify", f"let a false certificate collect {key}"
    if settings.is_from_file("fansearch_api_token"):
        yield "fansearch_server_hosts", f"let another site spend {key}"
    store = settings.fansearch_store or ""
    if store.startswith("redis") and not is_loopback(urlsplit(store).hostname or "localhost"):
        yield "fansearch_store", f"collect the answers bought with {key}"
