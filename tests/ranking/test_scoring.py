from datetime import UTC, datetime
from math import prod

import pytest

from fansearch import rank
from fansearch.hit import Hit
from fansearch.query.parse import parse_query
from fansearch.ranking.listing import Listing
from fansearch.ranking.pipeline import rank_listings

NOW = datetime(2025, 6, 10, tzinfo=UTC)


def row(name, title="Tidal power", snippet="", **fields):
    return {"url": f"https://example.org/{name}", "title": title, "snippet": snippet, **fields}


def names(rows):
    return [one["url"].rpartition("/")[2] for one in rows]


def winner(first, second, query="tidal power"):
    """Both are rank 1 at equal weights, and a tie goes to the first."""
    return names(rank(query, {"one": [first], "two": [second]}))[0]


@pytest.mark.parametrize(
    ("worse", "better"),
    [
        (row("a", "Tidal pools"), row("b")),
        (row("a", "Guide", "Tidal power"), row("b", "Tidal power", "Guide")),
        (row("a"), row("b", pdf_url="https://example.org/b.pdf")),
        (row("a"), row("b.pdf")),
        (row("a", citations=3), row("b", citations=3000)),
        (row("tidal-power", ""), row("b", "", "Tidal")),
    ],
)
def test_each_ingredient_breaks_a_tie(worse, better):
    assert winner(worse, better) == names([better])[0]


def test_a_providers_order_holds_among_equal_rows():
    rows = [row(str(n), f"Tidal power, result {n}") for n in range(30)]
    assert names(rank("tidal power", {"serper": rows}, 30)) == names(rows)


def test_agreement_beats_one_first_place():
    lists = {"serper": [row("a"), row("c")], "serply": [row("b"), row("c")]}
    assert names(rank("tidal power", lists))[0] == "c"


def test_a_title_like_the_leaders_rises():
    titles = ["Tidal barrage costs", "Tidal barrage sites", "Tidal poems", "Tidal barrage law"]
    rows = [row(str(n), title) for n, title in enumerate(titles)]
    assert names(rank("tidal", {"serper": rows})) == ["0", "1", "3", "2"]


def test_weights_come_from_providers_then_the_environment_then_the_call(monkeypatch):
    lists = {"wikipedia": [row("w")], "arxiv": [row("a")], "Serper": [row("s")]}
    assert names(rank("tidal power", lists)) == ["s", "a", "w"]
    monkeypatch.setenv("FANSEARCH_WEIGHTS", "wikipedia=2,arxiv=1.3")
    assert names(rank("tidal power", lists)) == ["w", "a", "s"]
    assert names(rank("tidal power", lists, weights={"wikipedia": 0})) == ["a", "s", "w"]


def test_a_models_snippet_neither_helps_nor_harms():
    def score(snippet, **fields):
        lists = {
            "google_grounded": [row("g", "example.org", snippet, **fields)],
            "serper": [row("a"), row("b", "Tidal pools")],
        }
        return next(one["score"] for one in rank("tidal power", lists) if names([one]) == ["g"])

    assert score("Tidal power is tidal power.") == score("The sea turns turbines.")
    assert score("Tidal power", snippet_generated=False) > score("Sea", snippet_generated=False)


def test_the_explanation_multiplies_to_the_score():
    lists = {"serper": [row("a"), row("b", citations=9)], "arxiv": [row("b"), row("c.pdf")]}
    rows = rank("tidal power", lists, explain=True)
    for one in rows:
        parts, providers = one["explain"]["parts"], one["explain"]["providers"]
        assert prod(parts.values()) == pytest.approx(one["score"], rel=1e-4)
        assert sum(p["vote"] for p in providers.values()) == pytest.approx(parts["votes"], rel=1e-4)
    shared = rows[names(rows).index("b")]["explain"]["providers"]
    assert {name: p["rank"] for name, p in shared.items()} == {"serper": 2, "arxiv": 1}
    assert "explain" not in rank("tidal power", lists)[0]


def hit(name, published=None, **fields):
    return Hit(f"https://example.org/{name}", "Tidal power", published=published, **fields)


def test_fresh_news_rises():
    hits = [hit("old", "2025-01-01"), hit("new", "2025-06-10"), hit("odd", "last spring")]
    listings = [Listing("a", 1, "web", hits)]
    for vertical, first in (("news", "new"), ("web", "old")):
        query = parse_query("tidal power", vertical=vertical, now=NOW)
        assert names(rank_listings(query, listings).rows)[0] == first


def test_a_date_bound_drops_the_old_and_puts_the_undated_last():
    ranking = rank_listings(
        parse_query("tidal power", recency="week", now=NOW),
        [
            Listing("heavy", 3, "web", [hit("undated"), hit("old"), hit("fresh")]),
            Listing("light", 1, "web", [hit("old", "2019-01-01"), hit("fresh", "2025-06-08")]),
            Listing("native", 0.5, "web", [hit("vouched")], applied_dates=True),
        ],
    )
    assert names(ranking.rows) == ["fresh", "vouched", "undated"]
    assert [one.get("undated") for one in ranking.rows] == [None, None, True]
    first, second, third = (one["score"] for one in ranking.rows)
    assert first > second > third > 0
    assert ranking.dropped == {"heavy": 1, "light": 1, "native": 0}


def test_a_pdf_passes_its_neighbour_lower_down_a_list():
    rows = [row(name, "Tidal power in Wales") for name in ("a", "b", "c", "d.pdf")]
    assert names(rank("tidal power Wales", {"serper": rows})) == ["a", "b", "d.pdf", "c"]


def test_rows_are_fresh_and_cached_hits_serve_any_query():
    listings = [Listing("a", 1, "web", [hit("a", authors=("Bo Li",)), Hit("http://[", "Broken")])]
    query = parse_query("tidal power")
    (first,) = rank_listings(query, listings).rows
    expected = {**first, "authors": ["Bo Li"], "sources": ["a"]}
    first["authors"].clear()
    first["sources"].clear()
    assert rank_listings(parse_query("cats"), listings).rows[0]["score"] < expected["score"]
    assert rank_listings(query, listings).rows == [expected]
