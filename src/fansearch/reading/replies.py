"""What the reading calls say about a source, or about why there is none."""

from typing import Any

from fansearch.reading.document import Unreadable
from fansearch.reading.fetching.download import BadStatus
from fansearch.reading.fetching.source import Source


def caveats(source: Source, *notes: str | None) -> dict[str, Any]:
    """What a caller must know before it cites this text. The `note` is in our words alone."""
    problem = source.full_text_error
    page = problem and f"This is the paper's page: its full text could not be read ({problem})."
    return known(note=" ".join(filter(None, (page, *notes))))


def why(failure: Unreadable) -> dict[str, Any]:
    """A failure as a reply's keys."""
    status = failure.status_code if isinstance(failure, BadStatus) else None
    return {"error": failure.message, "error_type": failure.error_type} | known(status_code=status)


def known(**values: Any) -> dict[str, Any]:
    """The values that are not empty."""
    return {name: value for name, value in values.items() if value}
