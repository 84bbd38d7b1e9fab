"""Loopback pages behind the generated rows, so that reading works with no network."""

from collections.abc import Sequence
from html import escape
from urllib.parse import quote, urldefrag

from fansearch.testing.connection import Connection
from fansearch.testing.messages import NOT_FOUND, Item, Received, Reply, Search
from fansearch.testing.stand_in import Source

_MOST_PAGES = 20_000


class Pages:
    """Wraps a source of rows: moves their links to `origin`, and serves the newest of them."""

    def __init__(self, origin: str, source: Source) -> None:
        self._origin = origin
        self._source = source
        self._by_path: dict[str, Item] = {}

    def rows(self, provider: str, search: Search) -> Sequence[Item]:
        """The source's rows. Those of web and news link to the pages here."""
        rows = self._source(provider, search)
        return [self._moved(row) for row in rows] if search.collection in ("web", "news") else rows

    async def handle(self, request: Received, connection: Connection) -> None:
        """Serves one page."""
        row = self._by_path.get(request.path)
        connection.send(_page(row) if row else NOT_FOUND)

    def _moved(self, row: Item) -> Item:
        path = quote(urldefrag(row["url"]).url.removeprefix("https:/"))
        self._by_path.pop(path, None)
        self._by_path[path] = row
        if len(self._by_path) > _MOST_PAGES:
            del self._by_path[next(iter(self._by_path))]
        return {**row, "url": self._origin + path}


def _page(row: Item) -> Reply:
    title = escape(row["title"])
    text = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in row["text"].split("\n\n"))
    return Reply.html(title, f"<main><article><h1>{title}</h1>{text}</article></main>")
