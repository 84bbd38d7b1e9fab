"""Runs the app under uvicorn, in one process or several, and stops without losing a request."""

import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
from fastapi import FastAPI
from opentelemetry.metrics import set_meter_provider
from uvicorn.supervisors import Multiprocess

from fansearch.client import InternetSearch
from fansearch.errors import SettingsError
from fansearch.server.access import Access
from fansearch.server.app import create_app
from fansearch.server.demo import Demo
from fansearch.server.metrics import Metrics
from fansearch.server.request_log import ACCESS_LOG
from fansearch.settings import Settings

_DRAIN_SECONDS = 120  # longer than a PDF may take by default
_LAME_DUCK_SECONDS = 1  # for requests already on their way over an open connection
_KEEP_ALIVE_SECONDS = 75  # longer than a load balancer's usual 60


def serve(
    settings: Settings,
    host: str,
    port: int,
    *,
    workers: int = 1,
    access_log: bool = False,
    demo: Demo | None = None,
    on_listening: Callable[[str], None],
) -> None:
    """Until SIGTERM or Ctrl-C. Whatever is wrong with the settings is raised before listening."""
    Access(settings, host)
    InternetSearch(settings)
    if workers > 1 and settings.fansearch_store in (None, "memory"):
        raise SettingsError(
            "With FANSEARCH_STORE=memory each worker would have limits of its own."
            " Use a SQLite or Redis store, or one worker."
        )
    with _listen(host, port) as listener, TemporaryDirectory(prefix="fansearch-") as folder:
        config = uvicorn.Config(
            partial(_worker_app, settings, host, demo, Path(folder) if workers > 1 else None),
            factory=True,
            workers=workers,
            http="h11",  # httptools takes headers of any size
            ws="none",
            lifespan="on",
            server_header=False,
            access_log=False,
            log_config=_log_config(access_log),
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_lame_duck=_LAME_DUCK_SECONDS,
            timeout_graceful_shutdown=_DRAIN_SECONDS,
        )
        # uvicorn raises the signal again once it has drained, and that is no failure.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        on_listening(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        with suppress(KeyboardInterrupt):
            if workers > 1:
                _Supervisor(config, [listener]).run()
            else:
                uvicorn.Server(config).run([listener])


def _worker_app(settings: Settings, host: str, demo: Demo | None, folder: Path | None) -> FastAPI:
    metrics = Metrics(folder)
    set_meter_provider(metrics.provider)
    return create_app(InternetSearch(settings), host, metrics, demo)


class _Supervisor(Multiprocess):
    """Stops listening before it waits for its workers to drain."""

    def join_all(self) -> None:
        for listener in self.sockets:  # or clients could connect during the drain, to no one
            listener.close()
        super().join_all()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        bound = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise ValueError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    # asyncio turns off Nagle's delay only on sockets that name their protocol.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, bound.detach())


def _log_config(access_log: bool) -> dict[str, Any]:
    """Warnings alone, as HTTP libraries log whole URLs at the level below."""
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {ACCESS_LOG: {"level": "INFO" if access_log else "WARNING"}},
    }
