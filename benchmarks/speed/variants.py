"""The set-ups that are timed, and the run that starts their processes."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from benchmarks.processes import Child, StandInProcess
from benchmarks.speed.searchers import SIX

# The peer has no Serply, cache, pacing or link resolution. An empty value counts as unset.
LIKE_THE_PEER = {
    "serply_api_key": "",
    "fansearch_cache_seconds": 0,
    "fansearch_pacing": False,
    "fansearch_resolve_links": False,
}
FAST = {"fansearch_sender": "aiohttp"}
NO_GEMINI = {"gemini_api_key": ""}
CACHE = {"fansearch_cache_seconds": 900}
# Rates that are counted against, and that no search here reaches.
_PACING = {"fansearch_pacing": True, "fansearch_rates": ",".join(f"{n}=10000/s" for n in SIX[1:])}

VARIANTS: dict[str, dict[str, Any]] = {
    "peer": {},
    "peer-no-gemini": NO_GEMINI,
    "httpx": {},
    "aiohttp": FAST,
    "cached": NO_GEMINI | CACHE,
    "with-cache": FAST | CACHE,
    "with-pacing": FAST | _PACING,
    "with-links": FAST | {"fansearch_resolve_links": True},
}

Samples = dict[str, list[float]]


@dataclass
class Run:
    stand_ins: StandInProcess
    peer_python: str | None
    rounds: int
    quick: bool

    def size(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    def settings(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        return {**self.stand_ins.settings, **LIKE_THE_PEER, **changes}

    @contextmanager
    def workers(self, *variants: str) -> Iterator[dict[str, Child]]:
        """A new process for each variant, warmed by a search; none for a peer that is absent."""
        with ExitStack() as stack:
            workers = {}
            for name in variants:
                who = "peer" if name.startswith("peer") else "ours"
                if python := self.peer_python if who == "peer" else sys.executable:
                    command = [python, "-m", "benchmarks.speed.worker", who]
                    child = Child(command, self.settings(VARIANTS[name]))
                    workers[name] = stack.enter_context(child)
                    child.ask(searches=1)
            yield workers

    def in_turn(self, rivals: Mapping[str, Any], measure: Callable[[Any], float]) -> Samples:
        """Round by round, so that a busy moment slows each alike."""
        rounds = [[measure(rival) for rival in rivals.values()] for _ in range(self.rounds)]
        return dict(zip(rivals, map(list, zip(*rounds, strict=True)), strict=True))

    @contextmanager
    def ordered(self, order: str, undo: str) -> Iterator[None]:
        self.stand_ins.tell(order)
        try:
            yield
        finally:
            self.stand_ins.tell(undo)
