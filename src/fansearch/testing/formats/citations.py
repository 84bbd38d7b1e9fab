"""Who cites whom, by the DOIs in each row's `references`."""

from collections.abc import Callable, Iterable

from fansearch.testing.formats import fields
from fansearch.testing.messages import Item


class Citations:
    """An index's own ids mean nothing until a look-up has given them out."""

    def __init__(self, own_id: Callable[[Item], str]) -> None:
        self._own_id = own_id
        self._rows: dict[str, Item] = {}

    def give_out(self, rows: Iterable[Item]) -> None:
        """Remembers the rows whose own ids a client now knows."""
        self._rows |= {self._own_id(row).lower(): row for row in rows}

    def cites(self, row: Item, own_id: str) -> bool:
        """Whether the row cites the paper with this id."""
        return _cites(row, self._rows.get(own_id, {}))

    def is_cited_by(self, row: Item, own_id: str) -> bool:
        """Whether the paper with this id cites the row."""
        return _cites(self._rows.get(own_id, {}), row)


def _cites(one: Item, other: Item) -> bool:
    return fields.doi(other) in one.get("references", ())
