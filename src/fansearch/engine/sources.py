"""Remembering for a day which URL a row's id stands for."""

from dataclasses import dataclass

from fansearch.engine.runtime import Runtime
from fansearch.providers.registry import BUILT_IN
from fansearch.results import Results

REMEMBERED_SECONDS = 86_400
_GROUNDED = frozenset(name for name, kind in BUILT_IN.items() if kind.grounded)


@dataclass(slots=True)
class Source:
    url: str
    pdf_url: str | None = None


def remember(runtime: Runtime, store_url: str, results: Results) -> None:
    """A link that only a grounded model gave never leaves this process's memory."""
    by_store: dict[str, dict[str, Source]] = {}
    for row in results:
        where = "memory" if _GROUNDED.issuperset(row["sources"]) else store_url
        by_store.setdefault(where, {})[row["id"]] = Source(row["url"], row.get("pdf_url"))
    for where, sources in by_store.items():
        runtime.store(where).save("sources", sources, REMEMBERED_SECONDS)


async def recall(runtime: Runtime, store_url: str, row_id: str) -> dict[str, str] | None:
    for where in dict.fromkeys((store_url, "memory")):
        if found := await runtime.store(where).load("sources", row_id, Source):
            return {"url": found.url} | ({"pdf_url": found.pdf_url} if found.pdf_url else {})
    return None
