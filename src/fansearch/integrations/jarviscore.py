"""Replacements for JarvisCore's two `InternetSearch` classes, and the call that installs them."""

from asyncio import gather
from functools import partialmethod
from importlib import import_module
from typing import Any, Self
from uuid import uuid4

from jarviscore.core.egress import Egress, configured_egress
from jarviscore.kernel.defaults import researcher
from jarviscore.search import internet_search

import fansearch
from fansearch.notices import found_nothing, notice, preface, with_note
from fansearch.options import Names
from fansearch.query.identifiers import parse_identifier
from fansearch.query.parse import MAX_RESULTS
from fansearch.results import Results
from fansearch.setting_types import names
from fansearch.text import together
from fansearch.tools.arguments import is_unset
from fansearch.tools.reply import clipped
from fansearch.tools.searching import summary
from fansearch.untrusted import quoted

_ERROR_TYPES = {
    **dict.fromkeys(("network", "tls", "unknown_host", "private_address"), "NETWORK"),
    "timeout": "TIMEOUT",
    "binary": "SKIPPED_BINARY",
}


class SearchUnavailable(fansearch.SearchUnavailable, internet_search.SearchUnavailable):
    """Caught under either name."""


class _Inconclusive(SearchUnavailable):
    """No rows, and no proof that there are none. The researcher shows its model the message."""

    def __init__(self, results: Results) -> None:
        super().__init__(results.failures)
        self._message = preface(results)

    def __str__(self) -> str:
        return self._message


class _Search:
    """What the two classes share. `overrides` are fansearch's settings."""

    def __init__(
        self,
        user_agent: str | None = None,
        pdf_timeout_seconds: int | None = None,
        pdf_max_retries: int | None = None,
        *,
        search_timeout_seconds: float | None = None,
        grounded_timeout_seconds: float | None = None,
        egress: Egress | None = None,
        egress_session: str | None = None,
        **overrides: Any,
    ) -> None:
        given: dict[str, Any] = {
            "research_user_agent": user_agent,
            "research_pdf_timeout_seconds": pdf_timeout_seconds,
            "research_pdf_max_retries": pdf_max_retries,
            "research_search_timeout_seconds": search_timeout_seconds,
            "research_grounded_timeout_seconds": grounded_timeout_seconds,
        }
        self.client = fansearch.InternetSearch(**(given | overrides))
        self.egress = egress or configured_egress()
        self._egress_session = egress_session or uuid4().hex

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.client.__aexit__()

    async def initialize(self) -> None:
        """Safe to call before every search, as the researcher does."""
        await self.client.initialize()

    async def close(self) -> None:
        """Closes idle connections. The instance can be used again."""
        await self.client.close()

    async def search(
        self, query: str, max_results: int = 10, exclude_providers: Names = None
    ) -> Results:
        """Dates and warnings go into the snippets: the model is shown no other key for them."""
        count = 10 if is_unset(max_results) else min(max(int(max_results), 1), MAX_RESULTS)
        results = await self.client.search(query, count, exclude_providers)
        for row in results:
            date = row.get("published") and f"[{row['published'][:10]}]"
            row["snippet"] = together(date, summary(row))
        if results and (warning := notice(results)):
            results[0]["snippet"] = f"[{clipped(warning, 80)}] {results[0]['snippet']}"
        return results

    async def _read(self, url: str) -> dict[str, Any]:
        paper = parse_identifier(str(url))
        absolute = url if "://" in str(url) else paper.url if paper else f"https://{url}"
        try:
            proxy = self.egress and self.egress.http_proxy(absolute, self._egress_session)
        except ValueError:
            return {"url": url, "success": False, "error": "This is not a valid URL."}
        page = await self.client.extract_content(url, proxy=proxy, details=True)
        page["content"] = with_note(page)
        if not page["success"]:
            page["error"] = f"Not read ({page['error_type']}).\n{quoted(page['error'])}"
        return page


class InternetSearch(_Search):
    """In place of `jarviscore.search.InternetSearch`, which the researcher uses."""

    async def search_answered(
        self, query: str, max_results: int = 10, exclude_providers: Names = None
    ) -> Results:
        """The researcher's call. It drops papers, so they are not let in to crowd out the rest."""
        excluded = names(exclude_providers or ())
        if not researcher._env_str("RESEARCH_PROVIDER_ALLOWLIST", "").strip():
            excluded |= researcher.ResearcherSubAgent._ACADEMIC_PROVIDERS
        results = await self.search(query, max_results, excluded)
        if not results.answered:
            raise SearchUnavailable(results.failures)
        if not results and not found_nothing(results):
            raise _Inconclusive(results)
        return results

    async def extract_content(self, url: str) -> dict[str, Any]:
        """The page under JarvisCore's keys. It never raises."""
        page = await self._read(url)
        if not page["success"]:
            error_type = _ERROR_TYPES.get(page.get("error_type", ""), "PROCESSING")
            return page | {"content": "", "content_length": 0, "error_type": error_type}
        text = page["content"]
        page["meta_tags"] = page.pop("meta")
        return page | {"main_content": text, "content_length": len(text)}

    # Ours has this class's contract, and needs only the two methods above it.
    search_and_extract = fansearch.InternetSearch.search_and_extract

    @staticmethod
    def _extract_pdf_text(pdf_bytes: bytes) -> str:
        try:
            return fansearch.to_markdown(pdf_bytes)
        except ValueError:
            return ""

    @staticmethod
    def _html_to_markdown(soup: object) -> str:
        """Where this raises, the researcher takes the browser's own text."""
        return fansearch.to_markdown(str(soup).encode(), content_type="text/html; charset=utf-8")


class ExecutionSearch(_Search):
    """In place of `jarviscore.execution.InternetSearch`: the Kernel's, coder's and sandbox's."""

    async def search(
        self, query: str, max_results: int = 10, exclude_providers: Names = None
    ) -> Results:
        """Raises in an outage, since the coder would report an empty list as a success."""
        results = await super().search(query, max_results, exclude_providers)
        if not results and not results.answered:
            raise SearchUnavailable(results.failures)
        return results

    async def extract_content(self, url: str, max_length: int = 10_000) -> dict[str, Any]:
        """The page, cut to `max_length` characters."""
        page = await self._read(url)
        if not page["success"]:
            return {key: page[key] for key in ("url", "success", "error")}
        text = page["content"]
        if len(text) > max_length:
            text = text[:max_length] + "... [truncated]"
        kept = {key: page[key] for key in ("url", "title", "success")}
        return kept | {"content": text, "word_count": len(text.split())}

    async def search_and_extract(
        self, query: str, num_results: int = 3, max_content_length: int = 5000
    ) -> list[dict[str, Any]]:
        """The rows whose pages could be read, each merged with its page."""
        rows = await self.search(query, num_results)
        pages = await gather(*(self.extract_content(it["url"], max_content_length) for it in rows))
        return [row | page for row, page in zip(rows, pages, strict=True) if page["success"]]


def install(**overrides: Any) -> None:
    """Makes JarvisCore build ours wherever it would build its own. Call it before any setup."""
    fansearch.InternetSearch(**overrides)  # so that a bad setting fails here, not inside an agent
    homes = {
        InternetSearch: ("search", "search.internet_search", "kernel.defaults.researcher"),
        ExecutionSearch: ("execution", "execution.search"),
    }
    for ours, modules in homes.items():
        init = partialmethod(ours.__init__, **overrides)
        configured = type(ours.__name__, (ours,), {"__init__": init})
        for module in modules:
            vars(import_module(f"jarviscore.{module}"))["InternetSearch"] = configured
