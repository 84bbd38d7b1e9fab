"""Score and time `fansearch.to_markdown` on single annotated pages, and on whole papers."""

import argparse
import json
import re
import time
import unicodedata
from collections import Counter
from pathlib import Path
from statistics import fmean

from rapidfuzz.distance import Indel

import fansearch
from benchmarks.tables import print_table
from fansearch.reading.document import PAGE_MARK

DATA = Path(__file__).resolve().parents[3] / "shared"


def read(path: Path) -> tuple[str, float]:
    """The Markdown, which is empty for a refusal, and its CPU time in milliseconds."""
    data, start = path.read_bytes(), time.process_time()
    try:
        markdown = fansearch.to_markdown(data)
    except ValueError:
        markdown = ""
    return markdown, 1000 * (time.process_time() - start)


def score_pages(paths: list[Path]) -> None:
    from benchmarks.pdf.metrics import measure

    read(paths[0])  # pays for imports
    texts, times = zip(*map(read, paths), strict=True)
    truths = (path.with_suffix(".md").read_text(encoding="utf-8") for path in paths)
    pages = list(map(measure, texts, truths))
    names = ("order", "tables", "headings")
    means = [fmean([page[name] for page in pages if name in page] or [0]) for name in names]
    overall = fmean(fmean(page.values()) for page in pages)
    row = [str(len(pages)), *(f"{mean:.3f}" for mean in (overall, *means)), f"{fmean(times):.1f}"]
    print_table(("pages", "overall", *names, "CPU ms a page"), [row])


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


def score_papers(index: Path) -> None:
    entries = map(json.loads, index.read_text(encoding="utf-8").splitlines())
    figures = {}
    for paper in (entry for entry in entries if entry["type"] == "pdf"):
        markdown, cpu_ms = read(index.parent / paper["file"])
        markdown, pages = PAGE_MARK.subn("", markdown)
        ours, gold = words(markdown), words(paper["gold_text"])
        recall = (Counter(ours) & Counter(gold)).total() / len(gold)
        figures[paper["id"]] = (
            recall,
            Indel.normalized_similarity(ours, gold),
            cpu_ms / (pages or 1),
        )
    figures["mean"] = tuple(map(fmean, zip(*figures.values(), strict=True)))
    print_table(
        ("paper", "word recall", "word order", "CPU ms a page"),
        ([name, f"{a:.4f}", f"{b:.3f}", f"{c:.0f}"] for name, (a, b, c) in figures.items()),
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pdf", description=__doc__)
    parser.add_argument(
        "--pages", type=Path, default=DATA / "pdf/dev", help="folder of ID.pdf and its truth, ID.md"
    )
    parser.add_argument(
        "--papers", type=Path, default=DATA / "reading", help="folder of index.jsonl"
    )
    folders = parser.parse_args()
    if paths := sorted(folders.pages.glob("*.pdf")):
        score_pages(paths)
    else:
        print(f"Skipped the single pages: there are no PDFs in {folders.pages}.")
    if (index := folders.papers / "index.jsonl").is_file():
        score_papers(index)
    else:
        print(f"Skipped the papers: there is no index.jsonl in {folders.papers}.")


if __name__ == "__main__":
    main()
