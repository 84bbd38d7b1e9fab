import json
import subprocess
import sys
from datetime import date
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.ranking import judged, quality
from fansearch import rank
from fansearch.ranking.identity import row_id

URL = "https://example.org/tides"


def test_a_row_is_cleaned_as_a_providers_would_be():
    given = {
        "url": URL,
        "title": " Tides &\n waves",
        "snippet": None,
        "published": "Mar 4, 2025",
        "authors": ("Bo Li",),
        "doi": "https://doi.org/10.1234/AbC",
    }
    (row,) = rank("tides", {"crossref": [given]})
    assert row.pop("score") > 0
    assert row == {
        "title": "Tides & waves",
        "snippet": "",
        "url": URL,
        "source": "crossref",
        "sources": ["crossref"],
        "id": row_id(URL),
        "published": "2025-03-04",
        "doi": "10.1234/abc",
        "authors": ["Bo Li"],
    }


@pytest.mark.parametrize(
    ("given", "published"),
    [(1999, "1999"), ("1999", "1999"), (date(2020, 1, 2), "2020-01-02"), ("soon", None)],
)
def test_dates(given, published):
    (row,) = rank("tides", {"mine": [{"url": URL, "published": given}]})
    assert row.get("published") == published


def test_a_redirect_link_is_marked():
    link = "https://vertexaisearch.cloud.google.com/grounding-api-redirect/abc"
    (row,) = rank("tides", {"google_grounded": [{"url": link, "title": "example.org"}]})
    assert row["unresolved"] is True


values = st.none() | st.integers() | st.text(max_size=12) | st.lists(st.integers() | st.text())
fields = ["title", "snippet", "published", "authors", "doi", "pdf_url", "citations", "venue"]
malformed = values | st.fixed_dictionaries(
    {"url": values | st.text().map("https://example.org/x".__add__)},
    optional=dict.fromkeys(fields, values),
)


@given(st.lists(malformed, max_size=4))
def test_malformed_rows_never_cost_the_good_one(rows):
    ranked = rank("tides", {"serper": [*rows, {"url": URL, "title": "Tides"}]})
    assert URL in [row["url"] for row in ranked]
    assert json.loads(json.dumps(ranked)) == ranked


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"query": " "}, "query"),
        ({"max_results": 0}, "max_results"),
        ({"lists": [[]]}, "lists must map"),
        ({"lists": {"serper": "rows"}}, "rows of serper"),
        ({"lists": {"serper": [], "SERPER": []}}, "SERPER"),
        ({"weights": {"serper": -1}}, "weights"),
        ({"weights": 3}, "weights"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        rank(**{"query": "tides", "lists": {}, **arguments})


def test_rapidfuzz_is_not_loaded_until_two_rows_share_an_author():
    rows = [{"url": URL + n, "title": "On tides", "authors": [n]} for n in ("Li", "Wu")]
    script = f"import sys, fansearch; fansearch.rank('x', {{'arxiv': {rows}}}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "fansearch.ranking.lookalikes" in loaded
    assert "rapidfuzz" not in loaded


def test_quality_on_the_judged_sets(shared):
    means = list(map(fmean, judged.evaluate(quality.product, judged.load(shared / "ranking"))))
    assert means[0] >= 0.735
    assert fmean(means[:4]) >= 0.6
    assert fmean(means[4:]) >= 0.465


def test_quality_of_merging(shared):
    precision, recall = quality.same_work(shared / "ranking")
    assert precision >= 0.97
    assert recall >= 0.88
