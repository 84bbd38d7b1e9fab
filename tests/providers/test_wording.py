"""Questions, identifiers and fields, searched at stand-ins that take their queries literally."""

import httpx
import pytest

from benchmarks.questions.scoring import judged_score
from fansearch import Settings, SyncInternetSearch
from fansearch.notices import found_nothing
from fansearch.providers.common.keywords import keywords

LITERAL = ["arxiv", "wikipedia", "openalex"]


def paper(number, title, text="", **fields):
    url = f"https://arxiv.org/abs/2403.{number:05}"
    return {"url": url, "title": title, "snippet": text, **fields}


PAPERS = [
    paper(1, "Low-rank adapters", "We fine-tune a large language model on one GPU."),
    paper(2, "Retrieval augmented generation", "Passages help a generator."),
    paper(3, "Quantum error correction", "Surface codes at scale."),
    paper(4, "Wake steering", "By yaw.", categories=["physics.flu-dyn"], doi="10.5555/pump.77"),
    paper(5, "Wake steering markets", "Solar prices.", categories=["econ.GN"]),
    paper(6, "Wake steering offshore", "At sea.", authors=["Emmy Noether"]),
]


@pytest.fixture
def search(stand_ins):
    for name in [*LITERAL, "crossref"]:
        stand_ins[name].index = PAPERS

    def search(text, providers, settings=None, **options):
        chosen = {"fansearch_providers": providers, "fansearch_pacing": False, **(settings or {})}
        with SyncInternetSearch(**{**stand_ins.settings, **chosen}) as client:
            return client.search(text, mode="thorough", **options)

    return search


def titles(rows):
    return [row["title"] for row in rows]


@pytest.mark.parametrize(
    ("text", "words", "need"),
    [
        ("wake steering control", "wake steering control", "all"),
        ("sparse attention kernel triton", "sparse attention kernel triton", "most"),
        (
            "Why don't IL-10 levels fall in Crohn’s disease?",
            "IL-10 levels fall Crohn disease",
            "some",
        ),
        ("graph neural network papers 2024", "graph neural network", "all"),
        ("tell me about the World Cup 2026", "World Cup 2026", "most"),
        ("who leaked the Panama papers", "leaked Panama papers", "most"),
        ("Centre for Research on Ageing", "Centre Research Ageing", "most"),
        ("what does the WHO say on vitamin A", "WHO say vitamin A", "some"),
        ("the who", "the who", "all"),
        ("latest", "latest", "all"),
        ("Quel est le rôle de l'insuline ?", "rôle insuline", "all"),
        ("भारत की राजधानी", "भारत की राजधानी", "all"),
        ("量子计算是什么？", "量子计算是什么", "all"),
    ],
)
def test_keywords(text, words, need):
    found = keywords(text, 0)
    assert (" ".join(found.words), found.need) == (words, need)


@pytest.mark.parametrize("name", LITERAL)
@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("What is the best way to fine-tune a large language model cheaply?", "Low-rank adapters"),
        ("latest papers on retrieval augmented generation 2026", "Retrieval augmented generation"),
        ("What’s new in quantum error correction?", "Quantum error correction"),
        ("quantum error correction thresholds", "Quantum error correction"),
    ],
)
def test_a_question_finds_its_answer_in_one_request(name, question, title, search, stand_ins):
    assert titles(search(question, name)) == [title]
    assert stand_ins[name].request_count == 1


@pytest.mark.parametrize("name", LITERAL)
def test_a_few_keywords_must_all_match(name, search):
    assert titles(search("wake steering offshore", name)) == ["Wake steering offshore"]
    assert found_nothing(search("wake steering pumps", name))


@pytest.mark.parametrize("name", LITERAL)
def test_every_exclusion_holds(name, search):
    assert titles(search("wake steering -solar -sea", name)) == ["Wake steering"]


@pytest.mark.parametrize("name", ["arxiv", "openalex"])
def test_no_rows_for_part_of_a_query_is_not_nothing_found(name, search):
    results = search(" ".join(f"word{number}" for number in range(30)), name)
    assert "only" in results.providers[name].caveat and not found_nothing(results)


def test_arxivs_full_matches_come_first_whatever_its_order(search, stand_ins):
    loose = [paper(n, f"Turbine blade study {n}", "Turbine blade erosion.") for n in range(24)]
    full = paper(99, "Erosion", "Rain wears each blade of an offshore turbine.")
    stand_ins["arxiv"].index = [*loose, full]
    rows = search("is there blade erosion from rain on a turbine?", "arxiv")
    assert (rows[0]["title"], len(rows)) == ("Erosion", 10)


def test_a_title_made_of_small_words_is_found(search, stand_ins):
    others = [paper(n, f"Need attention, need attention {n}") for n in range(20)]
    stand_ins["arxiv"].index = [*others, paper(99, "Attention Is All You Need")]
    assert search("attention is all you need", "arxiv")[0]["title"] == "Attention Is All You Need"
    assert 'ti:"attention is all you need"' in stand_ins["arxiv"].requests[0].query


def test_loose_papers_do_not_crowd_an_everyday_question(search, stand_ins):
    stand_ins["serper"].rows = [
        {"url": f"https://site{n}.example/", "title": f"Tip {n}", "snippet": "Red wine stains"}
        for n in range(10)
    ]
    stand_ins["arxiv"].index = [paper(n, f"Removing red wine noise {n}") for n in range(25)]
    results = search("how do I remove red wine stains from a wool carpet", "serper,arxiv")
    assert results.providers["arxiv"].count == 10
    assert {row["source"] for row in results} == {"serper"}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("10.5555/pump.77", "crossref"),
        ("criticism of https://doi.org/10.5555/PUMP.77.", "crossref"),
        ("doi:10.5555/pump.77", "openalex"),
        ("arXiv:2403.00004", "arxiv"),
        ("what is https://arxiv.org/pdf/2403.00004.pdf about?", "arxiv"),
    ],
)
def test_an_identifier_is_looked_up_and_ranks_first(text, name, search, stand_ins):
    results = search(text, f"serper,serply,{name}")
    assert (results[0]["title"], len(results)) == ("Wake steering", 10)
    assert results[0]["score"] > results[1]["score"]
    assert (results.providers[name].count, results.providers[name].caveat) == (1, "")
    assert stand_ins["serper"].requests[0].query == text


def test_several_identifiers_are_not_off_topic(search):
    results = search("2403.00001, 2403.00002, 2403.00003 and 2403.00009", "serper,arxiv")
    assert set(titles(results[:3])) == set(titles(PAPERS[:3]))
    outcome = results.providers["arxiv"]
    assert (outcome.reason, outcome.caveat) == (None, "It has no arXiv:2403.00009.")


@pytest.mark.parametrize(
    ("text", "asked", "is_proof"),
    [
        ("arXiv:2403.09999", {"arxiv", "openalex"}, True),
        ("arXiv:2403.00004v7", {"arxiv", "openalex"}, False),
        ("10.5281/zenodo.1", {"crossref", "openalex"}, False),
    ],
)
def test_only_its_registry_can_say_that_a_paper_does_not_exist(text, asked, is_proof, search):
    results = search(text, "arxiv,crossref,openalex,wikipedia")
    assert {name for name, it in results.providers.items() if it.answered} == asked
    assert all(results.providers[name].caveat for name in asked - {"arxiv"})
    assert (list(results), found_nothing(results)) == ([], is_proof)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("wake steering cat:physics.flu-dyn", {4}),
        ("wake steering -cat:physics.*", {5, 6}),
        ('au:"Emmy Noether"', {6}),
        ("ti:wake ANDNOT abs:solar ANDNOT abs:yaw", {6}),
        ("wake NOT solar", {4, 6}),
        ("(wake AND yaw) OR (quantum AND codes)", {3, 4}),
        ("ti:(markets OR offshore) site:arxiv.org", {5, 6}),
        ("wake AND steering AND solar AND yaw", set()),
        ("how does wake steering affect the yield of farms? cat:econ.GN", {5}),
    ],
)
def test_arxiv_reads_its_own_syntax(text, found, search):
    results = search(text, "arxiv")
    assert results.answered
    assert {int(row["url"][-5:]) for row in results} == found


def test_arxivs_syntax_is_no_one_elses(ask):
    for name, field in {"serper": "q", "wikipedia": "srsearch", "crossref": "query"}.items():
        assert "IS NOT NULL" in ask(name, "index where IS NOT NULL").fields[field]
    assert "ANDNOT" not in ask("arxiv", "index where IS NOT NULL").fields["search_query"]
    text = 'wake au:"Emmy Noether" cat:physics.flu-dyn ANDNOT ti:solar'
    assert ask("serper", text).fields["q"] == text
    assert ask("openalex", text).fields["search"] == "wake Emmy Noether"


@pytest.mark.parametrize(
    ("text", "options", "sent"),
    [
        ("The Lord of the Rings", {}, "The Lord of the Rings"),
        ("quel est le prix de l'or", {"language": "fr"}, "quel est le prix de l'or"),
        (
            'do "spring tides" harm fishing in far northern ports',
            {},
            '"spring tides" fishing northern ports',
        ),
    ],
)
def test_wikipedia_gets(text, options, sent, ask, default_urls):
    assert ask("wikipedia", text, Settings(None), **options).fields["srsearch"] == sent


def test_wikipedias_other_spelling_is_passed_on(ask):
    page = ask("wikipedia").parse({"query": {"search": [], "searchinfo": {"suggestion": "tide"}}})
    assert '"tide"' in page.caveat


def test_wikipedias_refusal_names_its_cure(search, stand_ins):
    stand_ins["wikipedia"].fault = "bad_key"
    assert "FANSEARCH_CONTACT_EMAIL" in search("wake", "wikipedia").providers["wikipedia"].detail
    assert search("wake", "wikipedia", {"fansearch_contact_email": "me@example.org"})


def test_arxivs_406_is_not_only_called_throttling(search, stand_ins):
    stand_ins["arxiv"].fault = "quota"
    detail = search("wake", "arxiv").providers["arxiv"].detail
    assert "refusing this client" in detail and "If this lasts, enable openalex" in detail


def test_openalex_gets_its_key_in_a_header_and_few_operators(ask):
    asked = ask("openalex", "why " + " ".join(f"word{number}" for number in range(30)))
    assert asked.request.headers["Authorization"] == "Bearer test-key"
    assert "test-key" not in asked.request.url
    assert asked.fields["search"].count(" OR ") == 5


@pytest.mark.parametrize(
    ("name", "path", "params", "found"),
    [
        ("arxiv", "/api/query", {"search_query": "all:wake ANDNOT all:solar ANDNOT all:sea"}, 2),
        ("arxiv", "/api/query", {"search_query": "all:wake AND (all:solar"}, None),
        ("openalex", "/works", {"search": "quantum error correction thresholds"}, 0),
        ("openalex", "/works", {"search": "wake?"}, None),
        ("wikipedia", "/w/api.php", {"srsearch": "quantum error correction thresholds"}, 0),
    ],
)
def test_the_stand_ins_are_as_strict_as_the_services(name, path, params, found, search, stand_ins):
    reply = httpx.get(stand_ins[name].url + path, params=params, trust_env=False)
    rows = sum(row["title"] + end in reply.text for row in PAPERS for end in '<"')
    assert (reply.status_code, rows) == ((400, 0) if found is None else (200, found))


def test_questions_beat_the_any_word_query(shared):
    score = judged_score(shared, "cranfield")
    assert min(score.ours, score.shuffled) > score.any_word
    assert (score.without_rows, score.requests) == (0, 1)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("How does Monte Carlo sampling work?", ["Monte Carlo", "sampling", "work"]),
        ("Does New York tax remote workers?", ["New York", "tax", "remote", "workers"]),
        (
            "Compare Adam with plain gradient descent",
            ["Compare", "Adam", "plain", "gradient", "descent"],
        ),
        ("Python Django tutorial", ["Python", "Django", "tutorial"]),
        (
            "Deep Residual Learning for Image Recognition",
            ["Deep", "Residual", "Learning", "Image", "Recognition"],
        ),
        (
            "Can you find me studies showing whether coffee causes cancer?",
            ["coffee", "causes", "cancer"],
        ),
        ("most recent common ancestor", ["recent", "common", "ancestor"]),
    ],
)
def test_names_stay_together_where_a_wrong_one_costs_little(text, terms):
    assert keywords(text, 0).strongest(10, names=True) == terms
