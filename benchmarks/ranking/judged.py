"""The judged sets, and nDCG@10 on them."""

import json
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log2
from pathlib import Path
from statistics import fmean

from fansearch.query.model import Query
from fansearch.query.parse import parse_query
from fansearch.rank_lists import listings_of
from fansearch.ranking.formula import Formula
from fansearch.ranking.listing import Listing
from fansearch.ranking.pipeline import rank_listings

SETS = ("web", "engines", "scifact", "cranfield")
KEYLESS = ("searxng", "arxiv", "crossref", "wikipedia")
HEADER = f"| Method | {' | '.join(SETS)} | Mean | Keyless mean |\n|{' --- |' * (len(SETS) + 3)}"


@dataclass
class Case:
    text: str
    lists: dict[str, list[dict[str, str]]]
    grades: dict[str, int]

    @cached_property
    def prepared(self) -> tuple[Query, list[Listing]]:
        query = parse_query(self.text)
        return query, listings_of(self.lists, {}, query.now)

    def ndcg(self, urls: Sequence[str]) -> float:
        ideal = _dcg(sorted(self.grades.values(), reverse=True))
        return _dcg([self.grades.get(url, 0) for url in urls]) / ideal if ideal else 0.0


Method = Callable[[Case], list[str]]
Scores = list[list[float]]  # for each set with all providers, then for each set keyless


def add_data_option(parser: ArgumentParser, holds: str) -> None:
    beside_checkout = Path(__file__).resolve().parents[3] / "shared"
    parser.add_argument("--data", type=Path, default=beside_checkout, help=f"a folder with {holds}")


def load(folder: Path) -> list[list[Case]]:
    sets = [
        [Case(line["query"], line["providers"], line["qrels"]) for line in lines(folder, name)]
        for name in SETS
    ]
    keyless = [
        [Case(c.text, {name: c.lists[name] for name in KEYLESS}, c.grades) for c in cases]
        for cases in sets
    ]
    return sets + keyless


def lines(folder: Path, name: str) -> list[dict]:
    with (folder / f"{name}.jsonl").open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def evaluate(method: Method, sets: list[list[Case]]) -> Scores:
    return [[case.ndcg(method(case)) for case in cases] for cases in sets]


def with_formula(formula: Formula) -> Method:
    return lambda case: [row["url"] for row in rank_listings(*case.prepared, formula=formula).rows]


def table_row(label: str, scores: Scores) -> str:
    means = list(map(fmean, scores))
    full, keyless = means[: len(SETS)], means[len(SETS) :]
    figures = " | ".join(f"{figure:.3f}" for figure in (*full, fmean(full), fmean(keyless)))
    return f"| {label} | {figures} |"


def _dcg(grades: Sequence[int]) -> float:
    return sum(grade / log2(place + 1) for place, grade in enumerate(grades[:10], 1))
