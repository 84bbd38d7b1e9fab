"""Making sure of who is at a default address before any query goes there."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace

from fansearch.engine.admission import records_of
from fansearch.engine.configured import ConfiguredProvider
from fansearch.engine.errors import NotSent
from fansearch.engine.runtime import Runtime
from fansearch.engine.state import DailyUsage, HealthCheck, ProviderState
from fansearch.http.sender import SEND_ERRORS

_GREETING_SECONDS = 1.5


async def greet(runtime: Runtime, channel: ConfiguredProvider) -> None:
    """Raises `NotSent` unless the provider is there."""
    store, records = runtime.store(channel.store_url), records_of(channel)
    arrived_at = time.time()
    async with runtime.queues[channel.store_url, channel.identity].greeting:
        presence: HealthCheck = await store.update(records, lambda it, _: replace(it.presence))
        if presence.is_stale(time.time()) and presence.checked_at < arrived_at:
            present = await _answers(runtime, channel)

            def note(health: ProviderState, _: DailyUsage) -> HealthCheck:
                health.presence.note(present, time.time())
                return replace(health.presence)

            presence = await store.update(records, note)
    if presence.present:
        return
    address, setting = channel.provider.base_url, channel.provider.url_setting.upper()
    if presence.ever_seen:
        detail = f"It ran at {address} and has stopped. Start it again, or set {setting}."
        raise NotSent("error", "unreachable", detail)
    raise NotSent("skipped", "absent", f"It is not running at {address}; see {setting}.")


async def _answers(runtime: Runtime, channel: ConfiguredProvider) -> bool:
    sender = runtime.sender(channel.settings)
    with suppress(*SEND_ERRORS):
        async with asyncio.timeout(_GREETING_SECONDS):
            for greeting in channel.provider.greetings():
                if channel.provider.recognises(await sender.send(greeting)):
                    return True
    return False
