"""A collection of papers in SQLite's full-text index, searched with arXiv's syntax."""

import gzip
import json
import random
import re
import sqlite3
from pathlib import Path

_TERM = re.compile(r'(all|ti):(?:"([^"]*)"|([^\s()]+))')


class Index:
    """Stems words and orders by BM25. With `shuffled`, the rows of a reply come in any order."""

    def __init__(self, path: Path) -> None:
        with gzip.open(path) as lines:
            self.papers = [json.loads(line) for line in lines]
        self.shuffled = False
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute("CREATE VIRTUAL TABLE t USING fts5(ti, summary, tokenize=porter)")
        self._database.executemany(
            "INSERT INTO t (rowid, ti, summary) VALUES (?, ?, ?)",
            [(at, paper["title"], paper["abstract"]) for at, paper in enumerate(self.papers)],
        )

    def find(self, search: str, count: int) -> list[int]:
        """The places in `papers`. Every term must have a field, and every mix its brackets."""
        match = _TERM.sub(_in_sqlite, search).replace(" ANDNOT ", " NOT ")
        query = "SELECT rowid FROM t WHERE t MATCH ? ORDER BY rank LIMIT ?"
        found = [place for (place,) in self._database.execute(query, (match, count))]
        if self.shuffled:
            random.Random(search).shuffle(found)
        return found


def _in_sqlite(term: re.Match[str]) -> str:
    return f'{"ti: " if term[1] == "ti" else ""}"{term[2] or term[3]}"'
