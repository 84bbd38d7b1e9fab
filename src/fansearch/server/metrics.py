"""OpenTelemetry's metrics in Prometheus's format, added up over the workers."""

import asyncio
import os
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from opentelemetry.exporter.prometheus import PrometheusMetricReader
from opentelemetry.metrics import Meter, Observation
from opentelemetry.sdk.metrics import AlwaysOffExemplarFilter, MeterProvider
from prometheus_client import CollectorRegistry, Metric, generate_latest, write_to_textfile
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.samples import Sample

_SHARE_SECONDS = 1.0


class Metrics:
    """Workers share a `folder`. A dead one's file stays there, so that no counter ever falls."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._own = CollectorRegistry()
        reader = PrometheusMetricReader(
            disable_target_info=True, scope_info_enabled=False, registry=self._own
        )
        self.provider = _Provider([reader], exemplar_filter=AlwaysOffExemplarFilter())

    def text(self) -> bytes:
        """The totals of all workers, in Prometheus's format."""
        if not self._folder:
            return generate_latest(self._own)
        self._share()
        return generate_latest(_Total(self._folder.glob("*.prom")))

    @asynccontextmanager
    async def sharing(self) -> AsyncIterator[None]:
        """Keeps this worker's file up to date while the server runs."""

        async def keep_sharing() -> None:
            while self._folder:
                await asyncio.sleep(_SHARE_SECONDS)
                self._share()

        task = asyncio.create_task(keep_sharing())
        try:
            yield
        finally:
            task.cancel()
            self._share()

    def _share(self) -> None:
        if self._folder:
            self._folder.mkdir(exist_ok=True)  # old temporary folders get swept away
            with suppress(PermissionError):  # Windows, while another worker reads the file
                write_to_textfile(str(self._folder / f"{os.getpid()}.prom"), self._own)


class _Provider(MeterProvider):
    """The SDK checks a counter's labels at every addition: a quarter of a cached search's CPU.

    So counters are kept as plain sums, which it reads only when metrics are collected.
    """

    def get_meter(self, *args: Any, **kwargs: Any) -> Meter:
        meter = super().get_meter(*args, **kwargs)
        vars(meter).setdefault("create_counter", cache(partial(_Tally, meter)))
        return meter


class _Tally:
    """One thread adds to it, and any may read it."""

    def __init__(self, meter: Meter, name: str, unit: str = "", description: str = "") -> None:
        self._sums: defaultdict[tuple[Any, ...], float] = defaultdict(int)
        meter.create_observable_counter(name, [self._observe], unit, description)

    def add(self, amount: float, attributes: Mapping[str, Any] | None = None, **_: Any) -> None:
        self._sums[tuple((attributes or {}).items())] += amount

    def _observe(self, _: object) -> list[Observation]:
        return [Observation(total, dict(labels)) for labels, total in self._sums.copy().items()]


class _Total:
    """All our metrics are counters or histograms, so their samples add up."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._files = files

    def collect(self) -> Iterable[Metric]:
        families: dict[str, Metric] = {}
        totals: dict[str, dict[object, Sample]] = {}
        for file in self._files:
            for family in text_string_to_metric_families(file.read_text(encoding="utf-8")):
                families.setdefault(family.name, family)
                samples = totals.setdefault(family.name, {})
                for sample in family.samples:
                    key = sample.name, frozenset(sample.labels.items())
                    before = samples[key].value if key in samples else 0
                    samples[key] = sample._replace(value=before + sample.value)
        for name, family in families.items():
            family.samples = list(totals[name].values())
        return families.values()
