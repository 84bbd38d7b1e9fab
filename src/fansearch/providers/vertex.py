"""Vertex AI's token, from Application Default Credentials: the one part here that does I/O."""

import json
import threading
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import anyio

from fansearch.providers.base import Failure
from fansearch.providers.common.replies import bounded

if TYPE_CHECKING:
    from fansearch.settings import Settings

SCOPE = "https://www.googleapis.com/auth/cloud-platform"
REFRESH_TIMEOUT = 15

_TOKEN_HOST = "oauth2.googleapis.com"
_FILE_SETTING = "google_application_credentials"
_LOG_IN = (
    "Run `gcloud auth application-default login`,"
    " or set GOOGLE_APPLICATION_CREDENTIALS in the environment (not in .env)."
)


def vertex_origin(location: str) -> str:
    """Where Vertex AI serves this location."""
    if location == "global":
        return "https://aiplatform.googleapis.com"
    if "-" in location:
        return f"https://{location}-aiplatform.googleapis.com"
    return f"https://aiplatform.{location}.rep.googleapis.com"  # a multi-region, such as eu


class VertexLogin:
    """Holds an access token, and renews it when it is due."""

    def __init__(self, settings: "Settings") -> None:
        self._settings = settings
        # google-auth finds the file by the environment alone, never through `.env`.
        self._file = None if settings.is_from_file(_FILE_SETTING) else settings.text(_FILE_SETTING)
        self.identity = f"{settings.google_cloud_project} {self._file}"
        self._credentials: Any = None
        self._turn = anyio.Lock()  # callers queue here, without a thread each
        self._refreshing = threading.Lock()  # a cancelled caller's thread may still be at work

    async def headers(self) -> dict[str, str]:
        """Those that authorise a request, with a fresh token."""
        if not self._is_fresh():
            async with self._turn:
                if not self._is_fresh():
                    await anyio.to_thread.run_sync(self._refresh, abandon_on_cancel=True)
        headers = {"Authorization": f"Bearer {self._credentials.token}"}
        if project := self._credentials.quota_project_id:
            headers["x-goog-user-project"] = project
        return headers

    def destinations(self) -> dict[str, str]:
        """The hosts that a login contacts, and what each receives."""
        hosts = _token_hosts(self._file) if self._file else [_TOKEN_HOST]
        found = dict.fromkeys(hosts, "your Google credentials, for a token")
        if not self._file:
            found["metadata.google.internal"] = "a request for a token, if gcloud has no login"
        return found

    def _is_fresh(self) -> bool:
        return bool(self._credentials and self._credentials.valid)

    def _refresh(self) -> None:
        try:
            import google.auth
            from google.auth.exceptions import GoogleAuthError, TransportError
            from google.auth.transport.requests import Request
        except ImportError:
            raise Failure(
                "misconfigured",
                "GOOGLE_CLOUD_PROJECT is set, but the vertex extra is not installed.",
                "Install fansearch[vertex], set GEMINI_API_KEY, or exclude google_grounded.",
            ) from None
        with self._refreshing:
            if self._is_fresh():
                return
            try:
                credentials = self._credentials or google.auth.default(scopes=[SCOPE])[0]
                transport: Any = Request()
                options: dict[str, Any] = {
                    "verify": self._settings.fansearch_verify,
                    "timeout": REFRESH_TIMEOUT,
                }
                if proxy := self._settings.fansearch_proxy:  # the metadata server is plain http
                    options["proxies"] = {"https": proxy}
                credentials.refresh(partial(transport, **options))
                self._credentials = credentials
            except TransportError as error:
                raise Failure("unreachable", f"No token: {_words(error)}") from None
            except (GoogleAuthError, OSError, ValueError) as error:
                if getattr(error, "retryable", False):
                    raise Failure("server_error", f"No token: {_words(error)}") from None
                message = f"No usable Google credentials: {_words(error)}"
                raise Failure("bad_key", message, _LOG_IN) from None


def _token_hosts(file: str) -> list[str]:
    try:
        described = json.loads(Path(file).read_bytes())
        if described["type"] == "authorized_user":  # google-auth ignores its `token_uri`
            return [_TOKEN_HOST]
        fields = ("token_uri", "token_url", "service_account_impersonation_url")
        hosts = [urlsplit(described[name]).netloc for name in fields if name in described]
    except (OSError, LookupError, TypeError, ValueError, AttributeError):
        return []  # nor can google-auth read it
    return [*hosts, _TOKEN_HOST] if "source_credentials" in described else hosts


def _words(error: Exception) -> str:
    return bounded(str(error.args[0] if error.args else error))
