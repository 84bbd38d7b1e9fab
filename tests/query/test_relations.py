"""`author:`, `cites:` and `references:`, and the identifiers that they take."""

import re

import pytest

from fansearch.query.authors import name_of
from fansearch.query.identifiers import parse_identifier
from fansearch.query.parse import parse_query
from fansearch.ranking.intent import asks_for_papers


@pytest.mark.parametrize(
    ("normal", "texts"),
    [
        (
            "PMID:26017442",
            "pmid:26017442|PMID 26017442|PMID: 26017442.|pubmed.ncbi.nlm.nih.gov/26017442/"
            "|https://www.ncbi.nlm.nih.gov/pubmed/26017442|https://europepmc.org/article/MED/26017442",
        ),
        (
            "PMC4567890",
            "pmc4567890|PMCID: PMC4567890|pmcid:4567890|https://europepmc.org/article/PMC/PMC4567890"
            "|https://www.ncbi.nlm.nih.gov/pmc/articles/PMC4567890/|europepmc.org/articles/PMC4567890",
        ),
    ],
)
def test_pubmeds_ids(normal, texts):
    for text in texts.split("|"):
        paper = parse_identifier(text)
        assert str(paper) == normal, text
        assert parse_identifier(paper.url) == paper


@pytest.mark.parametrize(
    ("text", "citation", "words"),
    [
        ("cites:10.1016/0042-6989(95)00294-4", "cites:doi:10.1016/0042-6989(95)00294-4", ""),
        ('Cites:"10.5555/A" AND bees', "cites:doi:10.5555/a", "bees"),
        ("bees (references:arXiv:2403.01234v3)", "references:arXiv:2403.01234", "bees"),
        ("references: 10.5555/a", "references:doi:10.5555/a", ""),
        ("cites:PMID: 123 mites", "cites:PMID:123", "mites"),
        ("cites:https://arxiv.org/abs/hep-th/9901001", "cites:arXiv:hep-th/9901001", ""),
        ("cites:0A12345678 after:2020", "cites:0a12345678", ""),
    ],
)
def test_citations(text, citation, words):
    query = parse_query(text)
    assert (str(query.citation), query.text, query.identifiers) == (citation, words, ())
    assert asks_for_papers(query) and query.typed == text


@pytest.mark.parametrize(
    "text",
    [
        'author:"Emmy Noether"',
        "author:“Noether, Emmy”",
        'AUTHOR: "Emmy  Noether',
        "author:'Emmy Noether'",
    ],
)
def test_authors(text):
    query = parse_query(f"rings {text}")
    assert (query.authors, query.text) == ((("Emmy", "Noether"),), "rings")
    assert asks_for_papers(query)


@pytest.mark.parametrize(
    "text",
    [
        "Dune author: Frank Herbert",
        '"cites:x" in bash',
        "std::references::x",
        "references: a guide",
    ],
)
def test_what_only_looks_like_an_operator(text):
    assert not parse_query(text).is_relational


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("cites:10.1038", "10.1038"),
        ("references:banana bees", "banana"),
        ("cites:arXiv:2403.1", "arXiv:2403.1"),
        ("doi:10.abc/x", "doi:10.abc/x"),
        ("arXiv:12", "arXiv:12"),
        ("PMID:abc", "PMID:abc"),
        ("10.5555/", "10.5555/"),
        ('author:"" bees', "author:"),
        ("bees -author:Noether", "-author:Noether"),
        ("bees -(author:Noether)", "author:Noether"),
        ("author:Gauss OR author:Euler", "OR"),
        ("cites:10.5555/a references:10.5555/a", "one cites:"),
        ("cites:10.5555/a 10.5555/b", "10.5555/b"),
    ],
)
def test_bad_input_is_named(text, named):
    with pytest.raises(ValueError, match=re.escape(named)):
        parse_query(text)


@pytest.mark.parametrize(
    ("asked", "same", "others"),
    [
        ("Geoffrey Hinton", "Hinton GE|G. E. Hinton|Hinton, Geoff|GEOFFREY HINTON", "Gary Hinton"),
        ("Hinton GE", "Geoffrey E. Hinton", "A. Hinton|Geoffrey Hintonson"),
        ("kurt godel", "Kurt Gödel|Gödel Kurt", "Kurt Schütte|Adele K. Gödel"),
        ("Fei-Fei Li", "Li Fei-Fei|Feifei Li", "Wei Li"),
        ("Wei Zhang", "W. Zhang", "Weiming Zhang"),
        ("Johannes van der Waals", "J. D. van der Waals Jr.", "Johannes Kepler"),
        ("山中伸弥", "伸弥 山中", "山中 太郎"),
    ],
)
def test_names(asked, same, others):
    assert [name for name in same.split("|") if not name_of(asked).matches(name)] == []
    assert list(filter(name_of(asked).matches, others.split("|"))) == []
