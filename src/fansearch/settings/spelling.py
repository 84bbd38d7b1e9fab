"""Finds variables that were meant as settings, since ignoring one may drop a safeguard."""

import re
from collections.abc import Collection

from fansearch.errors import SettingsError
from fansearch.settings.sources import warn_once

_PREFIX = "fansearch"
_NAME = re.compile(r"(fan[_-]search|[a-z]+)[_.-]+([\w.-]{1,60})", re.ASCII)
# Kubernetes and Docker set these for any service whose name starts with ours.
_SERVICE_LINK = re.compile(r"_(port|service_host)(_|$)")
_SYNONYMS = {
    "key": "token",
    "apikey": "token",
    "secret": "token",
    "password": "token",
    "allowed": "allow",
    "allowlist": "allow",
    "excluded": "exclude",
    "disable": "exclude",
    "disabled": "exclude",
    "engine": "provider",
    "cap": "limit",
    "quota": "limit",
    "budget": "limit",
    "spend": "daily",
    "ttl": "second",
    "redis": "store",
    "lang": "language",
}
_FILLER = {"url", "uri", "base", "ssl", "tls", "http", "list", "only", "enabled", "default", "max"}
_VAGUE = {"api", "host", "server", "search", "model"}  # a program's own FANSEARCH_HOST is no typo


def check_names(names: Collection[str], settings: Collection[str]) -> None:
    """A near miss with our prefix is an error. Others may be another program's, so they warn."""
    owners = {setting.partition("_")[0] for setting in settings} - {"google"}  # too widely used
    errors, ignored = [], []
    for name in sorted(names):
        if name in settings or not (parts := _NAME.fullmatch(name)):
            continue
        first, rest = parts.groups()
        if _is_prefix(first):
            if not _SERVICE_LINK.search(name) and (meant := nearest(rest, settings)):
                errors.append(f"{name.upper()} is not a setting. Did you mean {meant.upper()}?")
            else:
                ignored.append(name.upper())
        elif first in owners:
            meant = nearest(name, [it for it in settings if it.startswith(first)])
            if meant and meant not in names and not _SERVICE_LINK.search(name):
                ignored.append(f"{name.upper()} (did you mean {meant.upper()}?)")
    if errors:
        raise SettingsError(" ".join(errors))
    if ignored:
        warn_once(f"Ignored, as fansearch has no such setting: {', '.join(ignored)}.")


def nearest(name: str, settings: Collection[str]) -> str | None:
    """The setting that differs by a typo, a plural, a synonym or a word more or less."""
    words = _words(name)
    squashed = "".join(words)
    candidates = {setting: _words(setting) for setting in settings}
    edits = {setting: _edits(squashed, "".join(its)) for setting, its in candidates.items()}
    closest = min(edits, key=edits.__getitem__)
    if edits[closest] <= (len(squashed) > 3) + (len(squashed) > 7):
        return closest
    telling = set(words) - _FILLER
    if telling <= _VAGUE:
        return None
    # Of several that hold all its words, our own comes before a provider's.
    fuller = [setting for setting, its in candidates.items() if telling <= set(its)]
    shorter = [
        setting
        for setting, its in candidates.items()
        if len(telling - set(its)) == 1 and telling > set(its) - {"api"}
    ]
    return min(fuller or shorter, key=lambda it: (_PREFIX not in it, len(it)), default=None)


def _words(name: str) -> list[str]:
    words = (word for word in re.split(r"[_.-]+", name) if word != _PREFIX)
    singular = (word if word in ("tls", "redis") else word.removesuffix("s") for word in words)
    return [_SYNONYMS.get(word, word) for word in singular]


def _is_prefix(word: str) -> bool:
    """The cheap test comes first, so that the usual environment loads no library."""
    return len(set(word) ^ set(_PREFIX)) <= 2 and _edits(word, _PREFIX) <= 1


def _edits(one: str, other: str) -> int:
    from rapidfuzz.distance import OSA

    return OSA.distance(one, other)
