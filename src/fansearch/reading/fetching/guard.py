"""Which URLs may be read. A model chooses them, so only the public web is open by default."""

import re
import socket
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import anyio.to_thread
from ada_url import URL

from fansearch.reading import limits
from fansearch.reading.document import Unreadable

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], Awaitable[list[str]]]

_SCHEME = re.compile(r"[a-z][a-z0-9+-]*:(?!\d+(?:[/?#]|$))|[a-z][\w+.-]*://", re.IGNORECASE)
_LOCAL_NAME = re.compile(r"[^.]*|.*\.(?:localhost|localdomain|local|internal|lan|home|corp|arpa)")
_GLOBAL_V6 = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Not private to `ipaddress` in every version: protocol assignments, and Azure's host agent.
_SPECIAL = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))


def parse_url(text: str) -> URL:
    """A URL as people and models write it: perhaps quoted, perhaps without its scheme."""
    text = text.strip().strip("\ufeff\"'`<>“”‘’").strip()
    if link := re.fullmatch(r"\[[^\]]*\]\((\S+)\)", text):
        text = link[1]
    if text.startswith(("/", ".")) and not text.startswith("//"):
        raise Unreadable("bad_url", "This is a path, and only http(s) URLs can be read.")
    return web_url(text if _SCHEME.match(text) else "https://" + text.removeprefix("//"))


def web_url(text: str) -> URL:
    """An absolute URL, parsed as a browser would: `0x7f.1` comes out as `127.0.0.1`."""
    if len(text) > limits.URL_CHARACTERS:
        raise Unreadable("bad_url", f"The URL is over {limits.URL_CHARACTERS:,} characters long.")
    try:
        url = URL(text)
    except ValueError:
        raise Unreadable("bad_url", "This is not a valid URL.") from None
    if url.protocol not in ("http:", "https:"):
        raise Unreadable("bad_url", f"Only http(s) URLs can be read, not {url.protocol[:20]} ones.")
    return url


def without_login(url: str) -> str:
    """The URL as it may be shown."""
    return re.sub(r"(?<=//)[^/?#]*@", "", url[: limits.URL_CHARACTERS], count=1)


def port_of(url: URL) -> int:
    """The port that is named, or else the scheme's."""
    return int(url.port or (443 if url.protocol == "https:" else 80))


def is_public(address: Address) -> bool:
    """Whether the address is on the open internet, also where it wraps an IPv4 one."""
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if inner := address.ipv4_mapped or address.sixtofour:
            return is_public(inner)
        return address in _GLOBAL_V6 and address.is_global
    special = address.is_multicast or any(address in network for network in _SPECIAL)
    return address.is_global and not special


async def resolve(host: str) -> list[str]:
    """In a thread that can be abandoned: asyncio's own would hold up the process's exit."""
    found = await anyio.to_thread.run_sync(
        lambda: socket.getaddrinfo(host, None, type=socket.SOCK_STREAM), abandon_on_cancel=True
    )
    return [str(entry[4][0]) for entry in found]


class Guard:
    """`allowed` holds hosts, `host:port` pairs, `*.domain` patterns and address ranges."""

    def __init__(self, allowed: Iterable[str] = (), resolver: Resolver = resolve) -> None:
        self._resolver = resolver
        self._hosts: set[tuple[str, int | None]] = set()
        self._ranges = []
        for entry in allowed:
            with suppress(ValueError):  # an entry that names no host opens nothing
                if re.fullmatch(r"[\da-f.:]+/\d+", entry):
                    self._ranges.append(ip_network(entry, strict=False))
                else:
                    self._hosts.add(_host_and_port(entry))

    def public_only(self) -> "Guard":
        """This guard without its allowed hosts."""
        return Guard((), self._resolver)

    async def addresses(self, url: URL, *, proxied: bool = False) -> list[Address]:
        """Where the URL's host is, IPv4 first; `Unreadable` if it may not be read.

        A proxy may know names that we cannot resolve, so with one the list can be empty.
        """
        host = _host_of(url)
        listed = self._lists(host, port_of(url))
        try:
            found = [ip_address(host)]
        except ValueError:
            found = await self._look_up(url.hostname)
        if not listed and not all(map(self._admits, found)):
            raise _refusal(host)
        if not found and not listed and _LOCAL_NAME.fullmatch(host) and proxied:
            raise _refusal(host)
        if not found and not proxied:
            raise Unreadable("unknown_host", f"The name {host} could not be resolved.")
        return sorted(found, key=lambda address: address.version)

    async def _look_up(self, host: str) -> list[Address]:
        try:
            return list(dict.fromkeys(map(ip_address, await self._resolver(host))))
        except (OSError, UnicodeError):
            return []

    def _lists(self, host: str, port: int) -> bool:
        return any(
            (host == name or (name.startswith("*.") and host.endswith(name[1:])))
            and only_port in (None, port)
            for name, only_port in self._hosts
        )

    def _admits(self, address: Address) -> bool:
        return is_public(address) or any(address in network for network in self._ranges)


def _host_of(url: URL) -> str:
    return str(url.hostname).strip("[]").rstrip(".")


def _host_and_port(entry: str) -> tuple[str, int | None]:
    authority = entry.rpartition("://")[2].partition("/")[0]
    if authority.count(":") > 1 and "[" not in authority:
        authority = f"[{authority}]"
    port = re.search(r":(\d+)$", authority)
    return _host_of(URL(f"http://{authority}")), int(port[1]) if port else None


def _refusal(host: str) -> Unreadable:
    return Unreadable(
        "private_address",
        f"{host} is a private, loopback or link-local address, which is refused. "
        "The operator can allow it in FANSEARCH_ALLOW_HOSTS.",
    )
