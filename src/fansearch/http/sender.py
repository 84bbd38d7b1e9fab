"""The one seam between fansearch and an HTTP library."""

from typing import Protocol

from fansearch.http.body import BadEncoding, TooLarge
from fansearch.http.messages import Request, Response

MAX_REPLY_BYTES = 5_000_000
KEEP_ALIVE_SECONDS = 90  # longer than an agent's pause between searches


class Unreachable(Exception):
    """The connection failed, or ended before the reply did."""

    def __init__(self, cause: BaseException) -> None:
        super().__init__(str(cause) or type(cause).__name__)


# The system's own timeout is not `Unreachable`: the request may be billed, so it is not retried.
SEND_ERRORS = (Unreachable, TimeoutError, TooLarge, BadEncoding)


class Sender(Protocol):
    async def send(self, request: Request) -> Response:
        """Follows no redirect, keeps no cookie and has no timeout: the caller cancels.

        Raises one of `SEND_ERRORS`.
        """

    async def close(self) -> None:
        """Closes idle connections. Requests under way go on, and the sender stays usable."""


def open_sender(name: str, proxy: str | None, verify: bool | str) -> Sender:
    if name == "aiohttp":
        from fansearch.http.aiohttp_sender import AiohttpSender

        return AiohttpSender(proxy, verify)
    from fansearch.http.httpx_sender import HttpxSender

    return HttpxSender(proxy, verify)


def origin_of(url: str) -> str:
    return "/".join(url.split("/", 3)[:3]).partition("?")[0]
