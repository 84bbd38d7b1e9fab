"""The stand-ins' process. Each line on stdin is answered with the count of each fault so far."""

import json
import random
import sys
import time
from collections import Counter
from functools import partial

from benchmarks.faults import HEALTHY, HEALTHY_SECONDS
from fansearch.testing import Fault, Received, StandIns

FAULTY = ("google_grounded", "serply", "arxiv", "crossref", "wikipedia")
FAULTS: dict[Fault, int] = {  # and how often each comes
    "hang": 8,
    "drip": 4,
    "reset": 8,
    "cut_off": 4,
    "rate_limit": 2,
    "server_error": 8,
    "garbage": 8,
    "html": 4,
    "huge": 1,
}
FAULTY_SECONDS = 6.5  # the longest that each takes

_USUAL_SHARE = 0.25  # of a faulty provider's requests fail
_CYCLE_SECONDS, _OUTAGE_SECONDS = 15, 3  # and in an outage all do, which opens its breaker


def main() -> None:
    seed, started_at, inflicted = sys.argv[1], time.monotonic(), Counter()

    def chance(purpose: str, name: str, request: Received) -> random.Random:
        """The same for a seed and a query, in whatever order requests arrive."""
        return random.Random(f"{seed} {purpose} {name} {request.query}")

    def is_out(name: str) -> bool:
        moment = time.monotonic() - started_at + _CYCLE_SECONDS * FAULTY.index(name) / len(FAULTY)
        return moment % _CYCLE_SECONDS < _OUTAGE_SECONDS

    def delay(name: str, request: Received) -> float:
        longest = HEALTHY_SECONDS if name in HEALTHY or is_out(name) else FAULTY_SECONDS
        return chance("delay", name, request).uniform(0, longest)

    def fault(name: str, request: Received) -> Fault | None:
        draw = chance("fault", name, request)
        if draw.random() > _USUAL_SHARE and not is_out(name):
            return None
        [chosen] = draw.choices(list(FAULTS), list(FAULTS.values()))
        if (name, chosen) == ("arxiv", "rate_limit"):  # which would rest it for five minutes
            chosen = "server_error"
        inflicted[chosen] += 1
        return chosen

    with StandIns(keep=0) as stand_ins:
        for name in (*HEALTHY, *FAULTY):
            stand_ins[name].delay = partial(delay, name)
        for name in FAULTY:
            stand_ins[name].fault = partial(fault, name)
        print(json.dumps(stand_ins.settings), flush=True)
        for _ in sys.stdin:
            print(json.dumps({name: inflicted[name] for name in FAULTS}), flush=True)


if __name__ == "__main__":
    main()
