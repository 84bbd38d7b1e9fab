"""One page or file as bytes, within the limits on size and time that suit its kind."""

import re
from collections.abc import AsyncIterator
from dataclasses import dataclass
from itertools import count

import anyio
import httpx
from ada_url import URL

from fansearch.reading import limits
from fansearch.reading.convert import is_pdf
from fansearch.reading.document import Unreadable
from fansearch.reading.fetching.guard import without_login
from fansearch.reading.fetching.session import Call, Session, bounded_body
from fansearch.settings import Settings

_ACCEPT = "text/html,application/xhtml+xml,application/pdf,text/markdown,text/plain,*/*;q=0.8"
_PDF_PATH = re.compile(r"\.pdf$|/pdf(?:/|$)", re.IGNORECASE)
_FIRST_PAUSE_SECONDS = 0.25
_REFUSALS = {
    401: ("login", "The page needs a login"),
    403: ("blocked", "The site refused access"),
    429: ("rate_limited", "The site is limiting requests"),
}


class BadStatus(Unreadable):
    """The server's reply was not the page."""

    status_code: int

    @classmethod
    def of(cls, status_code: int, error_type: str, message: str) -> "BadStatus":
        failure = cls(error_type, f"{message} (HTTP {status_code}).")
        failure.status_code = status_code
        return failure


@dataclass(frozen=True)
class File:
    url: str  # after redirects
    data: bytes
    content_type: str
    status_code: int


class Download:
    """Sets `clock` to a page's time limit, or to a PDF's from the first sign that this is one."""

    def __init__(self, session: Session, settings: Settings, clock: anyio.CancelScope) -> None:
        self._session = session
        self._settings = settings
        self._clock = clock
        self._started = anyio.current_time()
        self._expect(pdf=False)

    @property
    def seconds(self) -> float:
        return self._settings.research_pdf_timeout_seconds if self._pdf else limits.PAGE_SECONDS

    def _expect(self, *, pdf: bool) -> None:
        self._pdf = pdf
        self._clock.deadline = self._started + self.seconds

    async def get(self, url: URL) -> File:
        self._expect(pdf=bool(_PDF_PATH.search(url.pathname)))
        for retries in count():
            try:
                file = await self._attempt(url)
                break
            except Unreadable as failure:
                spent = retries >= self._settings.research_pdf_max_retries
                pause = _FIRST_PAUSE_SECONDS * 2**retries
                late = anyio.current_time() + pause >= anyio.current_effective_deadline()
                if spent or late or not self._pdf or not _may_pass(failure):
                    raise
            await anyio.sleep(pause)
        self._expect(pdf=is_pdf(file.data))
        return file

    async def _attempt(self, url: URL) -> File:
        headers = {"accept": _ACCEPT}
        async with self._session.open(Call(url, headers)) as (final, response):
            check_status(response)
            content_type = response.headers.get("content-type", "")
            if "pdf" in content_type.lower():
                self._expect(pdf=True)
            rest = response.aiter_raw()
            first = await anext(rest, b"")
            if is_pdf(first):
                self._expect(pdf=True)
            # A compressed PDF does not show in the first chunk, so other files get its room too.
            roomy = self._pdf or "octet-stream" in content_type.lower()
            limit = limits.PDF_BYTES if roomy else limits.PAGE_BYTES
            data = await bounded_body(response, _chain(first, rest), limit)
        return File(without_login(final.href), data, content_type, response.status_code)


def check_status(response: httpx.Response) -> None:
    if response.is_success:
        return
    status = response.status_code
    phrase = httpx.codes.get_reason_phrase(status) or "an error"  # not the server's own words
    error_type, message = _REFUSALS.get(status, ("http_error", f"The site answered {phrase}"))
    raise BadStatus.of(status, error_type, message)


def _may_pass(failure: Unreadable) -> bool:
    if isinstance(failure, BadStatus):
        return failure.status_code in (408, 500, 502, 503, 504)
    return failure.error_type == "network"


async def _chain(first: bytes, rest: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    yield first
    async for chunk in rest:
        yield chunk
