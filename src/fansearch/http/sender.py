"""The one seam between fansearch and an HTTP library."""

import errno
from typing import Protocol

from fansearch.http.body import BadEncoding, TooLarge
from fansearch.http.messages import Request, Response

MAX_REPLY_BYTES = 5_000_000
KEEP_ALIVE_SECONDS = 90  # longer than an agent's pause between searches
_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)


class Unreachable(Exception):
    """The connection failed, or ended before the reply did."""

    def __init__(self, cause: BaseException) -> None:
        shortage = _shortage(cause)
        super().__init__(str(shortage or cause) or type(cause).__name__)
        self.is_local = shortage is not None  # this machine ran out of descriptors or memory


def _shortage(error: BaseException | None) -> OSError | None:
    """HTTP libraries wrap the system's error, at times in a group."""
    if error is None or (isinstance(error, OSError) and error.errno in _SHORTAGES):
        return error
    inner = getattr(error, "exceptions", [error.__cause__ or error.__context__])
    return next(filter(None, map(_shortage, inner)), None)


# The system's own timeout is not `Unreachable`: the request may be billed, so it is not retried.
SEND_ERRORS = (Unreachable, TimeoutError, TooLarge, BadEncoding)


class Sender(Protocol):
    """Sends requests to providers, and keeps connections open between them."""

    async def send(self, request: Request) -> Response:
        """Follows no redirect, keeps no cookie and has no timeout: the caller cancels.

        Raises one of `SEND_ERRORS`.
        """

    async def close(self) -> None:
        """Closes idle connections. Requests under way go on, and the sender stays usable."""


def origin_of(url: str) -> str:
    """The scheme, host and port."""
    return "/".join(url.split("/", 3)[:3]).partition("?")[0]
