"""Ways to choose text. Each takes a question, and gives its reply for any budget."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from benchmarks.evidence.questions import Page, Question
from fansearch.ranking.identity import row_id
from fansearch.reading.evidence import Evidence, Research
from fansearch.reading.passages.excerpts import best_passages, from_offset
from fansearch.reading.passages.links import without_links
from fansearch.reading.passages.matching import bm25, term_counts
from fansearch.reading.passages.preparing import prepare
from fansearch.reading.passages.scoring import Pool, Weights, pool_of
from fansearch.reading.reranking.reordering import Score, reranked
from fansearch.results import Results
from fansearch.tokens import count_tokens, cut_to_tokens

Reply = Callable[[int], str]
Method = Callable[[Question], Reply]


def starts(question: Question) -> Reply:
    """The documents in order, up to the budget."""
    pages = question.pages
    text = "\n\n".join(_heading(pages, at) + _text(page) for at, page in enumerate(pages))
    return lambda budget: cut_to_tokens(text, budget)


def bm25_paragraphs(question: Question) -> Reply:
    """The paragraphs of all documents that match best, as many as fit."""
    pages = question.pages
    paragraphs = [(at, it) for at, page in enumerate(pages) for it in _text(page).split("\n\n")]
    scores = bm25(term_counts(question.text, [text for _, text in paragraphs]))
    ranked = sorted(zip(scores, paragraphs, strict=True), key=lambda pair: -pair[0])

    def reply(budget: int) -> str:
        chosen: dict[int, str] = {}
        for _, (at, text) in ranked:
            more = _heading(pages, at) * (at not in chosen) + text + "\n\n"
            if (cost := count_tokens(more)) <= budget:
                chosen[at], budget = chosen.get(at, "") + more, budget - cost
        return "".join(chosen.values())

    return reply


class Ours:
    """What a read with a query gives of one document, and `research()` of several."""

    def __init__(
        self, question: Question, weights: Weights | None = None, score: Score | None = None
    ) -> None:
        self._pages, self._score = question.pages, score
        documents = [page.document for page in self._pages]
        prepared = [prepare(it.markdown, it.aside, question.text) for it in documents]
        titles = [page.title for page in self._pages]
        self._pool = pool_of(question.text, prepared, titles, weights or Weights())
        self._sources = [Evidence(_about(self._pages, at), it) for at, it in enumerate(prepared)]

    def __call__(self, budget: int) -> str:
        if len(self._pages) > 1:
            return self.research(budget).to_markdown()
        start = from_offset(self._pages[0].document.markdown, budget, 0)
        return best_passages(self._ranked(budget), start, budget).content

    def research(self, budget: int) -> Research:
        return Research(Results(answered=True), self._sources, self._ranked(budget), [], budget)

    def _ranked(self, budget: int) -> Pool:
        return reranked(self._pool, self._score, budget, math.inf) if self._score else self._pool


def longer(question: Question, times: int) -> Question:
    """With each document's text so many times over."""
    pages = (
        replace(
            page, document=replace(page.document, markdown=f"{page.document.markdown}\n\n" * times)
        )
        for page in question.pages
    )
    return replace(question, pages=tuple(pages))


def url_of(place: int) -> str:
    return f"https://www.example.org/articles/2024/05/the-page-number-{place}"


def _about(pages: Sequence[Page], place: int) -> dict[str, str]:
    return {"id": row_id(url_of(place)), "url": url_of(place), "title": pages[place].title}


def _heading(pages: Sequence[Page], place: int) -> str:
    heading = "### [{id}] {title}\nSource: {url}\n\n".format_map(_about(pages, place))
    return heading if len(pages) > 1 else ""


def _text(page: Page) -> str:
    return without_links(page.document.markdown)
