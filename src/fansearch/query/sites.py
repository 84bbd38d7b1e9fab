"""Domains as people type them, and which URLs lie within one."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from ada_url import URL

MAX_DOMAINS = 300

_DECORATION = re.compile(r"(?:site:)?(?:https?:)?(?://)?\*?\.?", re.IGNORECASE)
_HOST = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*|\[[0-9a-f:]+\]")
_ITEM = re.compile(r"""[^\s,;|"'“”‘’\[\]]+""")


class Site(NamedTuple):
    """A domain with its subdomains, or the part of it below a path."""

    host: str
    path: str = ""  # percent-encoded, with no slash at the end

    def __str__(self) -> str:
        return self.host + self.path

    def covers(self, host: str) -> bool:
        """Whether `host` is this site's host or one of its subdomains."""
        return host == self.host or host.endswith("." + self.host)

    def overlaps(self, host: str) -> bool:
        """Whether some page of `host` or of its subdomains could lie within this site."""
        return self.covers(host) or self.host.endswith("." + host)

    def holds(self, host: str, path: str) -> bool:
        """`path` is decoded and in lower case. `/python` does not hold `/pythonista`."""
        if not self.covers(host):
            return False
        prefix = unquote(self.path).lower()
        following = path[len(prefix) : len(prefix) + 1]
        return path.startswith(prefix) and not following.isalnum() and following not in ("-", "_")


def parse_site(text: str) -> Site:
    """Raises a ValueError that shows how to write a domain."""
    address = _DECORATION.sub("", text, count=1).rstrip("*")
    try:
        url = URL(f"https://{address}")
        host = url.hostname.rstrip(".")
    except ValueError:
        host = ""
    if not _HOST.fullmatch(host) or len(address) > 500 or url.username:
        raise ValueError(
            f"{text[:80]!r} is not a domain; write one as in example.org or example.org/docs."
        )
    path = url.pathname.partition("*")[0].rstrip("/").replace("(", "%28").replace(")", "%29")
    return Site(host.removeprefix("www.") if host.count(".") > 1 else host, path)


def parse_sites(value: object, name: str) -> tuple[Site, ...]:
    """From an iterable, or from text with commas, spaces or JSON brackets."""
    if value is None:
        return ()
    sites: dict[Site, None] = {}
    for part in value if isinstance(value, Iterable) and not isinstance(value, str) else [value]:
        if not isinstance(part, str):
            raise ValueError(f"{name} takes domains as text, not {type(part).__name__}.")
        for item in _ITEM.finditer(part):
            try:
                sites[parse_site(item[0])] = None
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from None
            if len(sites) > MAX_DOMAINS:
                raise ValueError(f"{name} takes at most {MAX_DOMAINS} domains.")
    return tuple(sites)
