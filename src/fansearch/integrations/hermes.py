"""A search and extract plugin for Hermes Agent, which marks what it returns as untrusted."""

from functools import lru_cache
from typing import Any

from fansearch.client import InternetSearch
from fansearch.notices import with_note
from fansearch.settings import Settings
from fansearch.tools import Toolbox
from fansearch.tools.searching import summary

_FACTS = ("published", "authors", "venue", "citations", "doi", "pdf_url")


def register(context: Any) -> None:
    """The entry point that Hermes calls. Its modules are imported only once it is running."""
    from agent.web_search_provider import WebSearchProvider

    class FansearchProvider(_Backend, WebSearchProvider):
        """Hermes ignores a provider that is not of its own class."""

    context.register_web_search_provider(FansearchProvider())


class _Backend:
    """The methods of Hermes's `WebSearchProvider`, which cannot be imported beforehand."""

    name = "fansearch"

    def is_available(self) -> bool:
        """Always, as some providers need no key."""
        return True

    def supports_extract(self) -> bool:
        """It serves `web_extract` too."""
        return True

    def get_setup_schema(self) -> dict[str, Any]:
        """What Hermes's set-up menu shows."""
        tag = "Many providers at once, and reads pages and PDFs. Keys are optional."
        return {"name": self.name, "badge": "free", "tag": tag, "env_vars": []}

    def search(self, query: str, limit: int = 5) -> dict[str, Any]:
        """Rows, or the error of a search that was not answered."""
        reply = _toolbox().call_sync("search", {"query": query, "max_results": limit})
        if reply.is_error:
            return {"success": False, "error": reply.text}
        rows = [
            {"title": row["title"], "url": row["url"], "description": summary(row), "position": at}
            | {key: row[key] for key in _FACTS if key in row}
            for at, row in enumerate(reply.data["results"], 1)
        ]
        told: dict[str, str] = {
            key: reply.data[key] for key in ("notice", "reports") if key in reply.data
        }
        return {"success": True, **told, "data": {"web": rows}}

    async def extract(self, urls: list[str], **_: Any) -> list[dict[str, Any]]:
        """Whole texts, since Hermes cuts them itself. Its blocklist is for providers to apply."""
        refusals = {url: _refusal(url) for url in urls}
        allowed = [url for url, refusal in refusals.items() if not refusal]
        pages = dict(zip(allowed, await _toolbox().search.extract_many(allowed), strict=True))
        return [_entry(refusals[url] or _refusal(pages[url]["url"]) or pages[url]) for url in urls]


def _refusal(url: str) -> dict[str, Any] | None:
    from tools.website_policy import check_website_access

    blocked = check_website_access(url)
    return (
        {"url": url, "title": "", "content": "", "error": blocked["message"]} if blocked else None
    )


def _entry(page: dict[str, Any]) -> dict[str, Any]:
    text = with_note(page)
    entry = {"url": page["url"], "title": page["title"], "content": text, "raw_content": text}
    entry["metadata"] = {key: page[key] for key in ("author", "published") if key in page}
    return entry | {"error": page["error"]} if "error" in page else entry


def _toolbox() -> Toolbox:
    """Keys may be only in Hermes's own `.env`, and may change while it runs."""
    from agent.web_search_provider import get_provider_env

    return _built(**{name: get_provider_env(name.upper()) for name in Settings.model_fields})


@lru_cache(maxsize=1)
def _built(**values: str) -> Toolbox:
    """Hermes works in other people's repositories, so the `.env` there is not read."""
    return Toolbox(InternetSearch(Settings(_env_file=None, **values)), shown="data")
