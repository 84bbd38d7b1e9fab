"""The constants of the score. `python -m benchmarks.ranking --tune` cross-validates them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Formula:
    """How much each ingredient of the score counts."""

    weight_power: float = 3  # makes weights such as 1.2 and 0.9 differ enough to matter
    halving_rank: float = 6  # a vote halves this far down, divided by the number of terms
    fit_power: float = 1
    overlap: float = 16  # the gain from having every term, in the title
    title_share: float = 0.5  # of a term's worth, the part that it earns only in the title
    resemblance: float = 6  # the gain from a title like those of the leading rows

    # The judged sets say little or nothing about these, so they are kept mild.
    most_resemblance: float = 1  # or pages from one template would lift each other without end
    fit_prior: float = 0.5  # rows of perfect fit that every provider is credited with
    benefit_of_doubt: float = 0.4  # of the mean overlap, for a vouched row with no term
    everyday_papers: float = 0.45
    loose_papers: float = 0.4  # for a paper that lacks terms, beside rows that have them
    pdf: float = 0.25
    citations: float = 0.05  # for each tenfold
    freshness: float = 1  # the gain of news from this moment
    freshness_days: float = 3  # after which it has halved


FORMULA = Formula()
