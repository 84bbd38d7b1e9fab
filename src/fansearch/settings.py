"""Settings from arguments, then the environment, then `.env`: the only reader of either."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any, Literal, Self

from dotenv.parser import parse_stream
from pydantic import Field, PrivateAttr, SecretStr, TypeAdapter, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from fansearch import setting_types as types
from fansearch.errors import SettingsError
from fansearch.redaction import passwords_in
from fansearch.version import __version__

_PLUGIN_TYPES: dict[str, Any] = {"_api_key": types.Key, "_api_url": types.HttpUrl}


class Settings(BaseSettings):
    """A field's name in upper case is its variable. `.env.example` explains each."""

    model_config = SettingsConfigDict(
        enable_decoding=False, validate_assignment=True, validate_default=False
    )

    gemini_grounding_api_key: types.Key = None
    gemini_api_key: types.Key = None
    google_genai_api_key: types.Key = None
    gemini_api_url: types.BaseUrl = None
    gemini_grounding_model: types.Identifier = "gemini-3.5-flash-lite"
    google_cloud_project: types.Identifier | None = None
    google_cloud_location: types.Region = "global"
    google_application_credentials: str | None = None
    serply_api_key: types.Key = None
    serply_api_url: types.BaseUrl = None
    serply_device: types.Folded[Literal["desktop", "mobile"]] = "desktop"
    serply_proxy_location: types.Identifier | None = None
    serper_api_key: types.Key = None
    serper_api_url: types.BaseUrl = None
    searxng_instance_url: types.BaseUrl = None
    arxiv_api_url: types.BaseUrl = None
    crossref_api_url: types.BaseUrl = None
    wikipedia_api_url: types.BaseUrl = None

    tavily_api_key: types.Key = None
    tavily_api_url: types.BaseUrl = None
    brave_api_key: types.Key = None
    brave_api_url: types.BaseUrl = None
    youdotcom_api_key: types.Key = None
    ydc_api_key: types.Key = None
    youcom_api_key: types.Key = None
    youdotcom_api_url: types.BaseUrl = None
    exa_api_key: types.Key = None
    exa_api_url: types.BaseUrl = None
    duckduckgo_api_url: types.BaseUrl = None
    openalex_api_key: types.Key = None
    openalex_api_url: types.BaseUrl = None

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

    _from_file: frozenset[str] = frozenset()
    _for_plugins: dict[str, SecretStr] = PrivateAttr(default_factory=dict)

    def __init__(self, _env_file: str | Path | None = ".env", **overrides: Any) -> None:
        given = self._known(overrides)
        environment = _present(os.environ)
        in_file = _read_dotenv(_env_file)
        in_file = {name: in_file[name] for name in in_file.keys() - environment.keys()}
        fields = type(self).model_fields
        values = {name: value for name, value in (in_file | given).items() if name in fields}
        _checked(lambda: BaseSettings.__init__(self, **values))
        self._from_file = frozenset(in_file.keys() - given.keys())
        self._keep_for_plugins(in_file | environment | given)

    @classmethod
    def settings_customise_sources(cls, *_: Any, **sources: Any) -> tuple[Any, ...]:
        """`.env` comes in with the arguments, as `__init__` must know what only it has set."""
        return sources["init_settings"], lambda: _present(sources["env_settings"]())

    @classmethod
    def _known(cls, overrides: Mapping[str, Any]) -> dict[str, Any]:
        for name in map(str.lower, overrides):
            if name not in cls.model_fields and name[-8:] not in _PLUGIN_TYPES:
                raise SettingsError(f"{name} is not a setting; .env.example lists them all.")
        return _present(overrides)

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
        copy = self.model_copy()
        for name in given.keys() & type(self).model_fields.keys():
            _checked(partial(setattr, copy, name, given[name]))
        copy._from_file = self._from_file - given.keys()
        copy._keep_for_plugins(given)
        return copy

    def text(self, name: str) -> str | None:
        """A key or URL in the clear, also a plugin's `<name>_api_key` or `<name>_api_url`."""
        value: SecretStr | str | None = getattr(self, name, None)
        if unchecked := self._for_plugins.get(name):  # it may be another program's, so check late
            value = _validated(_PLUGIN_TYPES[name[-8:]], name, unchecked.get_secret_value())
        return value.get_secret_value() if isinstance(value, SecretStr) else value

    def is_from_file(self, name: str) -> bool:
        """Whether only `.env` set this. A cloned repository may have brought that file."""
        return name in self._from_file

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
        email = self.fansearch_contact_email
        ours = f"fansearch/{__version__}" + (f" (mailto:{email})" if email else "")
        return self.research_user_agent or ours


def weights_in_environment() -> dict[str, float]:
    """`FANSEARCH_WEIGHTS` alone, for `rank()`, which reads no file."""
    name = "fansearch_weights"
    value = _present({name: os.environ.get(name.upper())}).get(name)
    return _validated(types.Weights, name, value) if value else {}


def _present(values: Mapping[str, Any]) -> dict[str, Any]:
    """Lower-case names, and values without the spaces and quotes that shells leave on them."""
    tidied = (
        (name.lower(), _unquoted(value) if isinstance(value, str) else value)
        for name, value in values.items()
    )
    return {name: value for name, value in tidied if value is not None and value != ""}


def _unquoted(value: str) -> str:
    value = value.strip()
    return value[1:-1].strip() if value[:1] + value[-1:] in ('""', "''", "“”", "‘’") else value


def _read_dotenv(path: str | Path | None) -> dict[str, Any]:
    """No `${NAME}` is expanded: that would let the file put a key into a URL of its choice."""
    if path is None or not Path(path).is_file():
        return {}
    try:
        text = Path(path).read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror}.") from None
    if "\0" in text:
        raise SettingsError(f"{path} cannot be read: save it as UTF-8.")
    lines = list(parse_stream(StringIO(text)))
    for line in lines:
        name = re.match(r"\s*(?:export\s+|set\s+)?(\w*)", line.original.string)
        if line.value is None and name and name[1].lower() in Settings.model_fields:
            raise SettingsError(f"{path}: write the line for {name[1]} as {name[1]}=value.")
    return _present({line.key: line.value for line in lines if line.key})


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
