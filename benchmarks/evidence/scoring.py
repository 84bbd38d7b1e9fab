"""The share of questions answered, the tokens spent on unrelated pages, and the CPU time."""

import math
import random
import time
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean, pvariance
from typing import NamedTuple

from benchmarks.evidence.methods import Method, Ours, url_of
from benchmarks.evidence.questions import Question
from fansearch.tokens import count_tokens

BUDGETS = (250, 500, 1000, 2000)
COUNTED = ("nq", "qasper", "news", "dureader")  # xquad's questions were written from the passage


class Run(NamedTuple):
    hits: dict[str, list[float]]  # by collection, each question's share of the budgets
    filled: float

    @property
    def mean(self) -> float:
        return fmean(fmean(self.hits[name]) for name in COUNTED)

    def gain_over(self, other: "Run") -> tuple[float, float]:
        """And the half-width of its 95% interval, paired by question."""
        gains = (
            [a - b for a, b in zip(self.hits[it], other.hits[it], strict=True)] for it in COUNTED
        )
        error = math.sqrt(sum(pvariance(own) / len(own) for own in gains)) / len(COUNTED)
        return self.mean - other.mean, 1.96 * error


def run(method: Method, questions: Sequence[Question]) -> Run:
    hits, filled = {}, []
    for question in questions:
        reply = method(question)
        texts = {budget: reply(budget) for budget in BUDGETS}
        hit = fmean(map(question.is_answered_by, texts.values()))
        hits.setdefault(question.collection, []).append(hit)
        filled += [count_tokens(text) / budget for budget, text in texts.items()]
    return Run(hits, fmean(filled))


def unrelated_share(own: Sequence[Question], others: Sequence[Question]) -> float:
    """With four pages of other questions put among each question's own, at any rank."""
    dice, shares = random.Random(0), []
    groups = list(dict.fromkeys(question.pages for question in others))
    for question in own:
        pages = list(question.pages)
        for group in dice.sample([it for it in groups if it is not question.pages], 4):
            pages.insert(dice.randint(0, len(pages)), dice.choice(group))
        added = {url_of(at) for at, page in enumerate(pages) if page not in question.pages}
        sources = Ours(replace(question, pages=tuple(pages))).research(BUDGETS[-1])["sources"]
        tokens = {it["url"]: count_tokens("".join(it["passages"])) for it in sources}
        shares.append(sum(tokens.get(url, 0) for url in added) / (sum(tokens.values()) or 1))
    return fmean(shares)


def cpu_ms(method: Method, questions: Sequence[Question]) -> float:
    """For one question, at the largest budget."""
    started = time.process_time()
    for question in questions:
        method(question)(BUDGETS[-1])
    return (time.process_time() - started) * 1000 / len(questions)
