"""The questions with their documents, and whether a text holds an answer."""

import gzip
import json
import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fansearch.reading.convert import convert
from fansearch.reading.document import Document

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0900-\u0963])+")


@dataclass(frozen=True, eq=False)
class Page:
    title: str
    document: Document


@dataclass(frozen=True)
class Question:
    collection: str
    text: str
    pages: tuple[Page, ...]
    answers: list[str]
    evidence: list[str]

    def is_answered_by(self, text: str) -> bool:
        """It has a short answer, or half of the runs of four words in a marked passage."""
        given = _plain(text)
        for passage in self.evidence:
            words = _plain(passage).split()
            runs = [" ".join(words[at : at + 4]) for at in range(max(len(words) - 3, 1))]
            if 2 * sum(f" {run} " in given for run in runs) >= len(runs):
                return True
        return any(_plain(answer) in given for answer in self.answers)


def load(folder: Path) -> list[Question]:
    """Each line of NAME.jsonl.gz has `documents`, and `questions` about them."""
    questions = []
    for path in sorted(folder.glob("*.jsonl.gz")):
        for group in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()):
            pages = tuple(map(_page, group["documents"]))
            questions += [
                Question(
                    path.name.split(".")[0], it["question"], pages, it["answers"], it["evidence"]
                )
                for it in group["questions"]
            ]
    return questions


def _page(given: dict[str, str]) -> Page:
    content_type = f"text/{given['format']}; charset=utf-8"
    return Page(
        given["title"], convert(given["text"].encode(), "https://example.org/", content_type)
    )


def _plain(text: str) -> str:
    return f" {' '.join(filter(None, map(_line, text.splitlines())))} "


@cache
def _line(line: str) -> str:
    return " ".join(_WORD.findall(unicodedata.normalize("NFKC", line).casefold()))
