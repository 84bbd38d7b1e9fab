"""OpenTelemetry spans and metrics. They cost nothing until the program has loaded an SDK."""

import sys
import time
from functools import cache, partial

from fansearch.query.model import Query
from fansearch.results import Results
from fansearch.version import __version__

_BUCKETS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 45)


class _Instruments:
    """The tracer and the metrics."""

    def __init__(self) -> None:
        from opentelemetry import metrics, trace

        meter = metrics.get_meter("fansearch", __version__)
        timer = partial(meter.create_histogram, explicit_bucket_boundaries_advisory=_BUCKETS)
        counter = meter.create_counter
        self.tracer = trace.get_tracer("fansearch", __version__)
        self.search_seconds = timer("fansearch.search.duration", "s", "Time a search took")
        self.provider_seconds = timer(
            "fansearch.provider.duration", "s", "Time a search waited for a provider"
        )
        self.outcomes = counter("fansearch.provider.outcomes", description="Outcomes, by status")
        self.cache = counter("fansearch.cache.answers", description="Answers, cached or not")
        self.breakers = counter("fansearch.breaker.changes", description="Breaker state changes")


_instruments = cache(_Instruments)  # made on first use


def _listening() -> bool:
    return "opentelemetry.sdk" in sys.modules


def searched(query: Query, results: Results, seconds: float, *, with_text: bool) -> None:
    """Records a finished search, under whatever span its caller had open."""
    if not _listening():
        return
    from opentelemetry.trace import StatusCode, set_span_in_context

    instruments, started = _instruments(), time.time_ns() - int(seconds * 1e9)
    labels: dict[str, str | bool] = {"vertical": query.vertical, "answered": results.answered}
    instruments.search_seconds.record(seconds, labels)
    span = instruments.tracer.start_span("fansearch.search", start_time=started)
    span.set_attributes({f"fansearch.{name}": value for name, value in labels.items()})
    span.set_attribute("fansearch.rows", len(results))
    if with_text:
        span.set_attribute("fansearch.query", query.typed)
    if not results.answered:
        span.set_status(StatusCode.ERROR)
    for name, outcome in results.providers.items():
        instruments.outcomes.add(1, {"provider": name, "status": outcome.status})
        if outcome.status == "skipped":
            continue
        if outcome.answered:
            instruments.cache.add(1, {"provider": name, "cached": outcome.cached})
        if not outcome.cached:
            instruments.provider_seconds.record(outcome.seconds, {"provider": name})
        if span.is_recording():
            child = instruments.tracer.start_span(
                f"fansearch.provider {name}", set_span_in_context(span), start_time=started
            )
            child.set_attributes(  # not the detail: a provider's message may quote the query
                {
                    "fansearch.provider": name,
                    "fansearch.status": outcome.status,
                    "fansearch.reason": outcome.reason or "",
                    "fansearch.rows": outcome.count,
                    "fansearch.cached": outcome.cached,
                }
            )
            if outcome.failed:
                child.set_status(StatusCode.ERROR)
            child.end(started + int(outcome.seconds * 1e9))
    span.end()


def breaker_changed(provider: str, state: str) -> None:
    if _listening():
        _instruments().breakers.add(1, {"provider": provider, "state": state})
