"""The constants of the score. `python -m benchmarks.ranking --tune` cross-validates them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Formula:
    weight_power: float = 3  # makes weights such as 1.2 and 0.9 differ enough to matter
    patience: float = 12  # a vote halves this far down a list, divided by the number of terms
    fit_power: float = 2
    overlap: float = 8  # the gain from having every term, in the title
    title_share: float = 1 / 3  # of a term's worth, the part that it earns only in the title
    resemblance: float = 3  # the gain from a title like those of the leading rows

    # The judged sets say little or nothing about these, so they are kept mild.
    fit_prior: float = 0.5  # rows of perfect fit that every provider is credited with
    benefit_of_doubt: float = 0.75  # the least overlap of a row that is vouched for, of the mean
    everyday_papers: float = 0.5
    pdf: float = 0.1
    citations: float = 0.05  # for each tenfold
    freshness: float = 1  # the gain of news from this moment
    freshness_days: float = 3  # after which it has halved


FORMULA = Formula()
