"""Identifiers, standing, citations and authors, through the stand-ins of the paper indexes."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fansearch import InternetSearch, SyncInternetSearch

INDEXES = ("crossref", "openalex", "europepmc")


def paper(name, title, **more):
    doi = f"10.5555/{name}"
    row = {"title": title, "doi": doi, "url": f"https://doi.org/{doi}", "snippet": f"On {title}."}
    return row | {"authors": ["Ada Example"], "published": "2020-01-01"} | more


OLD = paper("old", "Foraging of wild bees", published="1999-01-01", authors=["Emmy A. Noether"])
HIVE = paper("hive", "Winter in the hive", citations=50, authors=["Max Noether", "Emmy Smith"])
MAIN = paper(
    "main",
    "Pesticides and colonies",
    references=[OLD["doi"], HIVE["doi"], "A book, 1950"],
    pmid="26017442",
    pmcid="PMC4567890",
    pdf_url="https://example.org/main.pdf",
)
CITING = [
    paper(f"c{n}", f"Mites {n}" if n else "Viruses", references=[MAIN["doi"]], citations=n)
    for n in range(150)
]


@pytest.fixture
def search(stand_ins):
    for name in (*INDEXES, "arxiv"):
        stand_ins[name].index = [] if name == "arxiv" else [OLD, HIVE, MAIN, *CITING]

    def search(text, extra="openalex,europepmc", **options):
        settings = stand_ins.settings | {"fansearch_extra_providers": extra}
        with SyncInternetSearch(**settings, fansearch_pacing=False) as client:
            return client.search(text, **options)

    return search


def dois(results):
    return [row["doi"] for row in results]


@pytest.mark.parametrize("name", INDEXES)
def test_references_alone_with_words_and_with_dates(name, search, stand_ins):
    assert dois(search("references:10.5555/MAIN", providers=name)) == [HIVE["doi"], OLD["doi"]]
    assert stand_ins[name].request_count == 2
    assert dois(search("references:10.5555/main foraging", providers=name)) == [OLD["doi"]]
    assert dois(search("references:10.5555/main after:2010", providers=name)) == [HIVE["doi"]]
    assert dois(search("references:10.5555/main author:Smith", providers=name)) == [HIVE["doi"]]


def test_references_need_no_set_up_and_reach_no_one_else(search, stand_ins):
    results = search("references:https://doi.org/10.5555/main", extra="")
    assert results.answered and len(results) == 2
    assert "has 3 references, of which only the 2" in results.to_markdown()
    assert [it.name for it in stand_ins if it.request_count] == ["crossref"]


def test_a_long_reference_list_takes_few_requests(search, stand_ins):
    cited = [row["doi"] for row in CITING[::-1]] + [f"10.5555/x{n}" for n in range(3000)]
    stand_ins["crossref"].index = [MAIN | {"references": cited}, *CITING]
    results = search("references:10.5555/main", providers="crossref")
    assert len(results) == 10 and "has 3150 references" in results.to_markdown()
    assert "may come from just the first" in results.to_markdown()
    assert stand_ins["crossref"].request_count == 2
    assert dois(search("references:10.5555/main viruses", providers="crossref")) == ["10.5555/c0"]
    assert stand_ins["crossref"].request_count <= 6
    stand_ins["crossref"].index = [OLD | {"references": cited[149::-1] + cited[150:300]}, *CITING]
    results = search("references:10.5555/old viruses", providers="crossref")
    assert dois(results) == ["10.5555/c0"] and "knows no citation" not in results.to_markdown()


@pytest.mark.parametrize("name", INDEXES[1:])
@pytest.mark.parametrize("identifier", ["10.5555/main", "PMID:26017442", "pmc4567890"])
def test_many_citations_give_the_most_cited_and_the_total(name, identifier, search, stand_ins):
    results = search(f"cites:{identifier}", providers=name, max_results=3)
    assert dois(results) == ["10.5555/c149", "10.5555/c148", "10.5555/c147"]
    assert results.providers[name].total == 150 and "counts 150" in results.to_markdown()
    again = search(f"cites:{identifier}", providers=name, max_results=3)
    assert again.providers[name].total == 150 and stand_ins[name].request_count == 2


def test_citations_merge_and_bind_further_phrasings(search):
    [row] = search("viruses cites:10.5555/main", queries=["foraging"])
    assert (row["doi"], sorted(row["sources"])) == ("10.5555/c0", ["europepmc", "openalex"])


def test_searches_that_follow_one_paper_at_once_stay_apart(search, stand_ins):
    async def together(*texts):
        settings = stand_ins.settings | {"fansearch_providers": "openalex"}
        async with InternetSearch(**settings) as client:
            return await asyncio.gather(*(client.search(text, 1) for text in texts))

    stand_ins["openalex"].delay = 0.02
    found = asyncio.run(together("cites:10.5555/main viruses", "cites:10.5555/main"))
    assert list(map(dois, found)) == [["10.5555/c0"], ["10.5555/c149"]]


def test_a_published_arxiv_paper_is_found_by_its_page(search, stand_ins):
    stand_ins["openalex"].index = [MAIN | {"url": "http://arxiv.org/abs/2403.01234"}, CITING[0]]
    results = search("cites:arXiv:2403.01234v2")
    assert dois(results) == ["10.5555/c0"] and results.providers["europepmc"].status == "skipped"


def test_a_rows_id_stands_for_its_paper(search, stand_ins):
    stand_ins["openalex"].index[2] = MAIN | {"url": "https://publisher.example/a"}
    [row] = search("pesticides", providers="openalex")
    assert len(search(f"cites:{row['id']}")) == 10
    assert len(search(f"references:{row['id']}", providers="crossref")) == 2
    page = search("bees", providers="serper")[0]
    for row_id, why in (page["id"], "has no DOI"), ("0123456789", "is unknown"):
        text = search(f"references:{row_id}", extra="").to_markdown()
        assert text.startswith("NOT SEARCHED") and why in text and "Enable" not in text


@pytest.mark.parametrize(
    "text", ["cites:10.5555/main", "references:2403.01234", "references:10.5555/hive"]
)
def test_who_could_answer_is_named(text, search, stand_ins):
    stand_ins["crossref"].index = [HIVE | {"references": []}]
    told = search(text, extra="").to_markdown()
    assert "Enable openalex" in told and "No results found" not in told


@pytest.mark.parametrize(
    ("text", "is_nothing"),
    [
        ("10.5555/none", True),
        ("references:10.5555/none", True),
        ("10.5555/none bees", False),
        ("10.4444/elsewhere", False),
        ("references:10.4444/elsewhere", False),
        ("cites:10.5555/none", False),
        ("cites:10.5555/c0", False),
        ("PMID:1", False),
    ],
)
def test_nothing_is_found_only_where_no_registry_has_the_doi(text, is_nothing, search):
    results = search(text, vertical="scholar", providers=INDEXES)
    assert results.answered and not results
    assert ("No results found" in results.to_markdown()) == is_nothing


def test_web_rows_do_not_hide_that_an_identifier_is_not_in_use(search):
    assert "Its registry has no doi:10.5555/none," in search("10.5555/none").to_markdown()
    assert "Its registry has no arXiv:2403.01234," in search("2403.01234").to_markdown()
    for text in "10.5555/main", "10.4444/elsewhere", "PMID:1":
        assert "registry" not in search(text).to_markdown()


@pytest.mark.parametrize("name", [*INDEXES, "arxiv"])
def test_an_author_is_not_a_namesake_or_two_halves(name, search, stand_ins):
    stand_ins[name].index = [HIVE, OLD, paper("eric", "Rings", authors=["Eric Noether"])]
    assert dois(search('author:"Emmy Noether"', providers=name)) == [OLD["doi"]]
    assert len(search('author:"E. Noether"', providers=name)) == 2
    assert len(search('author:"M. Noether"', providers=name)) == 1
    assert dois(search("author:noether before:2000", providers=name)) == [OLD["doi"]]
    assert dois(search("author:Noether winter", providers=name))[0] == HIVE["doi"]
    assert not any("author:" in it.query for it in stand_ins[name].requests)


@given(st.text("ab É,.-':|!*()&\\AND", max_size=12), st.sampled_from(["", "bees -wasps", "("]))
def test_no_name_breaks_an_indexs_syntax(search, name, words):
    results = search(f'author:"Li {name}x" {words}', fresh=True)
    assert [it for it in results.providers.values() if it.failed] == []


@pytest.mark.parametrize("text", ["doi:10.5555/main", "PMID: 26017442", "PMC4567890"])
def test_a_look_up_gives_the_open_copies_and_their_versions(text, search, stand_ins):
    manuscript = {"pdf_url": "https://example.org/am.pdf", "version": "accepted"}
    stand_ins["europepmc"].index = [MAIN | manuscript]
    row = search(text)[0]
    assert (row["doi"], row["pmid"], row["pmcid"]) == (MAIN["doi"], "26017442", "PMC4567890")
    assert [(it["url"], it["version"]) for it in row["open_copies"] if it["pdf"]] == [
        (MAIN["pdf_url"], "published"),
        (manuscript["pdf_url"], "accepted"),
    ]


@pytest.mark.parametrize(
    ("name", "flag"),
    [
        *((name, "retracted") for name in INDEXES),
        *((name, "withdrawn") for name in ("crossref", "europepmc", "arxiv")),
        *((name, "expression_of_concern") for name in ("crossref", "europepmc")),
    ],
)
@pytest.mark.parametrize("queries", [None, ["pesticides"]])
def test_standing_survives_merging_and_fusion(name, flag, queries, search, stand_ins):
    for other in (*INDEXES, "arxiv"):
        stand_ins[other].index = [MAIN | {flag: other == name}]
    stand_ins["serper"].rows = [MAIN, {"title": "Colonies", "url": "https://example.org/"}]
    results = search(
        "colonies pesticides", providers=["serper", "arxiv", *INDEXES], queries=queries
    )
    [row] = [row for row in results if row.get(flag) is True]
    assert len(results) == 2 and len(row["sources"]) == 5
    assert (row is results[0]) == (flag == "expression_of_concern")
    assert flag.replace("_", " ").upper() in results.to_markdown()


@pytest.mark.parametrize("queries", [None, ["colonies"]])
@pytest.mark.parametrize("text", ["10.5555/main", "pesticides and colonies"])
def test_a_retracted_paper_that_is_asked_for_comes_first(text, queries, search, stand_ins):
    stand_ins["crossref"].index = [MAIN | {"title": f"RETRACTED: {MAIN['title']}"}, OLD]
    results = search(text, providers="crossref", queries=queries)
    assert results[0]["retracted"] and len(results) > (text[0] == "p")


def test_figures_and_front_matter_do_not_crowd_out_papers(search, stand_ins):
    kinds = ["component", "peer-review", "dataset"] * 10
    parts = [paper(f"f{n}", "Wild bees", type=kind) for n, kind in enumerate(kinds)]
    front = paper("front", "Front Matter: wild bees", authors=[])
    stand_ins["crossref"].index = [*parts, front, HIVE | {"subtitle": "a <field> study"}]
    titles = [row["title"] for row in search("wild bees", providers="crossref")]
    assert titles == ["Winter in the hive: a <field> study", front["title"]]
    assert search("wild bees dataset", providers="crossref")[0]["title"] == "Wild bees"
    assert dois(search("10.5555/f0", providers="crossref")) == ["10.5555/f0"]
    stand_ins["crossref"].rows, stand_ins["crossref"].index = [*parts[:5], OLD], None
    assert dois(search("bees wild", providers="crossref"))[0] == OLD["doi"]


def update(kind, year, doi="10.5555/notice"):
    return {"type": kind, "DOI": doi, "updated": {"date-parts": [[year]]}}


@pytest.mark.parametrize(
    ("fields", "standing"),
    [
        ({"updated-by": [update("correction", 2020)]}, None),
        (
            {"updated-by": [update("expression_of_concern", 1), update("retraction", 2)]},
            "retracted",
        ),
        ({"updated-by": [update("retraction", 2020), update("reinstatement", 2021)]}, None),
        ({"updated-by": [update("partial_retraction", 2020)]}, "partly_retracted"),
        ({"update-to": [update("retraction", 2020)]}, None),
        ({"update-to": [update("withdrawal", 2020, "10.5555/A")]}, "withdrawn"),
        ({"title": ["RETRACTED ARTICLE: Bees"]}, "retracted"),
        ({"title": ["Retracted papers, counted"]}, None),
    ],
)
def test_crossrefs_updates(fields, standing, ask):
    [hit] = ask("crossref").parse({"message": {"items": [{"DOI": "10.5555/a"} | fields]}}).hits
    assert hit.standing == standing


@pytest.mark.parametrize(
    ("comment", "is_withdrawn"),
    [
        ("12 pages. This paper has been withdrawn by the author", True),
        ("Withdrawn due to an error in Lemma 2", True),
        ("We withdraw this manuscript", True),
        ("Replaces a version that was withdrawn", False),
        ("Withdrawn from ICLR 2024", False),
        ("This paper was withdrawn from the conference", False),
    ],
)
def test_arxivs_withdrawals(comment, is_withdrawn, ask):
    feed = (
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>http://arxiv.org/abs/2403.01234</id>'
        f'<comment xmlns="http://arxiv.org/schemas/atom">{comment}</comment></entry></feed>'
    )
    assert bool(ask("arxiv").parse(feed.encode()).hits[0].standing) == is_withdrawn


def test_recordings_give_their_pdfs_counts_and_versions(ask, shared):
    def hits(file):
        body = (shared / "recorded" / file).read_bytes()
        return ask(file.partition("/")[0], "10.5555/any").parse(body).hits

    closed, survey, older = hits("openalex/search.json")
    assert (closed.copies, closed.citations, closed.standing) == ((), 3087, None)
    assert [(it.url[:19], it.version) for it in survey.copies if it.pdf] == [
        ("https://link.spring", "published"),
        ("https://arxiv.org/p", "preprint"),
    ]
    assert older.pmid == "8759451"
    for file in "search_core", "search_lite":
        closed, erratum, *_ = hits(f"europepmc/{file}.json")
        assert (closed.pdf_url, closed.citations, len(closed.authors)) == (None, 0, 3)
        assert erratum.pdf_url == "https://europepmc.org/articles/PMC12124214?pdf=render"
        assert erratum.standing is None
    works = hits("crossref/search_20_full.json")
    assert works[0].pdf_url.endswith("978-1-4302-0197-7_9.pdf")
    assert sum(hit.minor for hit in works) == 3
    assert not any("api.elsevier.com" in it.url for hit in works for it in hit.copies)


def test_europe_pmc_is_opt_in_and_names_its_host(default_urls):
    def status(**settings):
        with SyncInternetSearch(**settings) as client:
            return next(it for it in client.providers() if it.name == "europepmc")

    assert "FANSEARCH_EXTRA_PROVIDERS" in repr(status())
    assert "www.ebi.ac.uk" in repr(status(fansearch_extra_providers="europepmc"))


def test_a_doi_with_a_comma_is_never_taken_for_the_doi_before_the_comma(search, stand_ins):
    odd = paper("main,2-b", "A paper with an odd DOI")
    stand_ins["europepmc"].index = [MAIN, odd]
    assert dois(search(odd["doi"], vertical="scholar", providers=INDEXES)) == [odd["doi"]]
    alone = search(f"references:{odd['doi']}", providers="crossref,openalex").to_markdown()
    assert "NOT SEARCHED" in alone and "https://doi.org/10.5555/main%2C2-b" in alone
    assert stand_ins["crossref"].request_count == stand_ins["openalex"].request_count == 0
    both = search("10.5555/old,10.5555/hive", providers="crossref")
    assert set(dois(both)) == {OLD["doi"], HIVE["doi"]}


def test_a_cached_caveat_names_no_version_that_was_not_asked_for(search):
    search("arXiv:2403.01234v7", providers="openalex")
    outcome = search("arXiv:2403.01234", providers="openalex").providers["openalex"]
    assert outcome.cached and "2403.01234" in outcome.caveat and "v7" not in outcome.caveat


def test_what_is_said_of_identifiers_that_give_no_row(search, stand_ins):
    text = search("10.5555/old", after="2024", providers="openalex").to_markdown()
    assert "without the filter" in text and "may lack it" not in text
    two = search("arXiv:2403.99998 arXiv:2403.99997", providers="arxiv,serper", mode="thorough")
    assert "has no arXiv:2403.99998, arXiv:2403.99997" in two.to_markdown()


def test_a_phrasing_that_failed_is_not_blamed_on_its_words(search, stand_ins):
    stand_ins["openalex"].fault = lambda request: (
        "server_error" if "mites" in request.query else None
    )
    text = search("zzzz", queries=["mites"], providers="openalex").to_markdown()
    assert "says what was missed" in text and "Try other words" not in text


def test_a_registry_that_answered_only_a_phrasing_denies_no_paper(search, stand_ins):
    stand_ins["arxiv"].fault = lambda request: "bad_key" if "id_list" in request.params else None
    results = search("arXiv:2403.01234", queries=["zzzz"], providers="arxiv,serper")
    assert results and results.providers["arxiv"].reason == "partial"
    assert "registry has no" not in results.to_markdown()
