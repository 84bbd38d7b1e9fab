"""From a URL to a document: download, parse, and a browser where the page is an empty shell."""

import weakref
from dataclasses import dataclass

import anyio
import httpx
from ada_url import URL

from fansearch.reading import limits
from fansearch.reading.convert import checked, convert, is_pdf, media_type
from fansearch.reading.document import Document, Unreadable
from fansearch.reading.fetching.browser import Browser
from fansearch.reading.fetching.download import BadStatus, Download, File
from fansearch.reading.fetching.guard import Guard, web_url
from fansearch.reading.fetching.session import Session, Transports
from fansearch.reading.html.margins import forwarded_to
from fansearch.reading.workers.pool import Workers
from fansearch.settings import Settings

PDF = "application/pdf"
_FORWARDS = 3
_NOTICE_CHARACTERS = 600  # "This page has moved" and the like
_PLACEHOLDER_CHARACTERS = 200  # more, unchanged by its scripts, was a short page all along


@dataclass(frozen=True)
class Source:
    url: str  # after redirects
    document: Document
    content_type: str
    html: File | None = None
    full_text_error: str | None = None  # why this is a paper's page and not its full text

    @property
    def size(self) -> int:
        return len(self.document.markdown) + (len(self.html.data) if self.html else 0)


class Loader:
    def __init__(
        self,
        settings: Settings,
        guard: Guard,
        workers: Workers,
        transports: Transports = httpx.AsyncHTTPTransport,
    ) -> None:
        self._settings = settings
        self._guard = guard
        self._workers = workers
        self._transports = transports
        self._browser = Browser(settings)
        weakref.finalize(self, self._browser.abandon)  # for an owner that never calls close()
        self._slots = anyio.Semaphore(limits.AT_ONCE)

    async def close(self) -> None:
        await self._browser.close()

    async def load(self, url: URL, proxy: str | None) -> Source:
        async with self._slots:
            return await self._load(url, proxy)

    async def _load(self, url: URL, proxy: str | None) -> Source:
        session = Session(self._settings, self._guard, proxy, self._transports)
        try:
            with anyio.CancelScope() as clock:
                download = Download(session, self._settings, clock)
                file, document = await self._follow(download, url)
            if clock.cancelled_caught:
                raise timed_out(download.seconds)
            if document.script_shell and not document.wall:
                file, document = await self._render(file, document, session)
        finally:
            await session.close()
        try:
            checked(document)
        except Unreadable as wall:
            raise BadStatus.of(file.status_code, wall.error_type, wall.message[:-1]) from None
        kind = PDF if is_pdf(file.data) else media_type(file.content_type) or "text/html"
        return Source(file.url, document, kind, file if _is_page(file) else None)

    async def _follow(self, download: Download, url: URL) -> tuple[File, Document]:
        """Downloads and parses, going on past pages that only forward to another."""
        for _ in range(_FORWARDS + 1):
            file = await download.get(url)
            document = await self._parse(file)
            if document.wall or len(document.markdown) > _NOTICE_CHARACTERS or not _is_page(file):
                return file, document
            arguments = (file.data, file.url, file.content_type)
            if not (target := await self._workers.run(len(file.data), forwarded_to, *arguments)):
                return file, document
            url = web_url(target)
        raise Unreadable("too_many_redirects", f"Gave up after {_FORWARDS} forwarding pages.")

    async def _parse(self, file: File) -> Document:
        arguments = (file.data, file.url, file.content_type)
        if is_pdf(file.data):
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
        raise timed_out(limits.BROWSER_SECONDS)


def _is_page(file: File) -> bool:
    return "html" in file.content_type.lower() and not is_pdf(file.data)


def timed_out(seconds: float) -> Unreadable:
    return Unreadable("timeout", f"The read did not finish within {seconds:.3g} s.")
