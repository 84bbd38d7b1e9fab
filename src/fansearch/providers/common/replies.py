"""Reads a reply's JSON, or says why the provider refused."""

import json
import re
from typing import Any

from fansearch import json_codec
from fansearch.http.messages import Response
from fansearch.providers.base import Failure, Provider
from fansearch.providers.common.markup import without_markup
from fansearch.providers.common.rows import dig
from fansearch.providers.common.text import plain

MAX_MESSAGE = 400

_MESSAGE_PATHS: tuple[tuple[str | int, ...], ...] = (
    ("error", "message"),
    ("error", "detail"),
    ("error", "info"),
    ("detail", "error"),
    ("detail", "message"),
    ("detail", 0, "msg"),
    ("message", 0, "message"),
    ("message",),
    ("detail",),
    ("error",),
    ("error", "code"),
)
_TITLE = re.compile(r"<title>([^<]*+)<", re.IGNORECASE)
_SPENT = re.compile(
    r"credits?\b|quota|usage limit|plan limit|monthly|budget|allowance|balance", re.IGNORECASE
)
# A 400 may repeat the query, so there only a message that begins this way counts.
_NO_CREDIT = re.compile(r"(?:not enough|insufficient|out of|no) credits?", re.IGNORECASE)
_SHORT_LIMIT = re.compile(r"per (?:second|minute)", re.IGNORECASE)


def read_json(provider: Provider, response: Response) -> dict[str, Any]:
    """The JSON object of a successful reply. Raises the `Failure` that any other reply means."""
    if response.status != 200:
        raise refusal(provider, response)
    data = loads(response.body)
    if not isinstance(data, dict):
        raise unreadable(provider, response, "JSON")
    return data


def loads(body: bytes) -> Any:
    """None where this is not JSON."""
    try:
        return json_codec.loads(body)
    except ValueError:
        pass
    try:  # a snippet cut inside an emoji makes msgspec refuse the whole reply
        lenient = json.loads(body.decode("utf-8-sig", "replace"), parse_constant=lambda _: None)
        return json_codec.loads(json.dumps(lenient, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        return None


def unreadable(provider: Provider, response: Response, expected: str) -> Failure:
    """The failure for a reply that is not in the `expected` format."""
    title = _page_title(response.body)
    found = f'a web page titled "{title}"' if title else "garbled or cut off"
    return Failure(
        "bad_reply",
        f"The reply is not {expected}: it is {found if response.body else 'empty'}.",
        f"Check {provider.url_setting.upper()} and any proxy in between.",
    )


def refusal(provider: Provider, response: Response) -> Failure:
    """The usual meaning of an error. The status alone does not settle it."""
    status = response.status
    data = loads(response.body)
    words = error_message(data) if isinstance(data, dict) else _body_text(response.body)
    words = words.removeprefix(f"{status} ")  # as in the titles of Flask's pages
    message = f"HTTP {status}: {words}" if words else f"HTTP {status}"
    check_url = f"Check {provider.url_setting.upper()}."
    spent = _SPENT.search(words) and not _SHORT_LIMIT.search(words)
    if status == 402 or _NO_CREDIT.match(words) or (status in (401, 403, 429) and spent):
        return out_of_quota(provider, message)
    if status == 429:
        return Failure("rate_limit", message, "Search less often, or lower FANSEARCH_RATES.")
    if provider.key and (status == 401 or (status == 403 and isinstance(data, dict))):
        return bad_key(provider, message)
    if status == 403:
        advice = "A firewall refused the request: check RESEARCH_USER_AGENT and any proxy."
        return Failure("blocked", message, advice)
    if status in (400, 413, 414, 422):
        return Failure("bad_query", message, "Try a shorter or plainer query.")
    if status >= 500 or status == 408:
        return Failure("server_error", message, "Try again later.")
    if 300 <= status < 400:
        return Failure("misconfigured", message, f"Redirects are not followed. {check_url}")
    return Failure("misconfigured" if status >= 400 else "bad_reply", message, check_url)


def bad_key(provider: Provider, message: str) -> Failure:
    """The failure for a refused key, with the setting to check."""
    return Failure("bad_key", message, f"Check {(provider.key_setting or 'the key').upper()}.")


def out_of_quota(provider: Provider, message: str) -> Failure:
    """The failure for a spent quota, with what would restore it."""
    if provider.key_settings and not provider.key:
        remedy = f"Set {provider.key_settings[0].upper()}"
    else:
        remedy = "Add credit to the account"
    return Failure("quota", message, f"{remedy}, or wait until the allowance renews.")


def error_message(data: object) -> str:
    """The provider's own words, from any of the usual envelopes."""
    found = (dig(data, *path) for path in _MESSAGE_PATHS)
    return bounded(next((text for text in found if isinstance(text, str) and text), ""))


def bounded(message: object) -> str:
    """Cut only between words: half an echoed key would escape the engine's redaction."""
    if not isinstance(message, str):
        return ""
    if len(message) > MAX_MESSAGE:
        message = message[:MAX_MESSAGE].rpartition(" ")[0] + " …"
    return plain(without_markup(message), MAX_MESSAGE + 2)


def _body_text(body: bytes) -> str:
    text = body[:2000].decode(errors="replace")
    if "<" in text:
        return _page_title(body)
    return "" if "\ufffd" in text[:MAX_MESSAGE] else bounded(text)


def _page_title(body: bytes) -> str:
    found = _TITLE.search(body[:8000].decode(errors="replace"))
    return bounded(found[1]) if found else ""
