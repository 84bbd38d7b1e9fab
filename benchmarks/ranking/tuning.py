"""Cross-validation: constants are chosen on four fifths of the queries and scored on the rest."""

from dataclasses import replace
from functools import cache
from statistics import fmean

from benchmarks.ranking.judged import HEADER, Case, Scores, evaluate, table_row, with_formula
from fansearch.ranking.formula import Formula

FOLDS = 5
CHOICES = {
    "weight_power": (2, 3, 4),
    "halving_rank": (6, 12, 24),
    "fit_power": (1, 2, 3),
    "overlap": (4, 8, 16),
    "title_share": (0, 0.25, 0.5),
    "resemblance": (0, 3, 6),
}
# Not the product's constants, which have seen every query.
START = replace(Formula(), **{name: values[0] for name, values in CHOICES.items()})


def report(sets: list[list[Case]]) -> None:
    @cache
    def scores(formula: Formula) -> Scores:
        return evaluate(with_formula(formula), sets)

    def choose(held_out: int) -> Formula:
        def merit(formula: Formula) -> float:
            return fmean(
                fmean(score for index, score in enumerate(of_set) if index % FOLDS != held_out)
                for of_set in scores(formula)
            )

        best = START
        for name, values in [*CHOICES.items()] * 2:
            best = max((replace(best, **{name: value}) for value in values), key=merit)
        return best

    chosen = [choose(fold) for fold in range(FOLDS)]
    for name in CHOICES:
        print(f"{name}, by fold: {[getattr(formula, name) for formula in chosen]}")
    unseen = [
        [scores(chosen[index % FOLDS])[which][index] for index in range(len(cases))]
        for which, cases in enumerate(sets)
    ]
    print(f"\n{HEADER}\n{table_row('On held-out queries', unseen)}")
