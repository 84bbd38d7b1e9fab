import sys
from datetime import UTC, datetime, timedelta

import pypdfium2
import pytest

from fansearch import Settings, SyncInternetSearch
from fansearch.testing import StandIns
from fansearch.testing.demo import index
from fansearch.testing.demo.pdf import write_pdf
from fansearch.testing.messages import Search

SITE = "https://docs.python.org/{}.{}/".format(*sys.version_info)


def pages(query, provider="serper"):
    rows = index.rows(provider, Search(query))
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


@pytest.mark.parametrize("query", ["mattress", "what is the capital of France", "the", "?", "蜜蜂"])
def test_no_match_gives_no_rows(query):
    assert pages(query) == []


def test_providers_overlap_but_differ():
    one, other = pages("open file", "serper")[:10], pages("open file", "searxng")[:10]
    assert len(set(one)) == 10
    assert set(one) & set(other)
    assert one != other


def test_a_module_is_not_credited_with_what_it_imports():
    titles = {entry.section.title for entry in index._entries()}
    assert {"ast.parse", "math.sqrt", "time.sleep", "itertools.chain"} <= titles
    assert not titles & {"ast.nullcontext", "ast.contextmanager", "signal.wraps"}


def test_own_rows_leave_the_index_unbuilt(monkeypatch, ask):
    monkeypatch.setattr(index, "_entries", None)
    with StandIns(0, demo=True) as stand_ins:
        stand_ins["serper"].rows = [{"title": "Mine", "url": "https://example.com/"}]
        assert ask(stand_ins["serper"].url).json()["organic"][0]["title"] == "Mine"


@pytest.fixture
def demo():
    with (
        StandIns(0, demo=True, readable=True) as stand_ins,
        SyncInternetSearch(Settings.only(**stand_ins.settings, fansearch_pacing=False)) as search,
    ):
        yield search


@pytest.mark.parametrize("query", ["sort a list", "open a file"])
def test_domain_filters_see_the_true_addresses(demo, query):
    rows = demo.search(query, include_domains="docs.python.org", mode="thorough")
    assert [row["url"].startswith(SITE) for row in rows] == [True] * 10
    assert demo.search(query, exclude_domains="docs.python.org", mode="thorough") == []


@pytest.mark.parametrize("vertical", ["news", "scholar"])
@pytest.mark.parametrize("query", ["sort a list", "temporary directories", "honey bees"])
def test_what_is_made_up_says_so_and_names_no_person_or_real_site(demo, query, vertical):
    rows = demo.search(query, vertical=vertical, mode="thorough")
    assert rows
    for row in rows:
        assert row["title"].startswith("Sample ")
        assert row["url"].split("/")[2].endswith(".example.org")
        assert row["published"]
        assert row.get("authors", []) == ["Sample Research Group"] * (vertical == "scholar")


def test_providers_obey_the_date_bounds_that_they_are_said_to_apply(demo):
    year_ago = datetime.now(UTC).date() - timedelta(365)
    web = {"providers": "serper,serply,google_grounded", "mode": "thorough"}
    for bound, count in [
        ({"recency": "year"}, 2),
        ({"after": year_ago}, 2),
        ({"before": year_ago}, 1),
    ]:
        rows = demo.search("honey bees", **web, **bound)
        assert len(rows) == count
        assert not any(outcome.dropped for outcome in rows.providers.values())
    assert len(demo.search("honey bees", **web)) == 3
    assert demo.search("sort a list", recency="year", mode="thorough") == []
    assert [row["undated"] for row in demo.search("sort a list", after="2020")] == [True] * 5


@pytest.mark.parametrize(
    "operators", ['"tight cluster"', "-mites -eggs", "intitle:winter", "site:example.org/winter"]
)
def test_operators_work(demo, operators):
    rows = demo.search(f"honey bees {operators}", providers="serper")
    assert [row["url"] for row in rows] == ["https://www.example.org/winter"]


def test_every_row_but_the_blocked_one_can_be_read(demo):
    rows = demo.search("honey bees", mode="thorough") + demo.search("json", vertical="news")
    pages = demo.extract_many([row["id"] for row in rows])
    assert [page["error_type"] for page in pages if not page["success"]] == ["blocked"]
    assert {page.get("content_type") for page in pages} >= {"application/pdf", "text/html"}
    assert all("This is a sample" in page["content"] for page in pages if page["success"])


def test_the_documentation_is_read_whole_and_no_other_site_at_all(demo):
    text = demo.extract_content(f"{SITE}library/json.html")["content"]
    assert "## json.dumps" in text
    assert "## json.loads" in text
    assert demo.extract_content("https://elsewhere.invalid/page")["status_code"] == 404


def test_a_pdf_keeps_brackets_and_long_text():
    with pypdfium2.PdfDocument(write_pdf("A (title", "f(x) \\ é)\n\n" + "word " * 1000)) as pdf:
        text = [page.get_textpage().get_text_range() for page in pdf]
    assert text[0].split()[:5] == ["A", "(title", "f(x)", "\\", "?)"]
    assert len(text) == 2
    assert "".join(text).count("word") == 1000
