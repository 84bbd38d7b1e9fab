import pytest
from opentelemetry import metrics, trace
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from fansearch import InternetSearch
from fansearch.engine import telemetry


@pytest.fixture
def sdk(monkeypatch):
    spans, reader, tracers = InMemorySpanExporter(), InMemoryMetricReader(), TracerProvider()
    tracers.add_span_processor(SimpleSpanProcessor(spans))
    monkeypatch.setattr(trace, "get_tracer", tracers.get_tracer)
    monkeypatch.setattr(metrics, "get_meter", MeterProvider([reader]).get_meter)
    telemetry._instruments.cache_clear()
    yield spans, reader
    telemetry._instruments.cache_clear()


@pytest.mark.anyio
@pytest.mark.parametrize("blocking", [False, True])
async def test_spans_nest_under_the_callers_without_the_query(sdk, make, stand_ins, blocking):
    stand_ins["serper"].fault = "echo_key"
    with trace.get_tracer("host").start_as_current_span("agent"):
        if blocking:
            make().search("private matter", providers="serper,searxng")
        else:
            await InternetSearch(make().settings).search(
                "private matter", providers="serper,searxng"
            )

    spans = {span.context.span_id: span for span in sdk[0].get_finished_spans()}
    assert {it.name: it.parent and spans[it.parent.span_id].name for it in spans.values()} == {
        "agent": None,
        "fansearch.search": "agent",
        "fansearch.provider serper": "fansearch.search",
        "fansearch.provider searxng": "fansearch.search",
    }
    written = "".join(span.to_json() for span in spans.values())
    assert "private" not in written
    assert stand_ins.settings["serper_api_key"] not in written


def test_the_query_is_traced_when_switched_on(sdk, make):
    make(fansearch_trace_queries=True).search("bees", providers="searxng")

    assert sdk[0].get_finished_spans()[-1].attributes["fansearch.query"] == "bees"


def test_metrics_count_outcomes_cache_and_breakers(sdk, make, stand_ins):
    stand_ins["serper"].fault = "garbage"
    search = make(
        fansearch_providers="serper,searxng",
        fansearch_breaker_threshold=1,
        fansearch_cache_seconds=9,
    )
    search.search("bees")
    search.search("bees")

    [scope] = sdk[1].get_metrics_data().resource_metrics[0].scope_metrics
    points = {
        (metric.name, *point.attributes.values()): getattr(point, "value", None) or point.count
        for metric in scope.metrics
        for point in metric.data.data_points
    }
    assert points["fansearch.search.duration", "web", True] == 2
    assert points["fansearch.provider.duration", "searxng"] == 1
    assert points["fansearch.provider.outcomes", "serper", "circuit_open"] == 1
    assert points["fansearch.cache.answers", "searxng", True] == 1
    assert points["fansearch.breaker.changes", "serper", "open"] == 1
