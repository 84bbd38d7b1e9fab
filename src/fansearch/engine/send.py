"""One request to a provider and its parsed reply. Whatever goes wrong becomes a `Failure`."""

import asyncio
from contextlib import suppress
from dataclasses import replace

import orjson

from fansearch.engine.configured import ConfiguredProvider
from fansearch.engine.errors import parse_retry_after
from fansearch.hit import Hit
from fansearch.http.body import BadEncoding, TooLarge
from fansearch.http.messages import Request, Response
from fansearch.http.sender import SEND_ERRORS, Sender, Unreachable, origin_of
from fansearch.providers.base import Failure, Page
from fansearch.providers.links import destination
from fansearch.query.model import Query

_LINK_SECONDS = 3.0
_DETAIL_LENGTH = 500


async def exchange(
    sender: Sender, channel: ConfiguredProvider, query: Query, seconds: float
) -> Page:
    provider, tokens = channel.provider, []
    response: Response | None = None
    try:
        request = provider.request(query)
        async with asyncio.timeout(seconds):
            if credentials := await provider.authorize():
                request.headers = {**request.headers, **credentials}
                tokens = [credentials.get("Authorization", "").rpartition(" ")[2]]
            response = await sender.send(request)
        redactor = channel.reply_redactor.including(tokens)
        response.body = redactor.body(response.body)
        page = provider.parse(response, query)
        page.partial = page.partial and redactor.text(page.partial)
        orjson.dumps(page.answer)  # it is passed on unchanged, so it has to be plain JSON
    except Exception as error:
        failure = _as_failure(error, channel).with_traceback(None)  # it would keep the body
    else:
        return page
    asked_for = parse_retry_after(response.headers.get("retry-after")) if response else None
    redact = channel.redactor.including(tokens).text
    raise Failure(  # a new one, out here, so that no cause or argument holds a secret
        failure.reason,
        " ".join(redact(failure.message).split())[:_DETAIL_LENGTH],
        redact(failure.advice),
        failure.retry_after if asked_for is None else asked_for,
    )


def timed_out(seconds: float) -> Failure:
    advice = "If it is only slow, raise its RESEARCH_*_TIMEOUT_SECONDS."
    return Failure("timeout", f"No complete reply within {seconds:.3g} s.", advice)


def _as_failure(error: Exception, channel: ConfiguredProvider) -> Failure:
    match error:
        case Failure():
            return error
        case TimeoutError():
            return timed_out(channel.timeout)
        case Unreachable():
            message = f"The connection to {origin_of(channel.provider.base_url)} failed: {error}"
            return Failure("unreachable", message, "Check the network and any proxy.")
        case TooLarge():
            return Failure("too_large", str(error))
        case ImportError():  # such as httpx's, for a SOCKS proxy
            return Failure("misconfigured", str(error))
        case BadEncoding():
            return Failure("bad_reply", str(error))
        case _:  # a fault in one provider's code must not take the search with it
            return Failure("bad_reply", f"Its reply could not be handled: {error!r}")


async def resolved(sender: Sender, channel: ConfiguredProvider, hit: Hit) -> Hit:
    """Reads where a redirect link points, without the key and without going there."""
    request = Request("GET", hit.url, {"User-Agent": channel.settings.user_agent})
    with suppress(ValueError, *SEND_ERRORS):
        async with asyncio.timeout(_LINK_SECONDS):
            response = await sender.send(request)
        header = response.headers.get("location", "")
        location = channel.reply_redactor.body(header.encode()).decode()
        if 300 <= response.status < 400 and (url := destination(location)):
            return replace(hit, url=url, unresolved=False)
    return hit
