"""From a URL to a document: download, parse, and a browser where the page is an empty shell."""

from dataclasses import dataclass

import anyio
import httpx
from ada_url import URL

from fansearch.reading import limits
from fansearch.reading.browser import Browser
from fansearch.reading.convert import checked, convert, is_pdf, media_type
from fansearch.reading.document import Document, Unreadable
from fansearch.reading.download import BadStatus, Download, File
from fansearch.reading.guard import Guard
from fansearch.reading.session import Session, Transports
from fansearch.reading.workers import Workers
from fansearch.settings import Settings

PDF = "application/pdf"
_PLACEHOLDER_CHARACTERS = 200  # more, unchanged by its scripts, was a short page all along


@dataclass(frozen=True)
class Source:
    url: str  # after redirects
    document: Document
    content_type: str
    full_text_error: str | None = None  # why this is a paper's page and not its full text

    @property
    def size(self) -> int:
        document = self.document
        return sum(map(len, (document.markdown, *document.links, *document.meta.values())))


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

    async def close(self) -> None:
        await self._browser.close()

    async def load(self, url: URL, proxy: str | None) -> Source:
        session = Session(self._settings, self._guard, proxy, self._transports)
        try:
            with anyio.CancelScope() as clock:
                download = Download(session, self._settings, clock)
                file = await download.get(url)
                document = await self._parse(file)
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
        return Source(file.url, document, kind)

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


def timed_out(seconds: float) -> Unreadable:
    return Unreadable("timeout", f"The read did not finish within {seconds:.3g} s.")
