"""A row's fields as providers write them. A test's own rows may lack any of them."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from html import escape
from typing import Any
from zlib import crc32

from fansearch.testing.messages import Item, Received

ISO = "%Y-%m-%dT%H:%M:%S"
GOOGLE = "%b %d, %Y"
RFC_1123 = "%a, %d %b %Y %H:%M:%S GMT"


def present(**fields: Any) -> dict[str, Any]:
    """The fields that are not None."""
    return {name: value for name, value in fields.items() if value is not None}


def moment(row: Item) -> datetime | None:
    """When it was published, if that is given and valid."""
    try:
        when = datetime.fromisoformat(str(row.get("published")))
    except ValueError:
        return None
    return when.astimezone(UTC) if when.tzinfo else when


def dated(row: Item, layout: str) -> Any:
    """The date in a provider's layout. One that is not ISO, such as "3 days ago", is kept."""
    when = moment(row)
    return when.strftime(layout) if when else row.get("published")


def year(row: Item) -> int | None:
    """The year in which it was published."""
    when = moment(row)
    return when.year if when else None


def host(row: Item) -> str:
    """The host of its URL."""
    return str(row.get("url", "")).partition("//")[2].partition("/")[0]


def long_text(row: Item) -> str:
    """Its text, or else its snippet."""
    return str(row.get("text") or row.get("snippet") or "")


def number(row: Item) -> int:
    """A repeatable stand-in for the provider's own id."""
    return crc32(f"{row.get('title')} {row.get('url')}".encode())


def doi(row: Item) -> str | None:
    """Its DOI, also from a doi.org link."""
    return row.get("doi") or str(row.get("url")).partition("//doi.org/")[2] or None


def byline(row: Item) -> str:
    """Authors, venue and year, as Google Scholar writes them."""
    source = ", ".join(str(part) for part in (row.get("venue"), year(row)) if part)
    return f"{', '.join(row.get('authors') or ())} - {source}"


def highlighted(row: Item, query: str, mark: Callable[[str], str]) -> str:
    """The snippet as markup, with the query's words marked."""
    wanted = set(query.lower().split())
    words = escape(row.get("snippet") or "").split(" ")
    return " ".join(mark(word) if word.strip(".,").lower() in wanted else word for word in words)


def selected(record: dict[str, Any], select: str | None) -> dict[str, Any]:
    """The fields that a comma-separated `select=` names; all of them without one."""
    return (
        {name: record[name] for name in select.split(",") if name in record} if select else record
    )


def names(row: Item) -> str:
    """All its authors in one string."""
    return " ".join(row.get("authors") or ())


def filters(request: Received) -> dict[str, list[str]]:
    """The values of each name in `filter=`. A comma in a value makes a ValueError."""
    found: dict[str, list[str]] = {}
    for each in filter(None, request.params.get("filter", "").split(",")):
        name, values = each.split(":", 1)
        found.setdefault(name, []).extend(values.lower().split("|"))
    return found


def is_between(row: Item, first: Sequence[str] | None, last: Sequence[str] | None) -> bool:
    """Whether the row's day meets every bound, each of which is an ISO date."""
    day = dated(row, "%Y-%m-%d")
    if not day:
        return not (first or last)
    return all(it <= day for it in first or ()) and all(day <= it for it in last or ())


def most_cited(rows: Sequence[Item]) -> list[Item]:
    """The rows, most cited first."""
    return sorted(rows, key=lambda row: -(row.get("citations") or 0))
