"""A text's length in `o200k_base` tokens. The tokenizer works offline, and loads on first use."""

from __future__ import annotations

import math
from functools import cache
from typing import TYPE_CHECKING

from fansearch.text import SURROGATE

if TYPE_CHECKING:
    from splintr import AnyTokenizer

_USABLE_PERCENT = 95
_RAREST = 1.8


def usable(max_tokens: int) -> int:
    """What a reply may fill of its budget. The rest is for tokenizers that count more."""
    return max(max_tokens * _USABLE_PERCENT // 100, 1)


def count_tokens(text: str) -> int:
    """A special token's name counts as the plain text that it is."""
    return len(_encode(text))


def fits(text: str, max_tokens: int) -> bool:
    """No token is shorter than a byte, so a short text needs no tokenizer."""
    if len(text) <= max_tokens and len(text.encode(errors="surrogatepass")) <= max_tokens:
        return True
    return cut_to_tokens(text, max_tokens) == text


def cut_to_tokens(text: str, max_tokens: int) -> str:
    """The start of `text` that fills the budget. The cost does not grow with the rest of it."""
    if max_tokens < 1:
        return ""
    size = max_tokens * 6
    while len(tokens := _encode(text[:size])) <= max_tokens and size < len(text):
        size *= 2
    while len(tokens) > max_tokens:  # again, as a word that was cut may be tokenized otherwise
        size = len(bytes(_tokenizer().decode_bytes(tokens[:max_tokens])).decode(errors="ignore"))
        tokens = _encode(text[:size])
    return text[:size]


def rarity(word: str) -> float:
    """From 0.125 for the commonest words to 1.8. Tokens are numbered by frequency."""
    tokens = _encode(f" {word}")
    if len(tokens) > 1 and word.isascii() and word.isalpha():  # too rare for a token of its own
        return _RAREST
    return max(math.log(max(tokens)) - 5, 0.5) / 4


def _encode(text: str) -> list[int]:
    try:
        return _tokenizer().encode_ordinary(text)
    except UnicodeEncodeError:
        return _tokenizer().encode_ordinary(SURROGATE.sub("\ufffd", text))


@cache
def _tokenizer() -> AnyTokenizer:
    from splintr import Tokenizer

    return Tokenizer.from_pretrained("o200k_base")
