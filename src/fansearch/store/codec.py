"""Values to JSON and back."""

from typing import TypeVar

import msgspec
from msgspec.json import encode

__all__ = ["decode", "encode"]

T = TypeVar("T")


def decode(data: bytes | None, kind: type[T]) -> T | None:
    """None for a missing value, and for a damaged one, which the next write replaces."""
    try:
        return msgspec.json.decode(data, type=kind) if data else None
    except (msgspec.DecodeError, UnicodeError):
        return None
