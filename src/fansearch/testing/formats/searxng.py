"""SearXNG: its JSON search, and the routes by which it can be recognised."""

from collections.abc import Sequence
from html import escape
from typing import Any, ClassVar
from urllib.parse import parse_qsl

from fansearch.testing.formats import fields
from fansearch.testing.formats.base import Errors, Format
from fansearch.testing.messages import HTML, NOT_FOUND, Collection, Item, Received, Reply, Search

_CATEGORIES: dict[Collection, str] = {"web": "general", "news": "news", "papers": "science"}
_COLLECTIONS = {category: collection for collection, category in _CATEGORIES.items()}
_ENGINES = ["brave", "duckduckgo"]
_UNUSED = ("img_src", "iframe_src", "audio_src", "thumbnail", "views", "author", "metadata")
_VERSION = "2026.8.1"
_HOME = (
    f'<!DOCTYPE html>\n<html lang="en"><head><meta name="generator" content="searxng/{_VERSION}">'
    '<title>SearXNG</title></head><body><form action="/search"><input name="q"></form>'
    "</body></html>"
)


class Searxng(Format):
    """Reads SearXNG's requests, and writes its replies."""

    name = "searxng"
    # It has neither key nor quota. The nearest are JSON left off, and every engine suspended.
    errors: ClassVar[Errors] = {"quota": (200, "Suspended: too many requests")}

    def settings(self) -> dict[str, str]:
        return {"searxng_instance_url": self.origin}

    def read(self, request: Received) -> Search | None:
        form = request.params | dict(parse_qsl(request.body.decode()))
        if not request.path.endswith("/search") or form.get("format") != "json":
            return None
        collection = _COLLECTIONS.get(form.get("categories", ""), "web")
        start = (int(form.get("pageno", 1)) - 1) * 10
        return Search(form["q"], collection, start, dates={"recency": form.get("time_range")})

    def reply(self, request: Received, search: Search, rows: Sequence[Item], total: int) -> Reply:
        results = [_result(row, at, search.collection) for at, row in enumerate(rows, 1)]
        return _envelope(search.text, results, [])

    def error(self, status: int, message: str) -> Reply:
        if status == 200:
            return _envelope("", [], [[engine, message] for engine in _ENGINES])
        if status == 400:
            return Reply.json({"error": message}, status)
        return Reply.html(f"{status} {escape(message)}", status=status)

    def other(self, request: Received) -> Reply:
        match request.path.rpartition("/")[2]:
            case "healthz":
                return Reply.text("OK")
            case "config":
                return Reply.json(_config())
            case "" | "search":
                return Reply.text(_HOME, kind=HTML)
        return NOT_FOUND


def _envelope(query: str, results: list[dict[str, Any]], failed: list[list[str]]) -> Reply:
    extras: dict[str, Any] = {"answers": [], "corrections": [], "infoboxes": [], "suggestions": []}
    return Reply.json(
        {"query": query, "results": results, **extras, "unresponsive_engines": failed}
    )


def _result(row: Item, position: int, collection: Collection) -> dict[str, Any]:
    return dict.fromkeys(_UNUSED, "") | {
        "template": "paper.html" if collection == "papers" else "default.html",
        "content": row.get("snippet") or "",
        "publishedDate": fields.dated(row, fields.ISO),
        "engine": _ENGINES[0],
        "engines": _ENGINES,
        "positions": [position] * len(_ENGINES),
        "score": len(_ENGINES) / position,
        "category": _CATEGORIES[collection],
        "parsed_url": ["https", fields.host(row), "", "", "", ""],
        **fields.present(
            title=row.get("title"),
            url=row.get("url"),
            authors=row.get("authors"),
            doi=row.get("doi"),
            journal=row.get("venue") if collection == "papers" else None,
            pdf_url=row.get("pdf_url"),
        ),
    }


def _config() -> dict[str, Any]:
    categories = list(_COLLECTIONS)
    return {
        "instance_name": "SearXNG",
        "version": _VERSION,
        "categories": categories,
        "engines": [{"name": name, "categories": categories, "enabled": True} for name in _ENGINES],
        "plugins": [],
        "locales": {"en": "English"},
        "default_locale": "",
        "default_theme": "simple",
        "autocomplete": "",
        "safe_search": 0,
        "brand": {"GIT_URL": "https://github.com/searxng/searxng"},
        "limiter": {"enabled": False},
        "doi_resolvers": ["doi.org"],
        "default_doi_resolver": "doi.org",
        "public_instance": False,
    }
