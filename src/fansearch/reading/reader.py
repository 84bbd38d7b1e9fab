"""The reading calls. Each failure of a page becomes a value here."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import anyio
import httpx

from fansearch.query.parse import parse_query
from fansearch.reading import limits
from fansearch.reading.document import Unreadable
from fansearch.reading.evidence import Candidate, Research, allot, shortlist
from fansearch.reading.fetching.download import BadStatus
from fansearch.reading.fetching.fetcher import Fetcher
from fansearch.reading.fetching.guard import Guard, Resolver, resolve, without_login
from fansearch.reading.fetching.session import Transports
from fansearch.reading.fetching.source import Loader, Source, timed_out
from fansearch.reading.fetching.target import Recall, Target, target_of
from fansearch.reading.fetching.top_sources import Row, read_top, sources_wanted
from fansearch.reading.passages.choosing import excerpt
from fansearch.reading.passages.quotes import Match, find_quote
from fansearch.reading.passages.splitting import has_words
from fansearch.reading.workers.pool import Workers
from fansearch.results import Results
from fansearch.settings import Settings

T = TypeVar("T")

_AT_ONCE = 10
_CHOOSING_SECONDS = 0.05  # kept back from a research deadline, to choose among what was read
_CHANGED = "The text has changed since this offset was given, so read it again from the start."


class Reader:
    """Belongs to one event loop. `resolver` and `transports` let tests do without sockets."""

    def __init__(
        self,
        settings: Settings,
        recall: Recall,
        *,
        resolver: Resolver = resolve,
        transports: Transports = httpx.AsyncHTTPTransport,
    ) -> None:
        self._recall = recall
        self._workers = Workers()
        guard = Guard(settings.fansearch_allow_hosts, resolver)
        loader = Loader(settings, guard, self._workers, transports)
        self._fetcher = Fetcher(loader, settings.fansearch_cache_seconds)

    async def clear_cache(self) -> None:
        """Forgets the documents read so far."""
        self._fetcher.clear_cache()

    async def close(self) -> None:
        """Fails the reads under way and ends the workers. The reader can be used again."""
        await self._fetcher.close()
        await self._workers.close()

    async def extract(
        self,
        url_or_id: str,
        *,
        query: str | None = None,
        max_tokens: int | None = None,
        offset: int = 0,
        deadline: float | None = None,
        proxy: str | None = None,
        details: bool = False,
        fresh: bool = False,
    ) -> dict[str, Any]:
        """A page or file as Markdown, or why it could not be read."""
        budget = None if max_tokens is None else _whole("max_tokens", max_tokens, 1)
        start = _whole("offset", offset or 0, 0)
        url = without_login(str(url_or_id))

        async def read() -> dict[str, Any]:
            nonlocal url
            target = await target_of(url_or_id, self._recall)
            url = without_login(target.url.href)
            source, changed = await self._fetcher.text_at(target, start, proxy, fresh=fresh)
            text, aside = source.document.markdown, source.document.aside
            asked = _words_of(query or "")
            work = source.size if asked and (budget or aside) else 0
            part = await self._workers.run(work, excerpt, text, asked, budget, start, aside)
            if part.next_offset:
                self._fetcher.bookmark(target, part.next_offset, source)
            reply = _about(target, source)
            reply |= {"content": part.content, "success": True}
            note = " ".join(filter(None, (reply.get("note"), _CHANGED * changed, part.note)))
            reply |= _known(next_offset=part.next_offset, note=note)
            if details:
                reply |= {"links": list(source.document.links), "meta": dict(source.document.meta)}
            return reply

        try:
            return await _within(deadline, read)
        except Unreadable as failure:
            return {"url": url, "title": "", "content": "", "success": False} | _why(failure)

    async def extract_many(
        self, urls: Iterable[str], *, deadline: float | None = None, **options: Any
    ) -> list[dict[str, Any]]:
        """One entry for each URL, in order. The deadline is for all of them together."""
        end = anyio.current_time() + _seconds(deadline)
        slots = anyio.Semaphore(_AT_ONCE)

        async def one(url: str) -> dict[str, Any]:
            async with slots:
                return await self.extract(url, deadline=end - anyio.current_time(), **options)

        return await asyncio.gather(*map(one, [urls] if isinstance(urls, str) else urls))

    async def research(
        self, results: Results, *, max_tokens: int = 4000, deadline: float, fresh: bool = False
    ) -> Research:
        """The best passages of a finished search's top sources, within `deadline` seconds."""
        budget = _whole("max_tokens", max_tokens, 1)
        seconds = _seconds(deadline) - _CHOOSING_SECONDS
        end = anyio.current_time() + seconds
        query = _words_of(results.query)

        async def read(row: Row) -> tuple[Row, list[Candidate]]:
            target = Target.of(row["url"], row.get("pdf_url"))
            source = await _within(
                end - anyio.current_time(), partial(self._fetcher.full_text, target, fresh=fresh)
            )
            texts = source.document.markdown, source.document.aside
            about = {key: row[key] for key in ("id", "url")}
            about["title"] = row.get("title") or source.document.title
            about |= _known(
                published=row.get("published") or source.document.published,
                note=source.full_text_error and "full text not read",
            )
            return about, await self._workers.run(source.size, shortlist, *texts, query, budget)

        tried = await read_top(results, read, sources_wanted(budget), seconds)
        failed = [
            {"id": row["id"], "url": row["url"]} | _why(outcome)
            for row, outcome in tried
            if isinstance(outcome, Unreadable)
        ]
        research = Research(results, failed, len(tried), budget)
        good = [outcome for _, outcome in tried if not isinstance(outcome, Unreadable)]
        research["sources"] = await self._workers.run(
            budget, allot, query, good, research.tokens_left()
        )
        return research

    async def check_quote(
        self, url_or_id: str, quote: str, *, deadline: float | None = None, fresh: bool = False
    ) -> dict[str, Any]:
        """Whether the source holds the quote, with the passage that does or comes closest."""
        if not isinstance(quote, str) or not has_words(quote):
            raise ValueError("quote must hold at least one word.")
        if len(quote) > limits.QUOTE_CHARACTERS:
            raise ValueError(f"quote must be at most {limits.QUOTE_CHARACTERS:,} characters long.")

        async def look_in(source: Source) -> Match:
            return await self._workers.run(source.size, find_quote, source.document, quote)

        async def check() -> dict[str, Any]:
            target = await target_of(url_or_id, self._recall)
            source = await self._fetcher.full_text(target, fresh=fresh)
            match = await look_in(source)
            if not match.found and source.requested_url != target.url.href:
                # The abstract on the paper's page may be worded otherwise.
                with suppress(Unreadable):
                    page = await self._fetcher.page(target.url, fresh=fresh)
                    if (second := await look_in(page)).found:
                        source, match = page, second
            reply = {"verdict": "found" if match.found else "not_found", "passage": match.passage}
            if not match.found and (problem := source.full_text_error):
                reply["verdict"] = "unreachable"
                reply |= _why(Unreadable(problem, _about(target, source)["note"]))
            return reply | {"url": source.url} | _known(page=match.page)

        try:
            return await _within(deadline, check)
        except Unreadable as failure:
            verdict = "unknown_source" if failure.error_type == "unknown_source" else "unreachable"
            return {"verdict": verdict, "passage": ""} | _why(failure)


async def _within(deadline: float | None, work: Callable[[], Awaitable[T]]) -> T:
    seconds = _seconds(deadline)
    with anyio.move_on_after(seconds):
        return await work()
    raise timed_out(seconds)


def _words_of(query: str) -> str:
    """Without operators: `site:example.org` says nothing about which passage is wanted."""
    try:
        return parse_query(query).text
    except ValueError:
        return query.strip()


def _about(target: Target, source: Source) -> dict[str, Any]:
    document, problem = source.document, source.full_text_error
    return {
        "url": source.url,
        "id": target.id,
        "title": document.title,
        "content_type": source.content_type,
    } | _known(
        author=document.author,
        published=document.published,
        note=problem and f"This is the paper's page: its full text could not be read ({problem}).",
    )


def _why(failure: Unreadable) -> dict[str, Any]:
    status = failure.status_code if isinstance(failure, BadStatus) else None
    return {"error": failure.message, "error_type": failure.error_type} | _known(status_code=status)


def _known(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


def _seconds(deadline: float | None) -> float:
    if deadline is None:
        return math.inf
    if not isinstance(deadline, int | float) or math.isnan(deadline):
        raise ValueError(f"deadline must be a number of seconds, not {deadline!r}.")
    return max(deadline, 0)


def _whole(name: str, value: Any, least: int) -> int:
    text = str(value).strip().removesuffix(".0")
    if not text.isdecimal() or int(text) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(text)
