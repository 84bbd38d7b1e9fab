"""Requests and responses as plain data, so that nothing above knows which sender is in use."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(slots=True, repr=False)  # no repr: URLs and headers hold keys
class Request:
    """What a provider wants sent."""

    method: str
    url: str  # absolute and already percent-encoded
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes | None = None


@dataclass(slots=True, repr=False)
class Response:
    """A whole reply, of any status."""

    status: int
    body: bytes
    headers: Mapping[str, str] = field(default_factory=dict)  # look names up in lower case
