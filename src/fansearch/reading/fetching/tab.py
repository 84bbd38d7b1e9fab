"""One page in the browser. The browser has no network of its own: we answer each request."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

import anyio
from playwright.async_api import Browser, Error, Page, Route
from playwright.async_api import Request as PageRequest

from fansearch.http.body import read_body
from fansearch.reading import limits
from fansearch.reading.convert import file_type
from fansearch.reading.document import Unreadable
from fansearch.reading.fetching.download import File, check_status
from fansearch.reading.fetching.guard import web_url, without_login
from fansearch.reading.fetching.session import Request, Session

# Nothing can listen on port 0, so whatever interception does not see (WebSockets, prefetches)
# goes nowhere, in a remote browser too.
_NO_NETWORK: Any = {"server": "http://127.0.0.1:0", "bypass": "<-loopback>"}
_NO_WEBRTC = "delete window.RTCPeerConnection; delete window.webkitRTCPeerConnection;"
_TIDY_AND_MEASURE = """
    document.querySelectorAll("noscript, style").forEach(element => element.remove());
    document.documentElement.outerHTML.length
"""
_UNUSED = ("image", "media", "font", "eventsource", "ping")
_NOT_RELAYED = ("content-encoding", "content-length", "transfer-encoding", "connection", "location")

_AT_ONCE = 12
_POLL_SECONDS = 0.1
_QUIET_SECONDS = 0.4
_QUIET_SECONDS_WHILE_BARE = 2.5  # a spinner is quiet too
_STILL_SECONDS = 5.0
_BARE_CHARACTERS = 400
_SETTLE_SECONDS = 12.0

Fulfilment = dict[str, Any]  # the arguments of `Route.fulfill`


class Tab:
    """Runs one shell's scripts, and relays their requests through the read's session."""

    def __init__(self, shell: File, session: Session) -> None:
        self._shell = shell
        self._session = session
        if not session.reached_private:  # a public page's scripts must not reach allowed hosts
            session.guard = session.guard.public_only()
        self._at_hand: dict[str, Fulfilment] = {
            _address(shell.url): {"body": shell.data, "content_type": shell.content_type or None}
        }
        self._relays: set[anyio.CancelScope] = set()
        self._slots = anyio.Semaphore(_AT_ONCE)
        self._requests = self._bytes = 0
        self._instead: File | Unreadable | None = None  # where the page's scripts sent us

    async def render(self, chromium: Browser, user_agent: str) -> File:
        """The page once it has settled, or the file that its scripts went to."""
        try:
            context = await chromium.new_context(
                user_agent=user_agent,
                proxy=_NO_NETWORK,
                service_workers="block",
                accept_downloads=False,
            )
            try:
                await context.add_init_script(_NO_WEBRTC)
                await context.route(lambda _: True, self._answer)
                self._page = await context.new_page()
                return await self._show(self._page)
            finally:
                self._requests = limits.BROWSER_REQUESTS
                for relay in self._relays:
                    relay.cancel()
                with anyio.move_on_after(0.15, shield=True):  # it goes on closing without us
                    await context.close()
        except Error:
            raise Unreadable("browser_error", "The browser failed on this page.") from None

    async def _show(self, page: Page) -> File:
        await page.goto(self._shell.url, wait_until="commit", timeout=0)
        with anyio.move_on_after(_SETTLE_SECONDS):
            await self._settle(page)
        if isinstance(self._instead, Unreadable):
            raise self._instead
        if self._instead:
            return self._instead
        if await page.evaluate(_TIDY_AND_MEASURE) > limits.PAGE_BYTES:
            raise Unreadable("too_large", "The page grew too large when its scripts ran.")
        return replace(
            self._shell,
            url=without_login(web_url(page.url).href),
            data=(await page.content()).encode(errors="replace"),
            content_type="text/html; charset=utf-8",
        )

    async def _settle(self, page: Page) -> None:
        """Until the text stops changing and no request is open, unless one is open for good."""
        length, requests = 0, 0
        changed = asked = anyio.current_time()
        while self._instead is None:
            await anyio.sleep(_POLL_SECONDS)
            before, now = length, anyio.current_time()
            with suppress(Error):  # between two documents
                length = await page.evaluate("document.body?.innerText.length") or 0
            if length != before:
                changed = now
            if self._relays or requests != self._requests:
                asked, requests = now, self._requests
            quiet = now - max(changed, asked)
            if length < _BARE_CHARACTERS:
                if quiet >= _QUIET_SECONDS_WHILE_BARE:
                    return
            elif quiet >= _QUIET_SECONDS or now - changed >= _STILL_SECONDS:
                return

    async def _answer(self, route: Route, request: PageRequest) -> None:
        reply = None
        with suppress(Error):  # the page has gone
            if request.resource_type not in _UNUSED and self._requests < limits.BROWSER_REQUESTS:
                self._requests += 1
                with anyio.CancelScope() as relay:
                    self._relays.add(relay)
                    try:
                        reply = await self._reply_to(request)
                    finally:
                        self._relays.discard(relay)
            await (route.fulfill(**reply) if reply else route.abort())

    async def _reply_to(self, request: PageRequest) -> Fulfilment | None:
        if reply := self._at_hand.pop(_address(request.url), None):
            return reply
        is_page = request.is_navigation_request() and request.frame == self._page.main_frame
        try:
            async with self._slots:
                spent = self._bytes > limits.BROWSER_BYTES
                return None if spent else await self._fetch(request, is_page)
        except Unreadable as failure:
            if is_page:
                self._instead = failure
            return None

    async def _fetch(self, request: PageRequest, is_page: bool) -> Fulfilment | None:
        headers = await request.all_headers()
        ours = Request(web_url(request.url), headers, request.method, request.post_data_buffer)
        # Redirects are followed here: the browser would follow them without asking.
        async with self._session.open(ours) as (final, response):
            if is_page:
                check_status(response)
            encoding = response.headers.get("content-encoding", "")
            body = await read_body(response.aiter_raw(), encoding, limits.PAGE_BYTES)
        self._bytes += len(body)
        url = without_login(final.href)
        content_type = response.headers.get("content-type", "")
        if is_page and file_type(body, url, content_type):
            self._instead = File(url, body, content_type, response.status_code)
            return None
        relayed = {
            name: value for name, value in response.headers.items() if name not in _NOT_RELAYED
        }
        if cookies := response.headers.get_list("set-cookie"):
            relayed["set-cookie"] = "\n".join(cookies)
        reply = {"status": response.status_code, "headers": relayed, "body": body}
        if not request.is_navigation_request() or _address(url) == _address(request.url):
            return reply
        self._at_hand[_address(url)] = reply  # so that the document gets its real address
        target = json.dumps(url).replace("<", r"\u003c") + ("" if final.hash else "+location.hash")
        return {"body": f"<script>location.replace({target})</script>", "content_type": "text/html"}


def _address(url: str) -> str:
    return url.partition("#")[0]
