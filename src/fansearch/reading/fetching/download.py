"""One page or file as bytes, within the limits on size and time that suit its kind."""

import math
import re
from dataclasses import dataclass
from io import BytesIO
from itertools import count

import anyio
import httpx
from ada_url import URL

from fansearch.http.body import Decoder
from fansearch.reading import limits
from fansearch.reading.convert import file_type
from fansearch.reading.document import Unreadable
from fansearch.reading.fetching.guard import without_login
from fansearch.reading.fetching.memory import Reservation
from fansearch.reading.fetching.session import Request, Session, too_large
from fansearch.settings import Settings

_ACCEPT = "text/html,application/xhtml+xml,application/pdf,text/markdown,text/plain,*/*;q=0.8"
_FILE_PATH = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub)$|/pdf(?:/|$)", re.IGNORECASE)
_TELLING_BYTES = 4096  # a file's kind shows within these
_WHOLE_RANGE = re.compile(r"bytes 0-(\d{1,18})/(\d{1,18})")
_FIRST_PAUSE_SECONDS = 0.25
_REFUSALS = {
    401: ("login", "The page needs a login"),
    403: ("blocked", "The site refused access"),
    429: ("rate_limited", "The site is limiting requests"),
}
_WIKIMEDIA = re.compile(r"(?:^|\.)(?:wiki(?:pedia|media|data|books|source)|wiktionary)\.org$")


class BadStatus(Unreadable):
    """The server's reply was not the page."""

    status_code: int

    @classmethod
    def of(cls, status_code: int, error_type: str, message: str) -> "BadStatus":
        """`message` is a sentence without its full stop."""
        failure = cls(error_type, f"{message} (HTTP {status_code}).")
        failure.status_code = status_code
        return failure


@dataclass(frozen=True)
class File:
    """A reply's body, with the URL that it came from after redirects."""

    url: str
    data: bytes
    content_type: str
    status_code: int


class Download:
    """Sets `clock` to a page's time limit, or to a file's from the first sign that this is one."""

    def __init__(
        self, session: Session, settings: Settings, clock: anyio.CancelScope, memory: Reservation
    ) -> None:
        self._session = session
        self._settings = settings
        self._clock = clock
        self._memory = memory
        self._started = anyio.current_time()
        self._expect(file=False)

    @property
    def seconds(self) -> float:
        """The time limit that applies now."""
        return self._settings.research_pdf_timeout_seconds if self._file else limits.PAGE_SECONDS

    def _expect(self, *, file: bool) -> None:
        self._file = file
        self._clock.deadline = self._started + self.seconds

    async def get(self, url: URL) -> File:
        """Tries a file again after a failure that may pass. Raises `Unreadable`."""
        self._expect(file=bool(_FILE_PATH.search(url.pathname)))
        for retries in count():
            try:
                file = await self._attempt(url)
                break
            except Unreadable as failure:
                spent = retries >= self._settings.research_pdf_max_retries
                pause = _FIRST_PAUSE_SECONDS * 2**retries
                late = anyio.current_time() + pause >= anyio.current_effective_deadline()
                if spent or late or not self._file or not _may_pass(failure):
                    raise
            await anyio.sleep(pause)
        self._expect(file=bool(file_type(file.data[:_TELLING_BYTES], file.url, file.content_type)))
        return file

    async def _attempt(self, url: URL) -> File:
        async with self._session.open(Request(url, {"accept": _ACCEPT})) as (final, response):
            check_status(response)
            content_type = response.headers.get("content-type", "")
            if "pdf" in content_type.lower():
                self._expect(file=True)
            data = await self._body(response, final.href, content_type)
        return File(without_login(final.href), data, content_type, response.status_code)

    async def _body(self, response: httpx.Response, url: str, content_type: str) -> bytes:
        encoding = response.headers.get("content-encoding", "")
        length = response.headers.get("content-length", "")
        stated = int(length) if length.isdecimal() else 0
        if stated > limits.FILE_BYTES:
            raise too_large(limits.FILE_BYTES)
        decoder = Decoder(encoding, limits.FILE_BYTES)
        exact = stated and not encoding and "transfer-encoding" not in response.headers
        with BytesIO() as body:  # closed, so that a failure's traceback does not keep the bytes
            async for chunk in response.aiter_raw():
                for piece in decoder.feed(chunk):
                    before, size = body.tell(), body.tell() + body.write(piece)
                    if before < _TELLING_BYTES and file_type(body.getvalue(), url, content_type):
                        self._expect(file=True)
                    limit = limits.FILE_BYTES if self._file else limits.PAGE_BYTES
                    if size >= _TELLING_BYTES and max(size, stated) > limit:
                        raise too_large(limit)
                    if before <= limits.SMALL_DOWNLOAD_BYTES < size:
                        await self._reserve(stated if exact else limit)
            decoder.finish()
            return body.getvalue()

    async def _reserve(self, size: int) -> None:
        """The clock stands still meanwhile, as the wait is not the site's."""
        self._clock.deadline, since = math.inf, anyio.current_time()
        await self._memory.resize(size)
        self._started += anyio.current_time() - since
        self._expect(file=self._file)


def check_status(response: httpx.Response) -> None:
    """Raises `BadStatus` unless the reply is the whole of what was asked for."""
    status = response.status_code
    if status == httpx.codes.PARTIAL_CONTENT:
        part = _WHOLE_RANGE.fullmatch(response.headers.get("content-range", ""))
        if not part or int(part[1]) + 1 != int(part[2]):
            raise BadStatus.of(status, "http_error", "The site sent only a part of the content")
    if response.is_success:
        return
    phrase = httpx.codes.get_reason_phrase(status) or "an error"  # not the server's own words
    error_type, message = _REFUSALS.get(status, ("http_error", f"The site answered {phrase}"))
    if status == httpx.codes.FORBIDDEN and _wants_contact(response.request):
        message = "Wikipedia refuses clients that give no contact: set FANSEARCH_CONTACT_EMAIL"
    raise BadStatus.of(status, error_type, message)


def _wants_contact(request: httpx.Request) -> bool:
    has_contact = re.search("@|http", request.headers.get("user-agent", ""))
    return bool(_WIKIMEDIA.search(request.url.host)) and not has_contact


def _may_pass(failure: Unreadable) -> bool:
    if isinstance(failure, BadStatus):
        return failure.status_code in (408, 500, 502, 503, 504)
    return failure.error_type == "network"
