"""`fansearch.rank()` beside the baselines, and with each ingredient taken out."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import fansearch
from benchmarks.ranking.judged import HEADER, Case, Method, evaluate, lines, table_row, with_formula
from fansearch.providers.registry import BUILT_IN
from fansearch.ranking.formula import FORMULA

WITHOUT = {
    "provider weights": {"weight_power": 0},
    "each provider's own order": {"halving_rank": 1e9},
    "provider fit": {"fit_power": 0},
    "term overlap": {"overlap": 0},
    "title against snippet": {"title_share": 0},
    "resemblance": {"resemblance": 0},
    "the benefit of the doubt": {"benefit_of_doubt": 0},
    "the discount on papers": {"everyday_papers": 1, "loose_papers": 1},
}


def product(case: Case) -> list[str]:
    return [row["url"] for row in fansearch.rank(case.text, case.lists)]


def one_provider(case: Case) -> list[str]:
    return [row["url"] for row in case.lists.get("serper", case.lists["searxng"])]


def fusion(score: Callable[[list[tuple[float, int]]], float]) -> Method:
    """`score` is given the weight and the rank of each provider that lists a URL."""

    def method(case: Case) -> list[str]:
        votes = defaultdict(list)
        for name, rows in case.lists.items():
            for rank, row in enumerate(rows, 1):
                votes[row["url"]].append((BUILT_IN[name].weight, rank))
        return sorted(votes, key=lambda url: -score(votes[url]))

    return method


METHODS = {
    "One provider (`serper`; keyless: `searxng`)": one_provider,
    "Reciprocal rank fusion, k = 60": fusion(lambda votes: sum(1 / (60 + r) for _, r in votes)),
    "SearXNG's formula": fusion(lambda votes: sum(len(votes) / r for _, r in votes)),
    "Weighted rank fusion, k = 3": fusion(lambda votes: sum(w / (3 + r) for w, r in votes)),
    "**`fansearch.rank()`**": product,
}


def report(sets: list[list[Case]]) -> None:
    print(HEADER)
    for label, method in METHODS.items():
        print(table_row(label, evaluate(method, sets)))
    for label, change in WITHOUT.items():
        scores = evaluate(with_formula(replace(FORMULA, **change)), sets)
        print(table_row(f"Without {label}", scores))


def same_work(folder: Path) -> tuple[float, float]:
    """Precision and recall of merging, where two providers each give one row of a pair."""
    right = merged = same = 0
    for pair in lines(folder, "same-work"):
        lists = {
            name: [{**row, "url": f"https://{name}.example/paper", "published": row["year"]}]
            for name, row in (("arxiv", pair["a"]), ("crossref", pair["b"]))
        }
        is_one = len(fansearch.rank("databases", lists)) == 1
        merged += is_one
        same += pair["same"]
        right += is_one and pair["same"]
    return right / merged, right / same
