"""Who cites whom, by the DOIs in each row's `references`."""

from collections.abc import Callable, Iterable

from fansearch.testing.formats import fields
from fansearch.testing.messages import Row


class Citations:
    """An index's own ids mean nothing until a look-up has given them out."""

    def __init__(self, own_id: Callable[[Row], str]) -> None:
        self._own_id = own_id
        self._rows: dict[str, Row] = {}

    def give_out(self, rows: Iterable[Row]) -> None:
        self._rows |= {self._own_id(row).lower(): row for row in rows}

    def cites(self, row: Row, own_id: str) -> bool:
        return _cites(row, self._rows.get(own_id, {}))

    def is_cited_by(self, row: Row, own_id: str) -> bool:
        return _cites(self._rows.get(own_id, {}), row)


def _cites(one: Row, other: Row) -> bool:
    return fields.doi(other) in one.get("references", ())
