"""The other processes that a benchmark needs. Each listens on loopback and ends with its block."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from sysconfig import get_path
from tempfile import TemporaryDirectory
from typing import Any

from fansearch.settings import Settings

CHECKOUT = Path(__file__).resolve().parents[1]
COMMAND = str(Path(get_path("scripts")) / "fansearch")
REDIS = shutil.which("redis-server") or shutil.which("valkey-server")
_START_SECONDS = 60
_OPEN_FILES = 8192


@contextmanager
def isolated() -> Iterator[None]:
    """Leaves this process and its children no key, proxy or `.env` of the user's."""
    for name in list(os.environ):
        lowered = name.lower()
        ours = lowered in Settings.model_fields or lowered.startswith("fansearch_")
        if ours or lowered.endswith("_proxy") or "google" in lowered:
            del os.environ[name]
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    os.environ["PYTHONPATH"] = str(CHECKOUT)
    _allow_sockets()
    with TemporaryDirectory() as folder, chdir(folder):
        yield


def _allow_sockets() -> None:
    """200 searches at once hold more than the 256 or 1,024 that a shell usually allows."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(_OPEN_FILES, hard), hard))


def environment(settings: Mapping[str, Any]) -> dict[str, str]:
    return os.environ | {name.upper(): str(value) for name, value in settings.items()}


class Child:
    """Answers each line on its stdin with a line of JSON, and ends when stdin closes."""

    def __init__(self, command: Sequence[str], settings: Mapping[str, Any] | None = None) -> None:
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env=environment(settings or {}),
        )

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.process.communicate(timeout=10)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.communicate()

    def read(self) -> Any:
        if not (line := self.process.stdout.readline()):
            raise RuntimeError(f"{' '.join(self.process.args)} ended without an answer.")
        return json.loads(line)

    def send(self, line: str) -> None:
        print(line, file=self.process.stdin, flush=True)

    def tell(self, line: str) -> Any:
        self.send(line)
        return self.read()

    def ask(self, **request: Any) -> Any:
        return self.tell(json.dumps(request))


class StandInProcess(Child):
    def __init__(self, *options: str, module: str = "fansearch.testing") -> None:
        super().__init__([sys.executable, "-m", module, *options])
        self.settings: dict[str, str] = self.read()


@contextmanager
def server(command: Sequence[str], settings: Mapping[str, Any] | None = None) -> Iterator[int]:
    """Runs the command with a free port as its last argument, and gives it once it listens."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    log = Path(f"server-{port}.log")
    with (
        log.open("w") as output,
        subprocess.Popen(
            [*command, str(port)], stdout=output, stderr=output, env=environment(settings or {})
        ) as process,
    ):
        try:
            give_up_at = time.monotonic() + _START_SECONDS
            while not _listens(port):
                if process.poll() is not None or time.monotonic() > give_up_at:
                    raise RuntimeError(f"{' '.join(command)} did not start:\n{log.read_text()}")
                time.sleep(0.02)
            yield port
        finally:
            process.terminate()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def store(kind: str) -> Iterator[str]:
    """The `FANSEARCH_STORE` of a new, empty store."""
    if kind == "redis":
        with server([REDIS, "--bind", "127.0.0.1", "--save", "", "--port"]) as port:
            yield f"redis://127.0.0.1:{port}"
    elif kind == "sqlite":
        with TemporaryDirectory() as folder:
            yield f"sqlite:///{Path(folder) / 'store.sqlite3'}"
    else:
        yield "memory"
