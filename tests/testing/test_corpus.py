import re
import sys

import pytest

from fansearch.testing import StandIns, corpus
from fansearch.testing.messages import Search

SITE = "https://docs.python.org/{}.{}/".format(*sys.version_info)


def pages(query, provider="serper"):
    rows = corpus.rows(provider, Search(query))
    return [row["url"].removeprefix(SITE).partition("#")[0] for row in rows]


@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("How do I read a CSV file in Python?", "library/csv.html"),
        ("asyncio cancel on timeout", "library/asyncio-task.html"),
        ("temporary directories", "library/tempfile.html"),
        ("with statement", "reference/compound_stmts.html"),
    ],
)
def test_the_right_page_is_near_the_top(query, page):
    assert page in pages(query)[:2]


@pytest.mark.parametrize("query", ["bees", "what is the capital of France", "the", "?", "蜜蜂"])
def test_no_match_gives_no_rows(query):
    assert pages(query) == []


def test_providers_overlap_but_differ():
    one, other = pages("open file", "serper")[:10], pages("open file", "searxng")[:10]
    assert len(set(one)) == 10
    assert set(one) & set(other)
    assert one != other


def test_a_module_is_not_credited_with_what_it_imports():
    titles = {entry.section.title for entry in corpus._entries()}
    assert {"ast.parse", "math.sqrt", "time.sleep", "itertools.chain"} <= titles
    assert not titles & {"ast.nullcontext", "ast.contextmanager", "signal.wraps"}


def test_the_demo_invents_no_papers_news_or_articles(http, ask):
    with StandIns(0, demo=True) as stand_ins:
        serper = stand_ins["serper"].url
        assert ask(serper, "json").json()["organic"][0]["link"].startswith(SITE)
        assert ask(serper, "json", "news").json()["news"] == []
        assert ask(serper, "json", "scholar").json()["organic"] == []
        feed = http.get(f"{stand_ins['arxiv'].url}/api/query?search_query=all:json")
        assert "totalResults>0<" in feed.text
        works = http.get(f"{stand_ins['crossref'].url}/works?query=json")
        assert works.json()["message"]["items"] == []
        articles = http.get(f"{stand_ins['wikipedia'].url}/w/api.php?srsearch=json")
        assert articles.json()["query"]["search"] == []


def test_own_rows_leave_the_corpus_unbuilt(monkeypatch, ask):
    monkeypatch.setattr(corpus, "_entries", None)
    with StandIns(0, demo=True) as stand_ins:
        stand_ins["serper"].rows = [{"title": "Mine", "url": "https://example.com/"}]
        assert ask(stand_ins["serper"].url).json()["organic"][0]["title"] == "Mine"


def test_a_readable_demo_serves_the_whole_page(http, ask):
    with StandIns(0, demo=True, readable=True) as stand_ins:
        link = ask(stand_ins["serper"].url, "json dumps").json()["organic"][0]["link"]
        assert link.startswith("http://127.0.0.1:")
        assert {"json.dumps", "json.loads"} <= set(re.findall("<h2>(.*?)<", http.get(link).text))
