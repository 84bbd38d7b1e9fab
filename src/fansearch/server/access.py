"""Who may ask: the Host, the page that sent a browser here, and the token."""

import base64
from contextlib import suppress
from functools import lru_cache
from hmac import compare_digest

from ada_url import URL
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from fansearch.errors import SettingsError
from fansearch.http.routing import is_loopback
from fansearch.settings import Settings


class Access:
    """Raises `SettingsError` where others could reach a server that has no token."""

    def __init__(self, settings: Settings, address: str) -> None:
        self._token = settings.text("fansearch_api_token")
        self._names = frozenset(map(_listed_name, settings.fansearch_server_hosts))
        # A rebound DNS name cannot learn the token, and a container has names that we cannot know.
        self._any_name = not self._names and not is_loopback(address)
        if not self._token and (self._names or self._any_name):
            cause = "FANSEARCH_SERVER_HOSTS" if self._names else f"Listening on {address!r}"
            raise SettingsError(
                f"{cause} lets other machines in, so FANSEARCH_API_TOKEN must be set."
                " Make one with: openssl rand -hex 32"
            )

    def check_host(self, headers: Headers) -> None:
        """A name that is not ours may have been rebound to this address."""
        name = _parsed(f"http://{headers.get('host', '')}")[0]
        if not (self._any_name or is_loopback(name) or name in self._names):
            raise HTTPException(
                403, "Host: not a name of this server. FANSEARCH_SERVER_HOSTS can add it."
            )

    def check_origin(self, headers: Headers) -> None:
        """A link, image or form on another site must not spend the operator's money."""
        foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if sender := headers.get("origin") or headers.get("referer"):
            name, authority = _parsed(sender)
            ours = authority == headers.get("host", "").lower() or name in self._names
            foreign = foreign or not ours
        if foreign:
            raise HTTPException(403, "Origin: requests from other sites' pages are refused.")

    def admits(self, *offered: object) -> bool:
        """Whether any of these is the token, or none is needed."""
        return not self._token or any(
            isinstance(text, str) and compare_digest(text.strip().encode(), self._token.encode())
            for text in offered
        )


def tokens_in(headers: Headers) -> list[str]:
    """A bearer token, an API key, or a login, which a client that takes only a URL can send."""
    keys = headers.getlist("x-api-key")
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return [*keys, *base64.b64decode(value).decode().split(":", 1)]
    return [*keys, value] if scheme.lower() == "bearer" else keys


@lru_cache
def _parsed(url: str) -> tuple[str, str]:
    """The host's name, and the same with its port. Those of a bad URL match nothing."""
    try:
        parsed = URL(url)
    except ValueError:
        return "", "?"
    return parsed.hostname.rstrip("."), parsed.host


def _listed_name(entry: str) -> str:
    authority = entry.rpartition("://")[2]
    name = _parsed(f"http://{authority}")[0] or _parsed(f"http://[{authority}]")[0]
    if not name or "*" in name:
        raise SettingsError(f"FANSEARCH_SERVER_HOSTS: {entry!r} is not a host's full name.")
    return name
