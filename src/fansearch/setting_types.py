"""The kinds of value that settings hold, read as people type them."""

import re
import ssl
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from ada_url import URL
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr

from fansearch.query.locale import parse_country, parse_language

T = TypeVar("T")
_SECONDS_IN = {"s": 1, "m": 60, "h": 3600}
# The Redis client would take part of any other password for the port, and quote it in its error.
_SERVER = r"://([^/?#\[\]]*@)?(\[[\w:.%]+\]|[\w.-]*)(:\d+)?(/[^@?]*)?(\?.*)?"


def names(value: str | Iterable[str]) -> frozenset[str]:
    """Lower-case names from an iterable, or from text with commas, spaces or JSON brackets."""
    parts = [value] if isinstance(value, str) or not isinstance(value, Iterable) else value
    return frozenset(re.findall(r"""[^\s,;"'\[\]]+""", " ".join(map(str, parts)).lower()))


def _pairs(value: str | Mapping[str, Any]) -> dict[str, Any]:
    if isinstance(value, Mapping):
        return {str(name).strip().lower(): item for name, item in value.items()}
    pair = r"""["']?([\w-]+)["']?\s*[=:]\s*([^\s,;{}]+)"""
    if not isinstance(value, str) or re.sub(pair, "", value).strip(" \t\r\n,;{}"):
        raise ValueError("write name=value pairs with commas between them, as in serper=2,arxiv=1")
    return {name.lower(): item for name, item in re.findall(pair, value)}


def _rate(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    found = re.fullmatch(r"(\d+)/(\d*\.?\d+)?(s|m|h)(?:ec|econd|in|inute|our)?s?", value.lower())
    if not found:
        raise ValueError("write a rate as requests per time, as in 20/s, 1/3s or 200/min")
    return found[1], float(found[2] or 1) * _SECONDS_IN[found[3]]


def _url(value: str | None, *schemes: str) -> str | None:
    if value is None:
        return None
    try:
        url = URL(value)
    except ValueError:
        url = None
    if url is None or url.protocol[:-1] not in schemes or url.search or url.hash:
        raise ValueError(f"must be a URL that starts with {schemes[0]}:// and has no ? or # part")
    return str(url.href).rstrip("/")


def without(endpoint: str) -> BeforeValidator:
    """Takes a provider's own path off its base URL, where a whole endpoint was pasted."""
    pattern = rf"(?i)^([^/]*//[^?#]+?)({endpoint})/*(\?((q|query|format)=[^&]*(&|$))*)?$"
    return BeforeValidator(lambda url: re.sub(pattern, r"\1", url) if isinstance(url, str) else url)


def _store(value: str | None) -> str | None:
    if value is None or value.lower() == "memory":
        return value and "memory"
    found = re.fullmatch(r"(sqlite(?=:///.)|rediss?|valkeys?|unix)(://.+)", value, re.IGNORECASE)
    if not found:
        raise ValueError("must be memory, sqlite:///PATH or redis://HOST")
    if found[1].lower().startswith(("redis", "valkey")) and not re.fullmatch(_SERVER, found[2]):
        raise ValueError(
            "must be redis://[USER:PASSWORD@]HOST[:PORT]; escape / ? # [ ] in a password"
        )
    return found[1].lower().replace("valkey", "redis") + found[2]


def _verify(value: Any) -> bool | str:
    word = str(value).lower()
    if word in ("true", "1", "yes", "on", "false", "0", "no", "off"):
        return word in ("true", "1", "yes", "on")
    path = str(Path(value).expanduser().resolve())
    try:
        ssl.create_default_context(cafile=path)
    except OSError:
        raise ValueError("must be true, false, or the path of a CA file in PEM format") from None
    return path


def _matching(pattern: str, problem: str) -> AfterValidator:
    def check(value: Any) -> Any:
        text = value.get_secret_value() if isinstance(value, SecretStr) else value
        if text is not None and not re.fullmatch(pattern, text, re.ASCII):
            raise ValueError(problem)
        return value

    return AfterValidator(check)


_hidden = Field(repr=False, exclude=True)  # a URL can hold a password

Folded = Annotated[T, BeforeValidator(lambda value: str(value).lower())]
Key = Annotated[
    SecretStr | None, _matching(r"[!-~]+", "has a space or a character that no key has")
]
HeaderText = Annotated[str | None, _matching(r"[ -~]+", "must be one line of ASCII text")]
Email = Annotated[str | None, _matching(r"[\w.+'-]+@[\w.-]+", "must be an e-mail address")]
Identifier = Annotated[
    str,
    BeforeValidator(lambda value: str(value).removeprefix("models/")),
    _matching(r"\w[\w.:-]*", "may hold only letters, digits and . : _ -"),
]
Region = Annotated[Folded[str], _matching(r"[a-z0-9-]+", "must be a region, such as us-central1")]
Country = Annotated[str, AfterValidator(parse_country)]
Language = Annotated[str, AfterValidator(parse_language)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
HttpUrl = Annotated[str | None, AfterValidator(lambda url: _url(url, "http", "https"))]
BaseUrl = Annotated[HttpUrl, _hidden]
ProxyUrl = BaseUrl
StoreUrl = Annotated[str | None, AfterValidator(_store), _hidden]
Verify = Annotated[bool | str, BeforeValidator(_verify)]
Names = Annotated[frozenset[str], BeforeValidator(names)]
Weights = Annotated[
    dict[str, Annotated[float, Field(ge=0, le=100, allow_inf_nan=False)]], BeforeValidator(_pairs)
]
Counts = Annotated[dict[str, Annotated[int, Field(ge=0)]], BeforeValidator(_pairs)]
Rates = Annotated[
    dict[str, Annotated[tuple[Annotated[int, Field(ge=1)], Seconds], BeforeValidator(_rate)]],
    BeforeValidator(_pairs),
]
