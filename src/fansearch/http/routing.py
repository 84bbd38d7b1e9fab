"""Which proxy and which certificates a request uses."""

import ssl
from functools import cache, lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass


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
    if not proxy or proxy_bypass(parts.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


@cache
def tls_context(verify: bool | str) -> ssl.SSLContext:
    """One context per process: loading the certificate authorities takes some 20 ms."""
    if isinstance(verify, str):
        return ssl.create_default_context(cafile=verify)
    from httpx import create_ssl_context

    return create_ssl_context(verify=verify)
