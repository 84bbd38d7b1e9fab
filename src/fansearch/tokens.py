"""A cheap ceiling on a text's length in model tokens, with no tokenizer to load.

Each UTF-8 byte has a cost, so the parts of a text never add up to less than the whole.
docs/reading.md compares the result with real tokenizers.
"""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

_UNITS = 20  # to a token
_COSTS: tuple[tuple[Iterable[int], float], ...] = (
    (range(0x80), 1.0),  # digits, signs and line breaks can each be a token
    (range(ord("A"), ord("Z") + 1), 0.85),
    (b" cehnorst", 0.25),  # the less a letter is at home in English, the sooner it ends a token
    (b"adfilmp", 0.35),
    (b"bguvwy", 0.7),
    # Any other character is charged at its first byte, which tells its script.
    (range(0xC0, 0xE0), 2.3),
    (range(0xCE, 0xD0), 1.2),  # Greek
    (range(0xD0, 0xD2), 0.9),  # Cyrillic
    (range(0xD7, 0xDA), 1.4),  # Hebrew, Arabic
    (range(0xE0, 0xF0), 3.0),
    (range(0xE0, 0xE1), 2.2),  # the scripts of India, Thai
    (range(0xE3, 0xE4), 1.5),  # kana
    (range(0xE4, 0xEE), 2.0),  # Chinese, Korean
    (range(0xF0, 0x100), 4.0),  # emoji
)
_BY_BYTE = {byte: round(cost * _UNITS) for group, cost in _COSTS for byte in group}
_TABLE = bytes(_BY_BYTE.get(byte, 0) for byte in range(256))

MOST_CHARACTERS = _UNITS // min(_BY_BYTE.values())
"""How many characters one estimated token can hold."""


def estimate_tokens(text: str) -> int:
    return -(-sum(_encoded(text).translate(_TABLE)) // _UNITS)


def cut_to_tokens(text: str, max_tokens: int) -> str:
    """The longest start of `text` within the budget."""
    data = _encoded(text[: max(max_tokens, 0) * MOST_CHARACTERS])
    size = bisect_right(list(accumulate(data.translate(_TABLE))), max_tokens * _UNITS)
    return text[: len(data[:size].decode())]  # only a first byte costs, so none is cut in two


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
