"""Which proxy and which certificates a request uses."""

import os
import re
import ssl
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from ipaddress import ip_address, ip_network
from urllib.parse import SplitResult, quote, urlsplit
from urllib.request import getproxies, proxy_bypass

import certifi
from ada_url import check_url


@lru_cache
def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def proxy_for(url: str, configured: str | None) -> str | None:
    """The configured proxy, else the one the usual variables name; none for loopback."""
    parts = urlsplit(url)
    if is_loopback(parts.hostname or ""):
        return None
    if configured:
        return configured
    proxies = getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc) or _is_exempt(parts, proxies.get("no", "")):
        return None
    scheme, _, rest = (proxy if "://" in proxy else f"http://{proxy}").partition("://")
    # A library would refuse a password that is not escaped, and quote it in its error.
    login, at, address = rest.rpartition("@")
    return f"{scheme}://{quote(login, safe='%:', errors='surrogateescape')}{at}{address}"


def usable_proxy(url: str, configured: str | None, *schemes: str) -> str | None:
    """As `proxy_for()`, but raises `OSError` where a library's error could show the password."""
    proxy = proxy_for(url, configured)
    if proxy and not (check_url(proxy) and proxy.partition(":")[0].lower() in schemes):
        raise OSError(f"The proxy must be a valid URL with the scheme {' or '.join(schemes)}.")
    return proxy


def _is_exempt(url: SplitResult, no_proxy: str) -> bool:
    """The forms of NO_PROXY that curl and Go know and urllib does not: networks and wildcards."""
    host = (url.hostname or "").rstrip(".")
    port = url.port or (443 if url.scheme == "https" else 80)
    for entry in re.findall(r"""[^\s,;"']+""", no_proxy.lower()):
        entry = entry.rpartition("://")[2].rstrip("/")
        if entry.count(":") == 1 or "]:" in entry:
            entry = entry.removesuffix(f":{port}")
        entry = re.sub(r"[\[\]]", "", entry).strip(".")
        with suppress(ValueError):
            if ip_address(host) in ip_network(entry, strict=False):
                return True
        if fnmatchcase(host, entry) or fnmatchcase(host, f"*.{entry}"):
            return True
    return False


@cache
def tls_context(verify: bool | str) -> ssl.SSLContext:
    """One context per process: loading the certificate authorities takes some 20 ms."""
    if isinstance(verify, str):
        return ssl.create_default_context(cafile=verify)
    if verify:  # as httpx chooses them, whose import would add some 30 ms to a command
        file, folder = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
        if folder and not file:
            return ssl.create_default_context(capath=folder)
        return ssl.create_default_context(cafile=file or certifi.where())
    trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
    return trusting
