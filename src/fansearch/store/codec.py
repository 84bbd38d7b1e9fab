"""Values to JSON and back."""

from functools import cache
from typing import Any, TypeVar, cast

import orjson
from pydantic import TypeAdapter, ValidationError

T = TypeVar("T")


def encode(value: Any) -> bytes:
    return bytes(memoryview(orjson.dumps(value)))  # orjson's own bytes take 4 kB however short


def decode(data: bytes | None, kind: type[T]) -> T | None:
    """None for a missing value, and for a damaged one, which the next write replaces."""
    try:
        value: T | None = _adapter(cast(type, kind)).validate_json(data) if data else None
    except ValidationError:
        return None
    return value


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
