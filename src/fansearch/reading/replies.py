"""What the reading calls say about a source, or about why there is none."""

import re
from typing import Any

from fansearch.reading.document import Unreadable
from fansearch.reading.fetching.download import BadStatus
from fansearch.reading.fetching.paper import marked
from fansearch.reading.fetching.source import Source

_ABSTRACT = "Only the abstract, as a paper index gave it: the full text could not be read ({})."
_PAGE = (
    "This is the paper's page, which may hold only the abstract:"
    " its full text could not be read ({})."
)
_VERSIONS = {
    "preprint": "The text is a preprint{}, and a published version may differ.",
    "accepted": "The text is the author's accepted manuscript, and the published one may differ.",
}
_COPIES = {
    "published": "The text is an open copy of the published version, at the URL given.",
    None: "The text is an open copy at the URL given, whose version is not known.",
}
_UNCHECKED = "No paper index answered, so a retraction would not show here."
_ARXIV_VERSION = re.compile(r"arxiv\.org/(?:pdf|abs|html)/[\w./-]+?\d(v\d{1,3})?(?:\.pdf)?$")


def caveats(source: Source, *notes: str | None) -> dict[str, Any]:
    """What a caller must know before it cites this text. The `note` is in our words alone."""
    it = source.provenance
    problem = it.full_text_error
    partial = problem and (_ABSTRACT if it.from_provider else _PAGE).format(problem)
    parts = marked(it.standing), partial, _version(source), _UNCHECKED * it.unchecked, *notes
    return (
        dict.fromkeys(it.standing, True)
        | ({"read": False} if it.from_provider else {})
        | known(version=it.version, note=" ".join(filter(None, parts)))
    )


def _version(source: Source) -> str:
    it = source.provenance
    if it.version not in _VERSIONS:
        return _COPIES[it.version] if it.is_copy else ""
    arxiv = _ARXIV_VERSION.search(source.url[:200])
    return _VERSIONS[it.version].format(
        f" (arXiv, {arxiv[1] or 'latest version'})" if arxiv else ""
    )


def why(failure: Unreadable) -> dict[str, Any]:
    """A failure as a reply's keys."""
    status = failure.status_code if isinstance(failure, BadStatus) else None
    return {"error": failure.message, "error_type": failure.error_type} | known(status_code=status)


def known(**values: Any) -> dict[str, Any]:
    """The values that are not empty."""
    return {name: value for name, value in values.items() if value}
