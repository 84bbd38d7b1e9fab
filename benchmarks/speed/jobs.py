"""One use of each feature, at size 1 or 10. Each raises unless the work was really done."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path
from sys import executable
from typing import Any

from benchmarks.processes import StandInProcess, server
from benchmarks.queries import queries
from benchmarks.speed import documents
from benchmarks.speed.interfaces import Arguments, Call
from benchmarks.speed.searchers import ROWS, SIX

SIZES = (1, 10)
Reply = dict[str, Any]

_READABLE = ("serper", "searxng")  # the rows of arXiv, Crossref and Wikipedia link to real hosts


class Jobs:
    def __init__(self, stand_ins: StandInProcess, site: str) -> None:
        self._stand_ins = stand_ins
        self._site = site
        self._queries = queries()
        self._visits = count()

    def search(self, call: Call, size: int) -> Reply:
        arguments = {"query": next(self._queries), "max_results": ROWS * size}
        return self._searched(call, arguments, SIX, asked=SIX)

    def cached_search(self, call: Call, size: int) -> Reply:
        arguments = {"query": next(self._queries), "max_results": ROWS * size}
        arguments["exclude_providers"] = SIX[0]  # Gemini's replies may not be stored
        self._searched(call, arguments, SIX[1:], asked=SIX[1:])
        return self._searched(call, arguments, SIX[1:], asked=())

    def batch(self, call: Call, size: int) -> Reply:
        batch = list(islice(self._queries, 20 * size))
        reply = call("search_many", {"queries": batch})
        _require([found["query"] for found in reply["data"]] == batch, reply)
        for found in reply["data"]:
            _require(_heard(found) == set(SIX) and len(found["results"]) == ROWS, found)
        return reply

    def read(self, suffix: str, call: Call, size: int) -> Reply:
        url = f"{self._site}/{size}.{suffix}?visit={next(self._visits)}"  # new, so not cached
        return _read(call("extract_content", {"url": url}))

    def convert(self, suffix: str, call: Call, size: int) -> Reply:
        return _read(call("to_markdown", {"file": f"site/{size}.{suffix}"}))

    def research(self, call: Call, size: int) -> Reply:
        arguments = {"query": next(self._queries), "providers": ",".join(_READABLE)}
        reply = call(
            "research", arguments | {"max_results": ROWS * size, "max_tokens": 2000 * size}
        )
        found = reply["data"]
        _require(
            _heard(found) == set(_READABLE) and found["sources"] and not found["failed"], found
        )
        return reply

    def _searched(
        self, call: Call, arguments: Arguments, heard: tuple[str, ...], asked: tuple[str, ...]
    ) -> Reply:
        self._stand_ins.tell("clear")
        reply = call("search", arguments)
        found, counts = reply["data"], self._stand_ins.tell("counts")
        _require({name for name in counts if counts[name]["requests"]} == set(asked), counts)
        rows = len(found["results"])
        cut_to_fit = rows >= ROWS and "Cut to fit" in found.get("notice", "")  # by a tool
        _require(_heard(found) == set(heard), found["providers"])
        _require(rows == arguments["max_results"] or cut_to_fit, f"{rows} rows")
        return reply


def _heard(found: dict[str, Any]) -> set[str]:
    outcomes = found["providers"].items()
    return {name for name, it in outcomes if it["status"] == "ok" and not it.get("reason")}


def _read(reply: Reply) -> Reply:
    page = reply["data"]
    _require(documents.LAST_WORDS in page["content"] or page.get("next_offset"), page)
    return reply


def _require(done: object, evidence: object) -> None:
    if not done:
        raise RuntimeError(f"The work was not done in full: {evidence!s:.1500}")


@contextmanager
def jobs(stand_ins: StandInProcess) -> Iterator[Jobs]:
    """With a site on loopback that serves the documents."""
    folder = Path("site")
    folder.mkdir(exist_ok=True)
    for size in SIZES:
        (folder / f"{size}.html").write_bytes(documents.page(size))
        (folder / f"{size}.pdf").write_bytes(documents.pdf(size))
    with server([executable, "-m", "http.server", "-b", "127.0.0.1", "-d", "site"]) as port:
        yield Jobs(stand_ins, f"http://127.0.0.1:{port}")
