"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from fansearch.cli import cli
from fansearch.testing import StandIns

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEED_A_HOST = ("hosts.md", "jarviscore.md")  # tests/hosts runs those


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text(encoding="utf-8"))


@pytest.fixture
def offline(monkeypatch):
    with StandIns(readable=True) as stand_ins:
        for name, value in stand_ins.env.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("FANSEARCH_PACING", "false")
        yield


@pytest.mark.parametrize(
    "code",
    [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in PAGES
        if page.name not in NEED_A_HOST
        for number, code in enumerate(blocks(page, "python"))
    ],
)
def test_a_python_example_runs(offline, code, capsys):
    exec(code, {"__name__": "__main__"})

    assert "SEARCH UNAVAILABLE" not in capsys.readouterr().out


@pytest.mark.parametrize(
    "line",
    [
        line
        for block in blocks(ROOT / "docs/command.md", "sh")
        for line in block.splitlines()
        if line.startswith("fansearch")
    ],
)
def test_a_command_example_runs(offline, line):
    Path("queries.txt").write_text("tidal turbines\n")

    done = CliRunner().invoke(cli, shlex.split(line.partition(" > ")[0])[1:])

    assert (done.exit_code, bool(done.stdout)) == (0, True), done.output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")

    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
