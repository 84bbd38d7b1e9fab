"""Tavily's `/search` and `/extract`."""

import asyncio
import re
from time import monotonic
from typing import Any, Literal

from fastapi import Response
from pydantic import Field

from fansearch.client import InternetSearch
from fansearch.notices import preface, with_note
from fansearch.query.parse import MAX_RESULTS
from fansearch.results import Results
from fansearch.server.compatible.common import (
    MOST_URLS,
    OUTAGE,
    READ_SECONDS,
    Foreign,
    Urls,
    answered,
)
from fansearch.server.routing import Search, json_reply, json_router
from fansearch.setting_types import Folded
from fansearch.standing import MARKS
from fansearch.tools.arguments import Seconds, Texts, Whole
from fansearch.tools.searching import summary

PATHS = ("/search", "/extract")  # where the token may come as `api_key` in the body

_THEIRS = {"recency": "time_range", "after": "start_date", "before": "end_date"}
_MODES = {"basic": "balanced", "advanced": "thorough", "fast": "fast", "ultra-fast": "fast"}
_INITIALS = {"d": "day", "w": "week", "m": "month", "y": "year"}
_CHUNK_TOKENS = 125  # Tavily's chunks hold 500 characters
_GAP = re.compile(r"\n\n\[…\]\n\n")  # Tavily's clients split a text at its own mark for a gap
_RAW_CONTENT_SECONDS = 15.0
_PASSAGE_SECONDS = 8.0

router = json_router("Tavily")


class TavilySearch(Foreign):
    """The body of Tavily's search."""

    query: str
    max_results: Whole = Field(default=5, ge=0, le=MAX_RESULTS)
    topic: Folded[Literal["general", "news", "finance"]] = "general"
    search_depth: Folded[Literal["basic", "advanced", "fast", "ultra-fast"]] = "basic"
    chunks_per_source: Whole = Field(default=3, ge=1, le=100)
    time_range: str = ""
    start_date: str | None = None
    end_date: str | None = None
    days: Whole | None = Field(default=None, ge=1, le=9999)
    include_domains: Texts = Field(default_factory=list)
    exclude_domains: Texts = Field(default_factory=list)
    include_domains_mode: Folded[Literal["restrict", "prefer"]] = "restrict"
    include_answer: bool | Folded[Literal["basic", "advanced"]] = False
    include_raw_content: bool | Folded[Literal["markdown", "text"]] = False
    country: str | None = None
    language: str | None = None


class TavilyExtract(Foreign):
    """The body of Tavily's extract."""

    urls: Urls
    query: str | None = None
    chunks_per_source: Whole = Field(default=3, ge=1, le=100)
    timeout: Seconds = Field(default=READ_SECONDS, gt=0, le=600)


@router.post("/search", responses=OUTAGE)
async def tavily_search(asked: TavilySearch, client: Search) -> Response:
    """`warning` is our addition: it tells of providers that failed and filters not honoured."""
    started = monotonic()
    if asked.include_domains and asked.include_domains_mode == "prefer":
        searches = (_search(asked, sites, client) for sites in (asked.include_domains, []))
        preferred, results = await asyncio.gather(*searches)
        rows = list({row["id"]: row for row in [*preferred, *results]}.values())
    else:
        rows = results = await _search(asked, asked.include_domains, client)
    rows = rows[: asked.max_results]
    scores = sorted((row["score"] for row in rows), reverse=True)
    found = [
        _row(row, score / (scores[0] or 1))
        for row, score in zip(await _with_text(rows, asked, client), scores, strict=True)
    ]
    return json_reply(
        {
            "query": results.query,
            "answer": results.answer["text"] if asked.include_answer and results.answer else None,
            "follow_up_questions": None,
            "images": [],
            "results": found,
            "response_time": round(monotonic() - started, 2),
            "warning": preface(results) or None,
        }
    )


@router.post("/extract")
async def tavily_extract(asked: TavilyExtract, client: Search) -> Response:
    """Each page as Markdown; with a `query`, its best passages."""
    started = monotonic()
    budget = asked.chunks_per_source * _CHUNK_TOKENS if asked.query else None
    pages = await client.extract_many(
        asked.urls, query=asked.query, max_tokens=budget, deadline=asked.timeout
    )
    read, failed = [], []
    for url, page in zip(asked.urls, pages, strict=True):
        if page["success"]:
            read.append(
                {"url": url, "title": page["title"], "raw_content": with_note(page), "images": []}
            )
        else:
            failed.append({"url": url, "error": page["error"]})
    seconds = round(monotonic() - started, 2)
    return json_reply({"results": read, "failed_results": failed, "response_time": seconds})


async def _with_text(
    rows: list[dict[str, Any]], asked: TavilySearch, client: InternetSearch
) -> list[dict[str, Any]]:
    """The rows with what takes reading. A page that cannot be read keeps its summary."""
    ids = [row["id"] for row in rows[:MOST_URLS]]

    async def read(wanted: object, **options: Any) -> dict[str, dict[str, Any]]:
        pages = await client.extract_many(ids, **options) if wanted else []
        return {key: page for key, page in zip(ids, pages, strict=False) if page["success"]}

    is_advanced, budget = asked.search_depth == "advanced", asked.chunks_per_source * _CHUNK_TOKENS
    whole, chosen = await asyncio.gather(
        read(asked.include_raw_content, deadline=_RAW_CONTENT_SECONDS),
        read(is_advanced, query=asked.query, max_tokens=budget, deadline=_PASSAGE_SECONDS),
    )
    for row in rows:
        if page := whole.get(row["id"]):
            row["raw_content"] = with_note(page)
        if page := chosen.get(row["id"]):
            row |= {flag: True for flag in MARKS if flag in page} | {"snippet_generated": False}
            row["snippet"] = _GAP.sub(" [...] ", page["content"]).strip()
    return rows


async def _search(asked: TavilySearch, sites: list[str], client: InternetSearch) -> Results:
    by_days = asked.days and not asked.time_range
    return await answered(
        client,
        _THEIRS,
        query=asked.query,
        max_results=asked.max_results or 1,  # 0 asks for the answer alone
        vertical="news" if asked.topic == "news" else "web",
        mode=_MODES[asked.search_depth],
        recency=_INITIALS.get(asked.time_range.lower(), asked.time_range),
        after=asked.start_date or (f"{asked.days} days ago" if by_days else None),
        before=asked.end_date,
        include_domains=sites,
        exclude_domains=asked.exclude_domains,
        country=asked.country,
        language=asked.language,
    )


def _row(row: dict[str, Any], score: float) -> dict[str, Any]:
    """Tavily's scores lie between 0 and 1, so ours are given as shares of the best."""
    dated = {"published_date": row["published"]} if "published" in row else {}
    return {
        "title": row["title"],
        "url": row["url"],
        "content": summary(row),
        "score": round(score, 6),
        "raw_content": row.get("raw_content"),
    } | dated
