from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fansearch import rank

TITLE = "Wake effects in arrays of tidal turbines"


def row(url, title="Tides", **fields):
    return {"url": url, "title": title, "snippet": "", **fields}


def paper(url, title=TITLE, authors=("Ada Núñez", "Bo Li"), published=2021, **fields):
    return row(url, title, authors=list(authors), published=published, **fields)


def merged(*rows, query="tides"):
    names = ("serper", "searxng", "arxiv", "crossref")
    return rank(query, {name: [one] for name, one in zip(names, rows, strict=False)})


def test_a_chain_of_identifiers_gives_one_row_in_any_order():
    copies = [
        row("https://arxiv.org/abs/2403.01234v2", "One"),
        row("https://doi.org/10.1234/AbC", "Two", citations=7, venue="Tides"),
        row("https://arxiv.org/abs/2403.01234", "Three", doi="10.1234/abc"),
        row("https://press.example/doi/full/10.1234/abc", "Four", citations=12),
    ]
    for order in permutations(copies):
        (only,) = merged(*order)
        assert only["sources"] == ["serper", "searxng", "arxiv", "crossref"]
        assert (only["doi"], only["citations"], only["venue"]) == ("10.1234/abc", 12, "Tides")
        assert only["pdf_url"].startswith("https://arxiv.org/pdf/2403.01234")


@pytest.mark.parametrize(
    ("worse", "better"),
    [
        ("https://arxiv.org/pdf/2403.01234v1.pdf", "https://arxiv.org/abs/2403.01234"),
        ("https://m.example.org/p", "https://www.example.org/p/"),
        ("https://example.org/p?amp=1", "https://example.org/p"),
        ("https://example.org/2024/a-high-tide/amp/", "https://example.org/2024/a-high-tide"),
        ("https://example.org/amp/tides", "https://example.org/tides"),
        ("https://example.org/tides.amp.html", "https://example.org/tides.html"),
        ("http://example.org/p", "https://example.org/p"),
    ],
)
def test_the_row_keeps_the_best_link(worse, better):
    (only,) = merged(row(worse), row(better))
    assert (only["url"], only["source"]) == (better, "serper")


def test_the_link_is_one_that_was_given_less_its_tracking():
    (only,) = merged(row("http://WWW.example.org/P/?utm_source=x&v=1#top"))
    assert only["url"].lower() == "http://www.example.org/p/?v=1#top"


def test_the_link_still_meets_the_filters():
    page, pdf = "https://arxiv.org/abs/2403.01234", "https://arxiv.org/pdf/2403.01234"
    (only,) = merged(row(page), row(pdf), query="tides filetype:pdf")
    assert only["url"] == pdf
    copies = row("https://doi.org/10.1234/a"), row(page, doi="10.1234/a")
    (only,) = merged(*copies, query="tides site:arxiv.org")
    assert only["url"] == page


def test_a_page_about_amplifiers_is_no_amp_copy():
    rows = row("https://shop.example/guitars", "Guitars"), row("https://shop.example/guitars/amp")
    assert len(merged(*rows)) == 2


def test_a_pdf_joins_its_paper_but_not_chapters_that_share_it():
    pdf = "https://example.org/book.pdf"
    assert len(merged(row(pdf), row("https://example.org/a", pdf_url=pdf))) == 1
    chapters = [row(f"https://doi.org/10.1234/{name}", pdf_url=pdf) for name in "ab"]
    assert len(merged(*chapters)) == 2


def test_what_only_a_url_suggests_is_overruled_by_titles():
    pdf = "https://example.org/proceedings.pdf"
    talks = [row(f"https://example.org/{name}", name, pdf_url=pdf) for name in ("Kelp", "Eels")]
    assert len(merged(*talks, row(pdf, "Proceedings"))) == 3
    shop = "https://shop.example/guitar-and-bass"
    assert len(merged(row(shop, "Guitar and bass"), row(f"{shop}/amp", "Amplifiers"))) == 2
    chapter = row("https://press.example/doi/10.1234/book1/ch3", "Neap currents")
    assert len(merged(row("https://doi.org/10.1234/book1", "The sea"), chapter)) == 2


def test_two_preprints_that_name_one_doi_stay_two():
    parts = [row(f"https://arxiv.org/abs/2403.0123{n}", doi="10.1234/a") for n in (1, 2)]
    assert len(merged(*parts)) == 2


def test_the_pages_own_words_beat_a_models():
    url = "https://example.org/p"
    grounded = {"google_grounded": [row(url, "example.org", snippet="Tides are tidal.")]}
    (alone,) = rank("tides", grounded)
    assert alone["snippet_generated"] is True
    (both,) = rank("tides", {**grounded, "wikipedia": [row(url, "Tide", snippet="The sea rises.")]})
    assert (both["title"], both["snippet"]) == ("Tide", "The sea rises.")
    assert both["source"] == "google_grounded"
    assert "snippet_generated" not in both


@pytest.mark.parametrize(
    "change",
    [
        {"title": TITLE.upper() + "."},
        {"title": "Wake efects in arrays of tidal turbine"},
        {"title": TITLE + " (extended version with proofs)"},
        {"authors": ["Nunez, A."]},
        {"authors": ["Li B"]},
        {"published": "2021-05-06"},
        {"published": None},
        {"doi": "10.1234/a"},
    ],
)
def test_one_paper_under_two_spellings(change):
    assert len(merged(paper("https://a.example/"), paper("https://b.example/", **change))) == 1


@pytest.mark.parametrize(
    "change",
    [
        {"authors": []},
        {"authors": ["Ada Lovelace"]},
        {"published": 2022},
        {"doi": "10.1234/b"},
        {"title": TITLE + " II"},
        {"title": TITLE + ": part two"},
        {"title": "Erratum: " + TITLE},
        {"title": "No wake effects in arrays of tidal turbines"},
        {"title": "Wake effects in arrays of wind turbines"},
    ],
)
def test_in_doubt_both_papers_stay(change):
    first = paper("https://a.example/", doi="10.1234/a")
    assert len(merged(first, paper("https://b.example/", **change))) == 2


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Editorial", "Editorial"),
        ("Supervised learning of tides", "Unsupervised learning of tides"),
        ("The GPT-3 technical report", "The GPT-4 technical report"),
        ("Tides of the North Sea in 2019", "Tides of the North Sea in 2020"),
        ("Tides in the North Sea: 1", "Tides in the North Sea: 2"),
        ("Memory safety in C++ programs", "Memory safety in C# programs"),
        ("Memory safety in C++ programs", "Memory safety in C programs"),
        ("A* search on road maps", "A search on road maps"),
        ("The role of TNF-α in sepsis", "The role of TNF-β in sepsis"),
        ("The spread of H1N1 among wild birds", "The spread of H5N1 among wild birds"),
        (f"{TITLE}, from sea to shore", f"{TITLE}, from shore to sea"),
        ("The case for large tidal arrays at sea", "The case against large tidal arrays at sea"),
        ("Vitamin D and the risk of falls", "Vitamin A and the risk of falls"),
    ],
)
@pytest.mark.parametrize("year", [2021, None])
def test_titles_that_differ_little_but_tellingly(one, other, year):
    rows = paper("https://a.example/", one), paper("https://b.example/", other, published=year)
    assert len(merged(*rows)) == 2


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [
        ("Treating hypertension in the elderly", "Treating hypotension in the elderly", 2),
        ("Nitrate levels in the North Sea", "Nitrite levels in the North Sea", 2),
        ("Heart disease in male athletes", "Heart disease in female athletes", 2),
        ("Trade and growth in Austria", "Trade and growth in Australia", 2),
        ("Life before the war in Europe", "Life after the war in Europe", 2),
        ("Ethanol as a fuel for ships", "Methanol as a fuel for ships", 2),
        (TITLE, TITLE + " under sea ice", 2),
        ("The role of CD4+ cells", "The role of CD4⁺ cells", 1),
        ("Fast R-CNN", "Faster R-CNN", 2),
        ("Qwen2 technical report", "Qwen2-VL technical report", 2),
        ("Attention for long documents", "Sparse attention for long documents", 2),
        (TITLE, TITLE + ": a survey", 2),
        ("Optimising tidal colour maps", "Optimizing tidal color maps", 1),
        ("Tidal turbnie wakes", "Tidal turbine wakes (preprint)", 1),
    ],
)
def test_two_records_of_one_year_differ_by_no_more_than_a_slip(one, other, count):
    rows = paper("https://a.example/", one), paper("https://b.example/", other)
    assert len(merged(*rows)) == count


def test_a_publishers_url_may_go_on_after_the_doi():
    page = "https://journal.example/article/doi/10.1234/nar/gk12/6123456"
    (only,) = merged(row(page), row("https://doi.org/10.1234/nar/gk12"))
    assert only["doi"] == "10.1234/nar/gk12"
    assert len(merged(row("https://doi.org/10.1234/a/b"), row("https://doi.org/10.1234/a"))) == 2


def test_a_copy_without_a_doi_does_not_bridge_two_that_disagree():
    dois = ["10.1234/a", None, "10.1234/b"]
    for order in permutations(dois):
        rows = merged(*(paper(f"https://e.example/{n}", doi=doi) for n, doi in enumerate(order)))
        assert sorted(one["doi"] for one in rows) == ["10.1234/a", "10.1234/b"]


def test_a_provider_that_repeats_a_page_votes_once():
    once = rank("tides", {"serper": [row("https://example.org/p")]})
    twice = rank("tides", {"serper": [row("https://example.org/p"), row("http://example.org/p/")]})
    assert once == twice


rows = st.builds(
    paper,
    st.sampled_from(
        [f"https://{host}example.org/{path}" for host in ("", "m.") for path in "abc"]
        + ["https://arxiv.org/abs/2403.01234", "https://doi.org/10.1234/a", "not a url"]
    ),
    st.sampled_from([TITLE, TITLE + " (preprint)", "Tides", "Bank login", ""]),
    st.sampled_from([(), ("Bo Li",)]),
    st.sampled_from([None, 2020, 2021]),
    doi=st.sampled_from([None, None, "10.1234/a", "10.1234/b"]),
)
lists = st.dictionaries(
    st.sampled_from(["serper", "serply", "arxiv", "mine"]), st.lists(rows, max_size=5)
)


@given(lists)
def test_the_order_of_the_lists_never_matters(given):
    forwards = rank("tidal wake", given, explain=True)
    assert forwards == rank("tidal wake", dict(reversed(given.items())), explain=True)
    scores = [one["score"] for one in forwards]
    assert scores == sorted(scores, reverse=True)
    assert len({one["id"] for one in forwards}) == len(forwards)


@given(lists)
def test_merging_by_url_and_identifier_leaves_nothing_to_merge(given):
    anonymous = {name: [{**one, "authors": []} for one in some] for name, some in given.items()}
    once = rank("tidal wake", anonymous, 100)
    again = rank("tidal wake", {"mine": once}, 100)
    assert {one["url"] for one in again} == {one["url"] for one in once}
