"""The library in a process of its own: each line on stdin is a call, timed from within."""

import asyncio
import json
import sys
import time
import tracemalloc
from pathlib import Path
from typing import Any

import fansearch


def main() -> None:
    is_async = sys.argv[1] == "async"
    client = fansearch.InternetSearch() if is_async else fansearch.SyncInternetSearch()

    async def call(method: str, arguments: dict[str, Any]) -> Any:
        if method == "to_markdown":
            text = fansearch.to_markdown(Path(arguments["file"]).read_bytes())
            return {"success": True, "content": text}
        value = getattr(client, method)(**arguments)
        return await value if is_async else value

    async def measure(method: str, arguments: dict[str, Any], trace: bool) -> dict[str, Any]:
        if trace:
            tracemalloc.start()
        cpu, wall = time.process_time(), time.perf_counter()
        value = await call(method, arguments)
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        allocated = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return {"data": _plain(value), "seconds": wall, "cpu": cpu, "allocated": allocated}

    with asyncio.Runner() as runner:
        for line in sys.stdin:
            print(json.dumps(runner.run(measure(**json.loads(line)))), flush=True)


def _plain(value: Any) -> Any:
    if isinstance(value, fansearch.Results):
        return value.to_dict()
    return list(map(_plain, value)) if isinstance(value, list) else value


if __name__ == "__main__":
    main()
