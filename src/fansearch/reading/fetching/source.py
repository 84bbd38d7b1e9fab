"""From a URL to a document: download, parse, and a browser where the page is an empty shell."""

import re
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import anyio
from ada_url import URL

from fansearch.hit import Version
from fansearch.reading import limits
from fansearch.reading.convert import checked, convert, file_type, media_type
from fansearch.reading.document import Document, Unreadable
from fansearch.reading.fetching.browser import Browser
from fansearch.reading.fetching.connections import Connections, Transports
from fansearch.reading.fetching.download import BadStatus, Download, File
from fansearch.reading.fetching.guard import Guard, web_url, without_login
from fansearch.reading.fetching.memory import MemoryBudget, Reservation
from fansearch.reading.fetching.session import Session
from fansearch.reading.fetching.target import raw_file_url
from fansearch.reading.workers.pool import Workers
from fansearch.settings import Settings
from fansearch.standing import Standing

_FORWARDS = 3
_PLACEHOLDER_CHARACTERS = 200  # more, unchanged by its scripts, was a short page all along
_MEDIA_TYPE = re.compile(r"[\w.+-]{1,40}/[\w.+-]{1,100}", re.ASCII)


@dataclass(frozen=True)
class Provenance:
    """How a text relates to the paper or page that was asked for."""

    full_text_error: str | None = None  # why this is a paper's page and not its full text
    from_provider: bool = False  # the page could not be read, and this is a provider's text
    version: Version | None = None
    is_copy: bool = False  # it is on another site than the paper's page
    standing: tuple[Standing, ...] = ()
    unchecked: bool = False  # the paper indexes were asked, and none answered


@dataclass(frozen=True)
class Source:
    """A document and where it came from."""

    requested_url: str  # may hold a login, so it is never shown
    url: str  # after redirects
    document: Document
    content_type: str
    provenance: Provenance = Provenance()

    @property
    def size(self) -> int:
        """About how many characters it keeps in memory."""
        document = self.document
        return sum(map(len, (document.markdown, document.aside, *document.links)))


class Loader:
    """Reads from the web, within one instance's limits on reads and bytes under way."""

    def __init__(
        self,
        settings: Settings,
        guard: Guard,
        workers: Workers,
        transports: Transports,
    ) -> None:
        self._settings = settings
        self._guard = guard
        self._workers = workers
        self._connections = Connections(settings, transports)
        self._browser = Browser(settings)
        weakref.finalize(self, self._browser.abandon)  # for an owner that never calls close()
        self._slots = anyio.Semaphore(limits.AT_ONCE)
        self._memory = MemoryBudget(limits.BYTES_AT_ONCE)

    async def close(self) -> None:
        """Lets any browser go, and closes idle connections."""
        await self._browser.close()
        await self._connections.close()

    async def warm_up(self) -> None:
        """Loads certificates and starts parsers, which the first read would have to wait for."""
        await (await self._connections.open(("", None))).aclose()
        await self._workers.warm_up(convert, b"<!doctype html><p>Text", "", "")

    async def load(self, url: URL, proxy: str | None) -> Source:
        """The document at `url`. Raises `Unreadable`."""
        async with self._slots:
            with Reservation(self._memory) as memory:
                try:
                    return await self._load(url, proxy, memory)
                except Unreadable as failure:
                    failure.__context__ = None  # its frames would keep the file in memory
                    raise failure.with_traceback(None) from None

    async def _load(self, url: URL, proxy: str | None, memory: Reservation) -> Source:
        session = Session(self._settings, self._guard, self._connections, proxy)
        reuse = False
        try:
            with anyio.CancelScope() as clock:
                download = Download(session, self._settings, clock, memory)
                file, document = await self._follow(download, await _download(download, url))
            if clock.cancelled_caught:
                raise _timed_out(download.seconds)
            if document.script_shell and not document.wall:
                file, document = await self._render(file, document, session)
            else:
                reuse = True
        finally:
            await session.close(reuse=reuse)
        try:
            checked(document)
        except Unreadable as wall:
            raise BadStatus.of(file.status_code, wall.error_type, wall.message[:-1]) from None
        return Source(url.href, file.url, document, _content_type(file))

    async def _follow(self, download: Download, file: File) -> tuple[File, Document]:
        """Parses, going on past pages that only forward to another or show it in a frame."""
        for _ in range(_FORWARDS + 1):
            document = await self._parse(file)
            if not document.forwards_to:
                return file, document
            try:
                file = await _download(download, web_url(document.forwards_to))
            except Unreadable as failure:
                target = without_login(document.forwards_to)[:300]
                failure.message = f"The page only leads to {target} : {failure.message}"
                raise
        raise Unreadable("too_many_redirects", f"Gave up after {_FORWARDS} forwarding pages.")

    async def _parse(self, file: File) -> Document:
        arguments = (file.data, file.url, file.content_type)
        if file_type(*arguments):
            return await self._workers.isolate(convert, *arguments)
        return await self._workers.run(len(file.data), convert, *arguments)

    async def _render(self, file: File, shell: Document, session: Session) -> tuple[File, Document]:
        with anyio.move_on_after(limits.BROWSER_SECONDS):
            file = await self._browser.render(file, session)
            document = await self._parse(file)
            unfilled = document.script_shell and len(document.markdown) < _PLACEHOLDER_CHARACTERS
            if unfilled and document.markdown == shell.markdown:
                raise Unreadable("empty", "The page has no content, even after its scripts ran.")
            return file, document
        raise _timed_out(limits.BROWSER_SECONDS)


async def _download(download: Download, url: URL) -> File:
    if raw := raw_file_url(url):
        with suppress(BadStatus):  # the link may be to a folder, which has only its page
            return await download.get(raw)
    return await download.get(url)


def _content_type(file: File) -> str:
    kind = file_type(file.data, file.url, file.content_type) or media_type(file.content_type)
    return kind if _MEDIA_TYPE.fullmatch(kind) else "text/html"


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """Ends a read that runs out of time with an `Unreadable`."""
    with anyio.move_on_after(seconds) as scope:
        yield
    if scope.cancelled_caught:
        raise _timed_out(max(seconds, 0))


def _timed_out(seconds: float) -> Unreadable:
    return Unreadable("timeout", f"The read did not finish within {seconds:.3g} s.")
