"""A Chromium that is started, or joined over CDP, when a page needs it, and let go when idle."""

import asyncio
import logging
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import anyio
import anyio.to_thread

from fansearch.reading.document import Unreadable
from fansearch.reading.fetching.download import File
from fansearch.reading.fetching.session import Session
from fansearch.reading.workers.environment import child_environment
from fansearch.settings import Settings

if TYPE_CHECKING:
    from playwright.async_api import Browser as Chromium
    from playwright.async_api import BrowserType

logger = logging.getLogger(__name__)

_TABS = 3
_IDLE_SECONDS = 60.0
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "chrome", "microsoft-edge")
_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND",  # addresses too: it gets everything from us
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)
_NEEDED = "The page has no content until its scripts have run, which takes a browser. "


class Browser:
    """One instance's Chromium, shared by a few tabs at a time."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._tabs = anyio.Semaphore(_TABS)
        self._ready: asyncio.Future[Chromium | Unreadable] | None = None
        self._keepers: set[asyncio.Task[None]] = set()
        self._stop = asyncio.Event()
        self._idle: asyncio.TimerHandle | None = None
        self._users = 0

    async def render(self, shell: File, session: Session) -> File:
        """The page as it stands once its scripts have run."""
        try:
            await anyio.to_thread.run_sync(import_module, "playwright.async_api")
        except ImportError:
            advice = "Install the extra fansearch[browser], then run: playwright install chromium"
            raise Unreadable("needs_browser", _NEEDED + advice) from None
        from fansearch.reading.fetching.tab import Tab

        async with self._tabs, self._chromium() as chromium:
            return await Tab(shell, session).render(chromium, self._settings.user_agent)

    async def close(self) -> None:
        """Lets the browser go, and waits until it has."""
        self._let_go()
        if self._keepers:
            await asyncio.wait(self._keepers)

    def abandon(self) -> None:
        """Lets the browser go, from any thread."""
        if ready := self._ready:
            with suppress(RuntimeError):  # its loop has closed
                ready.get_loop().call_soon_threadsafe(self._let_go)

    def _let_go(self) -> None:
        self._stop.set()
        self._ready = None
        if self._idle:
            self._idle.cancel()

    @asynccontextmanager
    async def _chromium(self) -> AsyncIterator["Chromium"]:
        loop = asyncio.get_running_loop()
        if self._idle:
            self._idle.cancel()
        if self._ready is None or self._stop.is_set():
            self._ready, self._stop = loop.create_future(), asyncio.Event()
            keeper = loop.create_task(self._keep(self._ready, self._stop))
            self._keepers.add(keeper)
            keeper.add_done_callback(self._keepers.discard)
        self._users += 1
        try:
            chromium = await asyncio.shield(self._ready)
            if isinstance(chromium, Unreadable):
                raise chromium
            yield chromium
        finally:
            self._users -= 1
            if not self._users:
                self._idle = loop.call_later(_IDLE_SECONDS, self._let_go)

    async def _keep(
        self, ready: "asyncio.Future[Chromium | Unreadable]", stop: asyncio.Event
    ) -> None:
        """Owns the browser in a task of its own, so a read that gives up cannot leak it."""
        from playwright.async_api import async_playwright

        try:
            with suppress(Exception):  # Playwright's messages can hold the control URL's token
                async with async_playwright() as playwright:
                    chromium = await self._start(playwright.chromium)
                    chromium.on("disconnected", lambda _: stop.set())
                    ready.set_result(chromium)
                    await stop.wait()
                    await chromium.close()
        finally:
            stop.set()
            if not ready.done():
                ready.set_result(Unreadable("needs_browser", _NEEDED + self._advice()))

    async def _start(self, kind: "BrowserType") -> "Chromium":
        if url := self._settings.browser_control_url:
            return await kind.connect_over_cdp(url if "://" in url else f"http://{url}")
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        if not is_root:  # Chromium's sandbox refuses root, and many containers refuse the sandbox
            with suppress(Exception):
                return await self._launch(kind, sandbox=True)
        chromium = await self._launch(kind, sandbox=False)
        logger.info("Chromium runs without its sandbox, which this machine does not allow.")
        return chromium

    async def _launch(self, kind: "BrowserType", *, sandbox: bool) -> "Chromium":
        own = Path(kind.executable_path).exists()
        return await kind.launch(
            executable_path=None if own else next(filter(None, map(shutil.which, _PROGRAMS)), None),
            headless=self._settings.browser_headless,
            args=_FLAGS,
            env={**child_environment()},
            chromium_sandbox=sandbox,
        )

    def _advice(self) -> str:
        if self._settings.browser_control_url:
            return "The one at BROWSER_CONTROL_URL could not be reached."
        if not self._settings.browser_headless:
            return "None could be started: BROWSER_HEADLESS=false needs Chromium and a display."
        return "None could be started. Put chromium on PATH, or run: playwright install chromium"
