"""What the compatible routes share."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import ConfigDict, Field

from fansearch.client import InternetSearch
from fansearch.errors import SearchUnavailable
from fansearch.results import Results
from fansearch.server.shapes import Refusal
from fansearch.tools.arguments import Arguments, Texts

MOST_URLS = 20
READ_SECONDS = 45.0
OUTAGE: dict[int | str, dict[str, Any]] = {
    503: {"model": Refusal, "description": "No provider answered"}
}

Urls = Annotated[Texts, Field(min_length=1, max_length=MOST_URLS)]


class Foreign(Arguments):
    """Other services' clients send keys that mean nothing here, and must not be refused."""

    model_config = ConfigDict(extra="ignore")


async def answered(client: InternetSearch, theirs: Mapping[str, str], **arguments: Any) -> Results:
    """Raises in an outage, as only a status tells these clients of one.

    `theirs` has the caller's names for our arguments, so that an error names a field it sent.
    """
    try:
        results = await client.search(**arguments)
    except ValueError as error:
        words = str(error).removeprefix("The ").split(maxsplit=1)
        if field := theirs.get(words[0].rstrip(":")):
            raise ValueError(f"{field}: {words[1]}") from None
        raise
    if not results.answered:
        raise SearchUnavailable(results.failures)
    return results
