"""Score and time `fansearch.to_markdown`, with trafilatura beside it if that is installed."""

import argparse
import gzip
import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import fansearch
from benchmarks.reading.extremes import EXTREMES
from benchmarks.reading.scoring import Score, score

Extractor = Callable[[bytes, str], str]
DEFAULT_DATA = Path(__file__).resolve().parents[3] / "shared" / "reading"


@dataclass
class Sample:
    kind: str
    url: str
    data: bytes
    gold: str


@dataclass
class Run:
    kind: str
    score: Score
    cpu_ms: float


def load(folder: Path) -> list[Sample]:
    """Ordered by kind and id, so that alternate pages make two like halves."""
    with (folder / "index.jsonl").open(encoding="utf-8") as lines:
        entries = sorted(map(json.loads, lines), key=lambda entry: (entry["type"], entry["id"]))
    samples = []
    for entry in entries:
        data = (folder / entry["file"]).read_bytes()
        if entry["file"].endswith(".gz"):
            data = gzip.decompress(data)
        samples.append(Sample(entry["type"], entry["url"], data, entry["gold_text"]))
    return samples


def ours(data: bytes, url: str) -> str:
    try:
        return fansearch.to_markdown(data, url)
    except ValueError:  # a refusal scores nothing
        return ""


def extractors() -> dict[str, Extractor]:
    try:
        import trafilatura
    except ImportError:
        print("trafilatura is not installed, so it is left out.", file=sys.stderr)
        return {"fansearch": ours}

    def theirs(data: bytes, url: str) -> str:
        return trafilatura.extract(data, url=url, output_format="markdown") or ""

    return {"fansearch": ours, f"trafilatura {trafilatura.__version__}": theirs}


def run(extract: Extractor, sample: Sample) -> Run:
    start = time.process_time()
    markdown = extract(sample.data, sample.url)
    cpu_ms = (time.process_time() - start) * 1000
    return Run(sample.kind, score(markdown, sample.gold), cpu_ms)


def report(name: str, groups: dict[str, list[Run]]) -> None:
    print(f"\n{name:<22}{'n':>4}{'precision':>11}{'recall':>8}{'F1':>8}{'CPU ms':>9}")
    for label, runs in groups.items():
        if runs:
            precision, recall, f1 = map(fmean, zip(*(one.score for one in runs), strict=True))
            cpu_ms = fmean(one.cpu_ms for one in runs)
            print(
                f"{label:<22}{len(runs):>4}{precision:>11.3f}{recall:>8.3f}{f1:>8.3f}{cpu_ms:>9.1f}"
            )


def compare(pages: list[Sample]) -> None:
    rivals = extractors()
    for extract in rivals.values():
        run(extract, pages[0])  # pays for imports
    # Page by page in turn, so that a busy machine slows each alike.
    results = [[run(extract, page) for extract in rivals.values()] for page in pages]
    totals = []
    for place, name in enumerate(rivals):
        runs = [result[place] for result in results]
        groups = {page.kind: [one for one in runs if one.kind == page.kind] for page in pages}
        halves = {"first half": runs[::2], "second half": runs[1::2]}
        report(name, groups | halves | {"all pages": runs})
        totals.append(sum(one.cpu_ms for one in runs))
    if len(totals) == 2:
        print(f"\nfansearch takes {totals[0] / totals[1]:.3f} of trafilatura's CPU time.")


def time_extremes() -> None:
    print(f"\n{'extreme page':<22}{'CPU s':>7}")
    for name, page in EXTREMES.items():
        start = time.process_time()
        try:
            markdown = fansearch.to_markdown(page.encode(), content_type="text/html")
            outcome = f"{len(markdown):,} characters"
        except ValueError as refusal:
            outcome = f"refused: {refusal}"
        print(f"{name:<22}{time.process_time() - start:>7.2f}  {outcome}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reading", description=__doc__)
    parser.add_argument("--data", type=Path, default=DEFAULT_DATA, help="folder of index.jsonl")
    folder = parser.parse_args().data
    if (folder / "index.jsonl").is_file():
        samples = load(folder)
        if pages := [sample for sample in samples if sample.kind != "pdf"]:
            compare(pages)
        report("fansearch", {"pdf": [run(ours, one) for one in samples if one.kind == "pdf"]})
    else:
        print(f"Skipped the scores: there is no index.jsonl in {folder}.")
    time_extremes()


if __name__ == "__main__":
    main()
