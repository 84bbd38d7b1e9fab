"""Finds which of many boxes a word is in, without looking at them all."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

from liteparse.types import AnnotationRect, TextItem

from fansearch.reading.pdf.model import Box, Word

T = TypeVar("T")

_BAND = 12  # points
_TALLEST = 14_400  # of any page, by the standard


class Places(Generic[T]):
    """Values by the box that each one has."""

    def __init__(self, placed: Iterable[tuple[Box, T]]) -> None:
        self._bands: defaultdict[int, list[tuple[Box, T]]] = defaultdict(list)
        for box, value in placed:
            top, bottom = max(box.top - 1, 0), min(box.bottom + 1, _TALLEST)
            for band in range(int(top // _BAND), int(bottom // _BAND) + 1):
                self._bands[band].append((box, value))

    def at(self, word: Word) -> list[T]:
        """Those whose box holds the word's middle, the best centred first."""
        x, y = word.box.middle
        found = [
            (abs(box.top + box.bottom - 2 * y), value)
            for box, value in self._bands.get(int(y // _BAND), ())
            if box.left - 1 <= x <= box.right + 1 and box.top - 1 <= y <= box.bottom + 1
        ]
        return [value for _, value in sorted(found, key=lambda pair: pair[0])]


def box_from(place: AnnotationRect | TextItem) -> Box:
    """One of liteparse's rectangles as a `Box`."""
    return Box(place.x, place.y, place.x + place.width, place.y + place.height)
