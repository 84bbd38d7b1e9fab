"""Remembering for a day which URL a row's id stands for."""

from fansearch.engine.runtime import Runtime
from fansearch.providers.registry import BUILT_IN
from fansearch.results import Results

REMEMBERED_SECONDS = 86_400
_GROUNDED = frozenset(name for name, kind in BUILT_IN.items() if kind.grounded)


def remember(runtime: Runtime, store_url: str, results: Results) -> None:
    """A link that only a grounded model gave never leaves this process's memory."""
    by_store: dict[str, dict[str, dict[str, str]]] = {}
    for row in results:
        where = "memory" if _GROUNDED.issuperset(row["sources"]) else store_url
        source: dict[str, str] = {key: row[key] for key in ("url", "pdf_url") if key in row}
        by_store.setdefault(where, {})[row["id"]] = source
    for where, sources in by_store.items():
        runtime.store(where).save("sources", sources, REMEMBERED_SECONDS)


async def recall(runtime: Runtime, store_url: str, row_id: str) -> dict[str, str] | None:
    for where in dict.fromkeys((store_url, "memory")):
        if found := await runtime.store(where).load("sources", row_id, dict[str, str]):
            return found
    return None
