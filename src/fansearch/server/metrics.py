"""OpenTelemetry's metrics in Prometheus's format, added up over the workers."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from opentelemetry.exporter.prometheus import PrometheusMetricReader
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
        self.provider = MeterProvider([reader], exemplar_filter=AlwaysOffExemplarFilter())

    def text(self) -> bytes:
        if not self._folder:
            return generate_latest(self._own)
        self._share()
        return generate_latest(_Total(self._folder.glob("*.prom")))

    @asynccontextmanager
    async def sharing(self) -> AsyncIterator[None]:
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
