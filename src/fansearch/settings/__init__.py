"""Settings from arguments, then the environment, then `.env`: the only reader of either."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from types import EllipsisType
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PrivateAttr, SecretStr, TypeAdapter, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from fansearch import setting_types as types
from fansearch.errors import SettingsError
from fansearch.redaction import passwords_in
from fansearch.settings import sources, spelling
from fansearch.version import __version__

_PLUGIN_TYPES: dict[str, Any] = {"_api_key": types.Key, "_api_url": types.HttpUrl}


class Settings(BaseSettings):
    """A field's name in upper case is its variable. `.env.example` explains each.

    `_env_file` names a file to read in place of `.env`, or is None for no file. A named file is
    trusted like the environment, while a `.env` that was only found is not (see `trust.py`).
    """

    model_config = SettingsConfigDict(
        enable_decoding=False, validate_assignment=True, validate_default=False
    )

    gemini_grounding_api_key: types.Key = None
    gemini_api_key: types.Key = None
    google_genai_api_key: types.Key = None
    gemini_api_url: Annotated[
        types.BaseUrl, types.without("/v1(alpha|beta1?)?(/(models|projects)(/.*)?)?")
    ] = None
    gemini_grounding_model: types.Identifier = "gemini-3.5-flash-lite"
    google_cloud_project: types.Identifier | None = None
    google_cloud_location: types.Region = "global"
    google_application_credentials: str | None = None
    serply_api_key: types.Key = None
    serply_api_url: Annotated[types.BaseUrl, types.without("/v1(/(search|news|scholar))?")] = None
    serply_device: types.Folded[Literal["desktop", "mobile"]] = "desktop"
    serply_proxy_location: types.Identifier | None = None
    serper_api_key: types.Key = None
    serper_api_url: Annotated[types.BaseUrl, types.without("/(search|news|scholar)")] = None
    searxng_instance_url: Annotated[types.BaseUrl, types.without("/search")] = None
    arxiv_api_url: Annotated[types.BaseUrl, types.without("/api/query")] = None
    crossref_api_url: Annotated[types.BaseUrl, types.without("/works")] = None
    wikipedia_api_url: Annotated[types.BaseUrl, types.without(r"/w/api\.php")] = None

    tavily_api_key: types.Key = None
    tavily_api_url: Annotated[types.BaseUrl, types.without("/search")] = None
    brave_api_key: types.Key = None
    brave_api_url: Annotated[types.BaseUrl, types.without("/res/v1(/(web|news)(/search)?)?")] = None
    youdotcom_api_key: types.Key = None
    ydc_api_key: types.Key = None
    youcom_api_key: types.Key = None
    youdotcom_api_url: Annotated[types.BaseUrl, types.without("/v1(/(agents/)?search)?")] = None
    exa_api_key: types.Key = None
    exa_api_url: Annotated[types.BaseUrl, types.without("/search")] = None
    duckduckgo_api_url: Annotated[types.BaseUrl, types.without("/html")] = None
    openalex_api_key: types.Key = None
    openalex_api_url: Annotated[types.BaseUrl, types.without("/works")] = None
    europepmc_api_url: Annotated[
        types.BaseUrl, types.without("/europepmc/webservices/rest(/search)?")
    ] = None

    fansearch_providers: types.Names | None = None
    fansearch_exclude_providers: types.Names = frozenset()
    fansearch_extra_providers: types.Names = frozenset()
    fansearch_weights: types.Weights = Field(default_factory=dict)
    fansearch_resolve_links: bool = True
    fansearch_country: types.Country | None = None
    fansearch_language: types.Language | None = None
    fansearch_contact_email: types.Email = None
    research_user_agent: types.HeaderText = None

    research_search_timeout_seconds: types.Seconds = 15
    research_grounded_timeout_seconds: types.Seconds = 45
    fansearch_breaker_threshold: int = Field(default=8, ge=1)
    fansearch_breaker_recovery_seconds: types.Seconds = 300
    fansearch_store: types.StoreUrl = None
    fansearch_cache_seconds: float = Field(default=900, ge=0, allow_inf_nan=False)
    fansearch_pacing: bool = True
    fansearch_rates: types.Rates = Field(default_factory=dict)
    fansearch_daily_limits: types.Counts = Field(default_factory=dict)
    fansearch_trace_queries: bool = False

    fansearch_proxy: types.ProxyUrl = None
    fansearch_verify: types.Verify = True
    fansearch_sender: types.Folded[Literal["httpx", "aiohttp"]] = "httpx"

    research_pdf_timeout_seconds: types.Seconds = 90
    research_pdf_max_retries: int = Field(default=3, ge=0, le=10)
    fansearch_allow_hosts: types.Names = frozenset()
    fansearch_mirror_url: types.BaseUrl = None
    fansearch_rerank: bool = False
    fansearch_rerank_model: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    browser_headless: bool = True
    browser_control_url: str | None = Field(default=None, repr=False, exclude=True)

    fansearch_api_token: types.Key = None
    fansearch_server_hosts: types.Names = frozenset()
    fansearch_server_concurrency: int = Field(default=512, ge=1)

    _loaded: Path | None = None
    _untrusted: frozenset[str] = frozenset()
    _for_plugins: dict[str, SecretStr] = PrivateAttr(default_factory=dict)

    def __init__(self, _env_file: str | Path | EllipsisType | None = ..., **overrides: Any) -> None:
        model, path = type(self), sources.locate(_env_file)
        in_file = sources.env_file(model, path)
        trusted = sources.environment(model) | self._known(overrides)
        values = in_file | trusted
        spelling.check_names(values, model.model_fields)
        fields = {name: values[name] for name in values.keys() & model.model_fields}
        _checked(lambda: BaseSettings.__init__(self, **fields))
        self._loaded = path
        self._untrusted = frozenset(in_file.keys() - trusted.keys() if _env_file is ... else ())
        self._keep_for_plugins(values)

    @classmethod
    def settings_customise_sources(cls, *_: Any, **built_in: Any) -> tuple[Any, ...]:
        """`__init__` merges the sources, as it must know what only `.env` has set."""
        return (built_in["init_settings"],)

    @classmethod
    def _known(cls, overrides: Mapping[str, Any]) -> dict[str, Any]:
        for name in map(str.lower, overrides):
            if name not in cls.model_fields and name[-8:] not in _PLUGIN_TYPES:
                meant = spelling.nearest(name, cls.model_fields)
                hint = f"Did you mean {meant}?" if meant else ".env.example lists them all."
                raise SettingsError(f"{name} is not a setting. {hint}")
        return sources.present(overrides, cls)

    def _keep_for_plugins(self, values: Mapping[str, Any]) -> None:
        self._for_plugins = self._for_plugins | {
            name: value if isinstance(value, SecretStr) else SecretStr(str(value))
            for name, value in values.items()
            if name[-8:] in _PLUGIN_TYPES and name not in type(self).model_fields
        }

    @classmethod
    def only(cls, **values: Any) -> "Settings":
        """These values and the defaults, with nothing from the environment or `.env`."""
        return cls.model_construct().overridden(**values)

    def overridden(self, **overrides: Any) -> Self:
        """A copy with some settings changed. The environment is not read again."""
        given = self._known(overrides)
        spelling.check_names(given, type(self).model_fields)
        copy = self.model_copy()
        for name in given.keys() & type(self).model_fields.keys():
            _checked(partial(setattr, copy, name, given[name]))
        copy._untrusted = self._untrusted - given.keys()
        copy._keep_for_plugins(given)
        return copy

    def text(self, name: str) -> str | None:
        """A key or URL in the clear, also a plugin's `<name>_api_key` or `<name>_api_url`."""
        value: SecretStr | str | None = getattr(self, name, None)
        if unchecked := self._for_plugins.get(name):  # it may be another program's, so check late
            value = _validated(_PLUGIN_TYPES[name[-8:]], name, unchecked.get_secret_value())
        return value.get_secret_value() if isinstance(value, SecretStr) else value

    def is_from_file(self, name: str) -> bool:
        """Whether only a `.env` that was found, and so may be a stranger's, has set this."""
        return name in self._untrusted

    @property
    def loaded_file(self) -> Path | None:
        """The file of settings that was read, if any."""
        return self._loaded

    def secrets(self) -> Iterator[str]:
        """Every key, and every password inside a URL."""
        for name, value in (*self, *self._for_plugins.items()):
            text = value.get_secret_value() if isinstance(value, SecretStr) else value
            if isinstance(text, str) and name.endswith(("_key", "_token")):
                yield text
            elif isinstance(text, str):
                yield from passwords_in(text)

    @property
    def user_agent(self) -> str:
        """How fansearch names itself to providers and sites."""
        email = self.fansearch_contact_email
        ours = f"fansearch/{__version__}" + (f" (mailto:{email})" if email else "")
        return self.research_user_agent or ours


def weights_in_environment() -> dict[str, float]:
    """`FANSEARCH_WEIGHTS` alone, for `rank()`, which reads no file."""
    name = "fansearch_weights"
    value = sources.present({name: os.environ.get(name.upper())}, Settings).get(name)
    return _validated(types.Weights, name, value) if value else {}


def _validated(kind: Any, name: str, value: str) -> Any:
    return _checked(lambda: TypeAdapter(kind).validate_python(value), name)


def _checked(validate: Callable[[], Any], name: str = "") -> Any:
    """Turns pydantic's error, which shows the value, into one that names the variable."""
    try:
        return validate()
    except ValidationError as error:
        problems = [
            f"{(name or str(problem['loc'][0])).upper()}: "
            + problem["msg"].removeprefix("Value error, ")
            for problem in error.errors()
        ]
    raise SettingsError("; ".join(problems))  # out here, so that it has no cause
