"""One request to a provider and its parsed reply. Whatever goes wrong becomes a `Failure`."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from msgspec import structs

from fansearch import json_codec
from fansearch.engine.configured import ConfiguredProvider
from fansearch.hit import Hit
from fansearch.http.body import BadEncoding, TooLarge
from fansearch.http.messages import Request, Response
from fansearch.http.retry_after import parse_retry_after
from fansearch.http.sender import SEND_ERRORS, Sender, Unreachable, origin_of
from fansearch.providers.base import Failure, Page
from fansearch.providers.links import destination
from fansearch.query.model import Query

_LINK_SECONDS = 3.0
_HEALTH_CHECK_SECONDS = 1.5
_DETAIL_LENGTH = 500


class OurFailure(Failure):
    """The trouble is in this process, and says nothing of the provider."""


async def send(
    sender: Sender, provider: ConfiguredProvider, request: Request, query: Query, seconds: float
) -> Page:
    """The parsed reply. Raises a `Failure`, with no secret in it."""
    tokens: tuple[str, ...] = ()
    response: Response | None = None
    try:
        async with asyncio.timeout(seconds):
            if credentials := await provider.api.authorize():
                request = replace(request, headers={**request.headers, **credentials})
                tokens = (credentials.get("Authorization", "").rpartition(" ")[2],)
            response = await sender.send(request)
        redactor = provider.reply_redactor.including(tokens)
        response.body = redactor.body(response.body)
        page = provider.api.parse(response, query)
        page.partial = page.partial and redactor.text(page.partial)
        json_codec.dumps(page.answer)  # it is passed on unchanged, so it has to be plain JSON
    except Exception as error:
        failure = _as_failure(error, provider).with_traceback(None)  # it would keep the body
    else:
        return page
    asked_for = None
    if response and failure.reason in ("rate_limit", "quota", "server_error"):
        asked_for = parse_retry_after(response.headers.get("retry-after"))
    redact = provider.redactor.including(tokens).text
    raise (OurFailure if isinstance(failure, OurFailure) else Failure)(  # with no cause to leak
        failure.reason,
        " ".join(redact(failure.message).split())[:_DETAIL_LENGTH],
        redact(failure.advice),
        failure.retry_after if asked_for is None else asked_for,
    )


def _as_failure(error: Exception, provider: ConfiguredProvider) -> Failure:
    match error:
        case Failure():
            return error
        case TimeoutError():
            advice = "If it is only slow, raise its RESEARCH_*_TIMEOUT_SECONDS."
            return Failure("timeout", f"No complete reply within {provider.timeout:.3g} s.", advice)
        case Unreachable(is_local=True):
            advice = "Raise this process's limit of open files, or search less at once."
            return OurFailure("unreachable", f"No connection could be opened: {error}", advice)
        case Unreachable():
            message = f"The connection to {origin_of(provider.api.base_url)} failed: {error}"
            return Failure("unreachable", message, "Check the network and any proxy.")
        case TooLarge():
            return Failure("too_large", str(error))
        case ImportError() | OSError() | MemoryError():  # such as for a proxy that cannot be used
            return OurFailure("misconfigured", str(error) or repr(error))
        case BadEncoding():
            return Failure("bad_reply", str(error))
        case _:  # a fault in one provider's code must not take the search with it
            return Failure("bad_reply", f"Its reply could not be handled: {error!r}")


async def resolved(sender: Sender, provider: ConfiguredProvider, hit: Hit) -> Hit:
    """Reads where a redirect link points, without the key and without going there."""
    request = Request("GET", hit.url, {"User-Agent": provider.settings.user_agent})
    with suppress(ValueError, *SEND_ERRORS):
        async with asyncio.timeout(_LINK_SECONDS):
            response = await sender.send(request)
        header = response.headers.get("location", "")
        location = provider.reply_redactor.body(header.encode()).decode()
        if 300 <= response.status < 400 and (url := destination(location)):
            return structs.replace(hit, url=url, unresolved=False)
    return hit


async def is_present(sender: Sender, provider: ConfiguredProvider) -> bool:
    """Whether the program at the provider's default address is the provider. Sends no query."""
    try:
        async with asyncio.timeout(_HEALTH_CHECK_SECONDS):
            for request in provider.api.health_checks():
                if provider.api.passes_health_check(await sender.send(request)):
                    return True
    except SEND_ERRORS as error:
        if isinstance(failure := _as_failure(error, provider), OurFailure):
            raise failure from None
    return False
