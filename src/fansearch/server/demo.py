"""The demo: stand-ins in place of providers, and a way to break them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import EllipsisType

import anyio.to_thread
from fastapi import APIRouter, Response
from pydantic import field_validator

from fansearch.server.routing import Search, json_reply, json_router
from fansearch.settings import Settings
from fansearch.testing import FAULTS, Fault, StandIns, reset

_KEPT = ("fansearch_api_token", "fansearch_server_hosts", "fansearch_server_concurrency")


class _ServerSettings(Settings):
    """The rest are left unread, so that a mistake in one cannot stop the demo."""

    @field_validator(*Settings.model_fields.keys() - _KEPT, mode="plain")
    @classmethod
    def _unread(cls, _: object) -> None:
        return None


@dataclass
class Demo:
    """Running stand-ins, and the settings that point at them."""

    settings: Settings
    stand_ins: StandIns

    def router(self) -> APIRouter:
        """The routes with which the page breaks and mends providers."""
        router = json_router("demo", "/demo")

        @router.get("/faults", response_model=dict[str, Fault | None])
        async def faults() -> Response:
            """How each stand-in is failing, if it is."""
            return json_reply({it.name: it.fault for it in self.stand_ins if it.fault in FAULTS})

        @router.put("/faults", response_model=dict[str, Fault | None])
        async def set_faults(wanted: dict[str, Fault | None], search: Search) -> Response:
            """Breaks the named stand-ins, mends the rest, and forgets the cache and breakers."""
            if unknown := wanted.keys() - {it.name for it in self.stand_ins}:
                raise ValueError(f"{min(unknown)[:80]}: no provider has this name.")
            for stand_in in self.stand_ins:
                stand_in.fault = wanted.get(stand_in.name)
            await search.close()
            await anyio.to_thread.run_sync(reset)
            return await faults()

        return router


@contextmanager
def start_demo(env_file: str | EllipsisType = ...) -> Iterator[Demo]:
    """Of the user's settings only the server's own hold, so that no real provider is reached."""
    users = _ServerSettings(env_file)  # type: ignore[call-arg]  # mypy rewrites __init__
    with StandIns(demo=True, readable=True, keep=0) as stand_ins:
        kept = {name: getattr(users, name) for name in _KEPT}
        settings = Settings.only(
            **kept, **stand_ins.settings, fansearch_pacing=False, fansearch_sender="aiohttp"
        )
        yield Demo(settings, stand_ins)
