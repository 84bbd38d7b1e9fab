"""DOIs and arXiv ids, as people and models write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fansearch.query.identifiers import parse_identifier, split_identifiers
from fansearch.query.parse import parse_query

SICI = "10.1002/(sici)1099-0771(199806)11:2<107::aid-bdm292>3.0.co;2-y"
SPELLINGS = {
    "doi:10.5555/pump.77": [
        "10.5555/pump.77",
        " DOI: 10.5555/PUMP.77.\r\n",
        "doi 10.5555/pump.77",
        "(doi:10.5555/pump.77),",
        "“10.5555/pump.77”",
        "\ufeff<https://doi.org/10.5555/pump.77>",
        "http://dx.doi.org/10.5555%2Fpump.77?via=mail#top",
        "doi:https://doi.org/10.5555/pump.77/",
        "info:doi/10.5555/pump.77",
        "https://journals.example.org/doi/full/10.5555/pump.77",
    ],
    "doi:10.1016/s0140-6736(20)30183-5": ["(10.1016/S0140-6736(20)30183-5)."],
    f"doi:{SICI}": [SICI.upper(), "doi.org/" + SICI.replace("<", "%3C").replace(">", "%3E")],
    "arXiv:2403.01234": [
        "2403.01234",
        "2403.01234.",
        "ARXIV: 2403.01234",
        "arxiv 2403.01234?",
        "arXiv:2403.01234 [physics.flu-dyn]",
        "abs/2403.01234",
        "https://arxiv.org/abs/2403.01234?context=cs",
        "export.arxiv.org/pdf/2403.01234.pdf",
        "https://doi.org/10.48550/arXiv.2403.01234",
        "doi:10.48550/ARXIV.2403.01234",
    ],
    "arXiv:1412.6980v9": ["1412.6980V9", "https://arxiv.org/html/1412.6980v9/#S2"],
    "arXiv:hep-th/9901001": ["hep-th/9901001", "arxiv.org/abs/HEP-TH/9901001"],
    "arXiv:math/0309136v2": ["arXiv:math.GT/0309136v2"],
}


@pytest.mark.parametrize(
    ("text", "normal"), [(text, normal) for normal, texts in SPELLINGS.items() for text in texts]
)
def test_every_spelling_gives_one_identifier(text, normal):
    identifier = parse_identifier(text)
    assert str(identifier) == normal
    assert parse_identifier(identifier.url) == parse_identifier(normal) == identifier
    assert parse_query(f"methods of {text} in short").identifiers == (identifier,)


@pytest.mark.parametrize(
    "text",
    [
        "10.0.4.14",
        "see 10.5555/",
        "see 10.5555/...",
        "26017442",
        "PMC8380 regulator",
        "arxiv:transformers",
        "doi: what is it",
        "2413.01234",
        "2403.0123",
        "1203.01234",
        "$1204.5678",
        "v2403.01234",
        "2403.01234.5",
        "issues/1234567",
        "https://example.org/2403.01234",
        "tides -10.5555/pump.77 -doi site:arxiv.org/abs/2403.01234",
    ],
)
def test_what_only_looks_like_one(text):
    assert parse_query(text).identifiers == ()


def test_several_among_words():
    text = "compare 2403.01234,10.5555/a; [it](https://doi.org/10.5555/A) 和1706.03762的"
    found, rest = split_identifiers(text)
    assert list(map(str, found)) == ["arXiv:2403.01234", "doi:10.5555/a", "arXiv:1706.03762"]
    assert rest == "compare , [it]( 和 的"
    assert parse_identifier(text) is None


@given(st.text("ab1./%2Cc0()<>]?#:;,", max_size=12))
def test_any_doi_that_is_found_reads_back_from_its_url(suffix):
    for identifier in split_identifiers(f"10.5555/{suffix}")[0]:
        assert not set(identifier.value) & set(' |"')
        assert "%" in identifier.value or parse_identifier(identifier.url) == identifier
