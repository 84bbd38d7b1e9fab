"""What must hold after a run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from benchmarks.faults.load import OVERRUN_SECONDS, Load
from benchmarks.faults.watch import Log, Stalls, Usage

# Memory rightly grows until the cache is full, so it is judged only over several fillings.
SEARCHES_TO_LEVEL_MEMORY = 15_000
_MOST_STALLED = 0.02  # of deadlines; beyond that, a backlog also delays the others
_STALL_THAT_LOSES_ROWS = 0.25  # seconds; half of what the fast mode allows
_ROOM = {  # by which the last third's peak may pass the middle third's: a factor, and a sum
    "megabytes": (1.05, 5),
    "sockets": (1.25, 50),
    "tasks": (1.25, 50),
    "threads": (1, 2),
}


@dataclass
class Check:
    name: str
    figures: str
    breaches: Sequence[str] | None  # None where the run cannot tell

    def cells(self) -> list[str]:
        verdict = f"**no** ({len(self.breaches):,})" if self.breaches else "yes"
        return [self.name, self.figures, "not judged" if self.breaches is None else verdict]


def was_starved(load: Load, stalls: Stalls) -> bool:
    """Whether other work on the machine left too little CPU to carry the load."""
    stalled = sum(stalls.between(due, end) > OVERRUN_SECONDS for due, end in load.overruns)
    return stalled > _MOST_STALLED * load.counts["deadlines reached"]


def no_exception(load: Load, log: Log) -> Check:
    figures = f"{load.started:,} searches, {load.counts['cancelled']:,} cancelled"
    return Check("No exception escapes", figures, load.escaped + log.problems)


def deadlines_kept(load: Load, stalls: Stalls, longest_collection: float) -> Check:
    name = f"No deadline is overrun by {1000 * OVERRUN_SECONDS:.0f} ms"
    reached = load.counts["deadlines reached"]
    figures = f"{reached:,} reached, the worst by {1000 * load.worst_overrun:.0f} ms"
    if was_starved(load, stalls):
        pause = f"a garbage collection took {1000 * longest_collection:.0f} ms of CPU"
        even_so = [pause] if longest_collection > OVERRUN_SECONDS else None
        return Check(name, f"{figures}; the machine was too busy to carry the load", even_so)
    ours = sorted(
        (end - due - stalls.between(due, end) for due, end in load.overruns), reverse=True
    )
    late = [f"{1000 * seconds:.0f} ms late" for seconds in ours if seconds > OVERRUN_SECONDS]
    return Check(name, figures + _excused(len(ours) - len(late)), late)


def rows_kept(load: Load, stalls: Stalls) -> Check:
    lost = [
        loss.text
        for loss in load.lost
        if not (loss.waited and stalls.between(*loss.waited) > _STALL_THAT_LOSES_ROWS)
    ]
    figures = f"{load.counts['checked for rows']:,} searches" + _excused(len(load.lost) - len(lost))
    return Check("No healthy provider's rows are lost", figures, lost)


def _excused(count: int) -> str:
    return f"; {count:,} put down to the machine's stalls" if count else ""


def levels(samples: Sequence[tuple[int, Usage]], searches: int, starved: bool) -> Iterator[Check]:
    """Each sample comes with the number of searches started by then."""
    thirds: list[list[Usage]] = [[], [], []]
    for started, usage in samples:
        thirds[min(2, 3 * started // searches)].append(usage)
    for name, (factor, extra) in _ROOM.items():
        peaks = [max((getattr(usage, name) for usage in third), default=0) for third in thirds]
        figures = f"peak by third of the run: {', '.join(f'{peak:,.0f}' for peak in peaks)}"
        breaches = ["it still grows"] if peaks[2] > factor * peaks[1] + extra else []
        if name == "megabytes" and searches < SEARCHES_TO_LEVEL_MEMORY:
            figures += f"; judged from {SEARCHES_TO_LEVEL_MEMORY:,} searches"
            breaches = None
        elif breaches and starved:  # a backlog raises the peaks; a leak still shows at rest
            breaches = None
        yield Check(f"{name.capitalize()} level off", figures, breaches)


def at_rest(before: Usage, idle: Usage, closed: Usage, kept: int) -> Check:
    """A slow leak hides among the peaks, but not once the load has ended."""
    left = {
        "tasks": idle.tasks - before.tasks,
        "searches and calls in memory": kept,
        "sockets after `close()`": closed.sockets - before.sockets,
        "threads": closed.threads - before.threads,
    }
    figures = ", ".join(f"{max(0, count)} {name}" for name, count in left.items())
    return Check("Nothing is left at rest", figures, [name for name in left if left[name] > 0])


def exercised(inflicted: dict[str, int], load: Load, log: Log) -> Check:
    """Or the checks above would pass for want of trouble."""
    seen = inflicted | {f"breaker {state}": log.breakers[state] for state in ("open", "closed")}
    figures = ", ".join(f"{name} {count:,}" for name, count in seen.items())
    seen |= {name: load.counts[name] for name in ("cancelled", "deadlines reached")}
    return Check("Every fault occurred", figures, [f"no {name}" for name in seen if not seen[name]])
