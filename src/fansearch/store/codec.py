"""Dataclasses to JSON and back, for the stores that hold bytes."""

from dataclasses import fields
from functools import cache
from typing import Any, TypeVar, cast

import orjson
from pydantic import TypeAdapter, ValidationError

T = TypeVar("T")


def encode(value: Any) -> bytes:
    return orjson.dumps(value, default=_plain, option=orjson.OPT_PASSTHROUGH_DATACLASS)


def decode(data: bytes | None, kind: type[T]) -> T | None:
    """None for a missing value, and for a damaged one, which the next write replaces."""
    try:
        value: T | None = _adapter(cast(type, kind)).validate_json(data) if data else None
    except ValidationError:
        return None
    return value


def _plain(value: Any) -> dict[str, Any]:
    kind: type = type(value)
    return {name: getattr(value, name) for name in _stored_fields(kind)}


@cache
def _stored_fields(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind) if field.init)


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
