"""The worker process: runs the calls that arrive on stdin, one at a time, until stdin ends."""

import os
import pickle
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from types import SimpleNamespace
from typing import IO, Any

from fansearch.reading.document import Unreadable

_MEMORY_BYTES = 2 * 1024**3


def send(pipe: IO[bytes], value: Any) -> None:
    """Writes a value's length and pickle. In parts, so that a large file is not copied."""
    parts: list[bytes] = []
    pickle.dump(value, SimpleNamespace(write=parts.append))
    for part in (sum(map(len, parts)).to_bytes(8), *parts):
        unsent = memoryview(part)
        while unsent:
            unsent = unsent[pipe.write(unsent) :]


def receive(pipe: IO[bytes]) -> Any:
    """Reads what `send` wrote. Raises `EOFError` where the other side has gone."""
    return pickle.loads(_read(pipe, int.from_bytes(_read(pipe, 8))))


def _read(pipe: IO[bytes], size: int) -> bytearray:
    data = bytearray()
    while len(data) < size:
        if not (chunk := pipe.read(min(size - len(data), 1 << 16))):
            raise EOFError
        data += chunk
    return data


def _listen(calls: SimpleQueue[Any]) -> None:
    """A thread of its own sees the host go even while a parser is stuck."""
    try:
        with os.fdopen(0, "rb", buffering=0) as pipe:
            while True:
                calls.put(receive(pipe))
    finally:
        os._exit(0)


def _limit_memory() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))


def main() -> None:
    """Answers calls until the host goes."""
    with os.fdopen(os.dup(1), "wb", buffering=0) as replies:
        os.dup2(2, 1)  # so that nothing a library prints is taken for a reply
        _limit_memory()
        calls: SimpleQueue[Any] = SimpleQueue()
        threading.Thread(target=_listen, args=(calls,), daemon=True).start()
        while True:
            send(replies, attempt(*calls.get()))


def attempt(function: Any, arguments: tuple[Any, ...]) -> Any:
    """The call's value, or an `Unreadable`: no input may take more than its own read down."""
    try:
        return function(*arguments)
    except Unreadable as failure:
        return failure
    except Exception as error:
        return Unreadable("parse_error", f"The parser failed with {type(error).__name__}.")


if __name__ == "__main__":
    main()
