"""A real BibTeX parser reads the export, and a real LaTeX reader gives the text back."""

import re

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from pybtex.database import parse_string
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from fansearch import Results
from fansearch.cli import cli

PAPER = {
    "title": "Deep learning",
    "url": "https://doi.org/10.1038/nature14539",
    "doi": "10.1038/nature14539",
    "authors": ["Yann LeCun", "Yoshua Bengio"],
    "venue": "Nature",
    "published": "2015-05-27",
}
LATEX = get_default_latex_context_db()
SIGNS = {"braceleft": "{", "braceright": "}", "less": "<", "greater": ">", "bar": "|"}
LATEX.add_context_category(
    "kernel",  # commands of LaTeX's own that this reader lacks, or reads as accents
    macros=[MacroTextSpec(f"text{n}", s) for n, s in (SIGNS | {"asciicircum": "^"}).items()],
    prepend=True,
)


def entries(*rows):
    return parse_string(Results(rows).to_bibtex(), "bibtex").entries


def printed(latex):
    return LatexNodes2Text(LATEX).latex_to_text(latex)


def test_a_paper_has_its_fields():
    [entry] = entries(PAPER | {"retracted": True}).values()
    assert entry.type == "article"
    assert re.fullmatch(r"lecun2015deep-[0-9a-f]{6}", entry.key)
    assert [str(person) for person in entry.persons["author"]] == ["LeCun, Yann", "Bengio, Yoshua"]
    assert dict(entry.fields) == {
        "title": "{Deep learning}",
        "journal": "Nature",
        "year": "2015",
        "doi": PAPER["doi"],
        "url": PAPER["url"],
        "note": "Retracted",
    }


def check_round_trip(text):
    first, last = entries(
        PAPER | {"title": text, "venue": text}, {"title": "x", "url": "http://a.b"}
    ).values()
    assert printed(first.fields["title"]) == printed(first.fields["journal"]) == text
    assert last.fields["title"] == "{x}"


@pytest.mark.parametrize(
    "text",
    [
        "50% of R&D costs $5 in C# and snake_case",
        "The set {a, b} and }{",
        "x}, note = {y}} @misc{forged, title = {z",
        r"\input{/etc/passwd} ^^5c ~ \\ \}",
        "深度学习 · Глубокое обучение · تعلم · Gödel",
        "git push --force, \"p < 0.05\" | ``q''",
    ],
)
def test_text_stays_text(text):
    check_round_trip(text)


@given(st.text("ab{}\\%&$#_^~@,=-<é字", min_size=1, max_size=12))
def test_any_text_stays_text(text):
    check_round_trip(text)


def test_each_name_stays_one_name():
    names = [
        "Food and Drug Administration",
        "A, B, C, D",
        "others",
        "}{ 50%",
        "山中 伸弥",
        "Noether, Emmy",
    ]
    [entry] = entries(PAPER | {"authors": names}).values()
    read = [printed(str(person)) for person in entry.persons["author"]]
    assert read == [*names[:4], "伸弥, 山中", "Noether, Emmy"]


def test_links_cannot_end_their_field():
    [entry] = entries({"title": "x", "url": "https://example.org/a_b?c=%20&d={e\\f^"}).values()
    assert (entry.type, entry.fields["url"]) == (
        "misc",
        "https://example.org/a_b?c=%20&d=%7Be%5Cf%5E",
    )


def test_keys_are_unique_and_depend_on_the_work_alone():
    twin = PAPER | {"doi": "10.1038/other", "url": "https://doi.org/10.1038/other"}
    elsewhere = PAPER | {"url": "https://www.nature.com/articles/nature14539"}
    foreign = {"title": "深度学习", "url": "https://example.org/", "authors": ["山中"]}
    keys = list(entries(PAPER, twin, foreign))
    assert list(entries(foreign, twin, elsewhere)) == keys[::-1]
    assert len(set(keys)) == 3 and all(key.isascii() for key in keys)
    assert list(entries(PAPER, PAPER)) == [keys[0], f"{keys[0]}-2"]


def test_the_command_prints_nothing_but_entries(stand_ins):
    run = CliRunner(env=stand_ins.env).invoke
    done = run(cli, ["tides", "--vertical", "scholar", "--bibtex"])
    assert done.exit_code == 0 and done.stdout.startswith("@")
    assert len(parse_string(done.stdout, "bibtex").entries) == 10
    assert run(cli, ["tides", "--bibtex", "--json"]).exit_code == 2
