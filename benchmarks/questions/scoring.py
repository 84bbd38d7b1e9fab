"""Runs judged queries through `search()`, against a stand-in that answers from an index."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.questions.index import Index
from benchmarks.ranking.judged import Case, lines
from fansearch import Settings, SyncInternetSearch
from fansearch.ranking.words import STOP_WORDS
from fansearch.testing import StandIns

SETS = ("scifact", "cranfield")


class Score(NamedTuple):
    ours: float  # nDCG@10
    shuffled: float
    any_word: float
    without_rows: float  # the share of searches
    requests: float  # a search


def judged_score(data: Path, name: str) -> Score:
    return _score(_index(data, name), [_judged(line) for line in lines(data / "ranking", name)])


def keywords_score(data: Path) -> Score:
    """Three words of a title, to find that paper."""
    index = _index(data, "scifact")
    return _score(index, list(_title_words(index)))


def _index(data: Path, name: str) -> Index:
    return Index(data / "questions" / f"{name}.papers.jsonl.gz")


def _judged(line: dict) -> Case:
    grades = {url.rpartition("/")[2]: grade for url, grade in line["qrels"].items()}
    return Case(line["query"], {}, grades)


def _title_words(index: Index) -> Iterator[Case]:
    chance = random.Random(0)
    for paper in chance.sample(index.papers, 150):
        words = [w for w in paper["title"].lower().split() if w.isalpha() and w not in STOP_WORDS]
        if len(words) >= 3:
            yield Case(" ".join(chance.sample(words, 3)), {}, {paper["id"]: 1})


def _score(index: Index, cases: list[Case]) -> Score:
    def ndcg(found: list[list[int]]) -> float:
        ids = ([index.papers[place]["id"] for place in places] for places in found)
        return fmean(case.ndcg(own) for case, own in zip(cases, ids, strict=True))

    terms = (re.findall(r"\w+", case.text.lower()) for case in cases)
    any_word = [index.find(" OR ".join(f"all:{word}" for word in words), 10) for words in terms]
    ours, requests = _searched(index, cases)
    index.shuffled = True
    shuffled, _ = _searched(index, cases)
    index.shuffled = False
    without_rows = ours.count([]) / len(cases)
    return Score(ndcg(ours), ndcg(shuffled), ndcg(any_word), without_rows, requests / len(cases))


def _searched(index: Index, cases: list[Case]) -> tuple[list[list[int]], int]:
    """The places of each search's rows, and the number of requests."""
    with StandIns() as stand_ins:
        arxiv = stand_ins["arxiv"]

        def fetch_rows(request) -> float:
            found = index.find(request.query, int(request.params["max_results"]))
            arxiv.rows = [_row(index, place) for place in found]
            return 0

        arxiv.delay = fetch_rows  # it is called with each request, before the reply is written
        settings = Settings.only(
            arxiv_api_url=arxiv.url,
            fansearch_providers="arxiv",
            fansearch_pacing=False,
            fansearch_cache_seconds=0,
            fansearch_store="memory",
        )
        with SyncInternetSearch(settings) as search:
            results = [search.search(case.text, vertical="scholar") for case in cases]
    return [[int(row["url"][-5:]) for row in rows] for rows in results], arxiv.request_count


def _row(index: Index, place: int) -> dict[str, str]:
    paper = index.papers[place]
    url = f"https://arxiv.org/abs/2400.{place:05}"
    return {"url": url, "title": paper["title"], "text": paper["abstract"]}
