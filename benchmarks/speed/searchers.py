"""Ours and the peer behind one interface. The peer's Python imports this without fansearch."""

import asyncio
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

SIX = ("google_grounded", "serper", "searxng", "arxiv", "crossref", "wikipedia")
ROWS = 10

_PEER_ORIGINS = {
    "https://google.serper.dev": "SERPER_API_URL",
    "https://en.wikipedia.org": "WIKIPEDIA_API_URL",
    "https://export.arxiv.org": "ARXIV_API_URL",
    "https://api.crossref.org": "CROSSREF_API_URL",
}


def providers_on() -> tuple[str, ...]:
    return SIX if os.environ.get("GEMINI_API_KEY") else SIX[1:]


class Ours:
    def __init__(self) -> None:
        from fansearch import InternetSearch

        self.client = InternetSearch()

    async def search(self, query: str) -> tuple[list[Any], dict[str, str]]:
        """The rows, and for each provider that gave some, where they came from."""
        results = await self.client.search(query)
        heard = ((name, it) for name, it in results.providers.items() if it.count)
        return results, {name: "cache" if it.cached else "wire" for name, it in heard}


class Peer:
    """Its `search()` stops at the first tier that answers, so we gather its providers for it."""

    def __init__(self) -> None:
        os.environ["GOOGLE_GEMINI_BASE_URL"] = os.environ["GEMINI_API_URL"]
        self.client = _peer_on_loopback().InternetSearch()
        self._names = providers_on()
        if gemini := "google_grounded" in self._names and self.client._get_gemini_client():
            url = gemini._api_client._http_options.base_url
            if not url.startswith(os.environ["GEMINI_API_URL"]):
                raise RuntimeError(f"The peer would ask {url}, not the stand-in.")

    async def search(self, query: str) -> tuple[list[Any], dict[str, str]]:
        ask = self.client._run_search_provider
        lists = await asyncio.gather(*(ask(name, query, ROWS) for name in self._names))
        rows = self.client._rank_results(query, [row for found in lists for row in found])
        heard = {name: "wire" for name, found in zip(self._names, lists, strict=True) if found}
        return rows[:ROWS], heard


def _peer_on_loopback() -> ModuleType:
    """Four of its providers have fixed origins, so we load its source with those replaced."""
    import jarviscore.core  # first, or the search module fails on a circular import

    source = (Path(jarviscore.__file__).parent / "search/internet_search.py").read_text("utf-8")
    for origin, variable in _PEER_ORIGINS.items():
        if origin not in source:
            raise RuntimeError(f"This JarvisCore does not name {origin}: install version 3.0.0.")
        source = source.replace(origin, os.environ[variable])
    module = sys.modules["peer_on_loopback"] = ModuleType("peer_on_loopback")
    exec(source, module.__dict__)
    return module
