"""Choosing a sender by its name."""

from fansearch.http.sender import Sender


def open_sender(name: str, proxy: str | None, verify: bool | str) -> Sender:
    """Imports only the library that is asked for."""
    if name == "aiohttp":
        from fansearch.http.aiohttp_sender import AiohttpSender

        return AiohttpSender(proxy, verify)
    from fansearch.http.httpx_sender import HttpxSender

    return HttpxSender(proxy, verify)
