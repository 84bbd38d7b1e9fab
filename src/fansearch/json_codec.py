"""JSON in and out, through msgspec."""

from typing import Any

from msgspec import json

dumps = json.encode


def loads(data: bytes | str) -> Any:
    """Stricter than Python's own: NaN, half a character and endless nesting are a `ValueError`."""
    try:
        return json.decode(data)
    except RecursionError:
        raise ValueError("JSON is nested too deeply") from None
