import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from fansearch import Outcome, Results
from fansearch.cli import cli
from fansearch.cli.display import print_json, print_outcomes
from fansearch.testing import StandIns, reset


@pytest.fixture
def run(stand_ins):
    def invoke(*arguments, input=None, **env):
        reset()  # each run is a process of its own
        env = stand_ins.env | {"FANSEARCH_PACING": "false"} | env
        return CliRunner().invoke(cli, arguments, input, env, catch_exceptions=False)

    return invoke


def test_rows_go_to_stdout_and_who_answered_to_stderr(run, stand_ins):
    stand_ins["serper"].fault = "bad_key"

    done = run(
        "honey", "bees", "-n", "3", "--exclude", "arxiv", "--exclude", "crossref", "--explain"
    )

    assert done.exit_code == 0
    assert done.stdout.count("    https://") == done.stdout.count("    score ") == 3
    assert "No answer: serper (error). Skipped: arxiv, crossref." in done.stderr.splitlines()[0]
    assert "Check SERPER_API_KEY" in done.stderr


@pytest.mark.parametrize("query", ["固态电池", "-40 celsius"])
def test_json_and_markdown(run, query):
    printed = run("--json", query).stdout

    assert list(json.loads(printed)) == ["query", "results", "providers", "answered", "answer"]
    assert f'"query": "{query}"' in printed
    assert run("search", query, "--markdown").stdout.startswith("### ")


def test_with_every_provider_down_it_exits_3_and_says_why_for_each():
    done = CliRunner().invoke(cli, ["bees"], env={"FANSEARCH_PACING": "false"})

    assert (done.exit_code, done.stdout) == (3, "")
    for name in "searxng", "arxiv", "crossref", "wikipedia":
        assert f"  {name}: error (unreachable)" in done.stderr
    assert "--demo" in done.stderr


def test_leaving_nobody_to_ask_is_not_called_an_outage(run):
    done = run("bees", "--providers", "arxiv", "--vertical", "news")

    assert done.exit_code == 3
    assert "arxiv: skipped (cannot_serve): It has no news search." in done.stderr
    assert done.stderr.splitlines()[-1].startswith("No provider is left to ask")
    assert "unavailable" not in done.stderr


def test_rows_that_were_all_dropped_are_not_nothing_found(run, stand_ins):
    stand_ins["serper"].rows = [{"title": "Bees", "url": "https://example.org/"}]

    done = run("bees site:gov", "--providers", "serper")

    assert "Dropped 1 row" in done.stderr
    assert "Nothing found" not in done.stderr


def test_an_index_that_was_not_needed_is_shown_calmly(capsys):
    outcomes = {"serper": Outcome("ok", count=1), "arxiv": Outcome("late", "not_needed", "Late.")}

    print_outcomes(Results([{}], providers=outcomes, answered=True))

    assert capsys.readouterr().err == "Answered: serper 1. Not waited for: arxiv.\n"


def test_other_phrasings_are_searched_too(run, stand_ins):
    done = run("bees", "--queries", "ants, wasps", "--queries", "hives", "--providers", "serper")

    assert done.exit_code == 0
    assert {it.query for it in stand_ins["serper"].requests} == {"bees", "ants, wasps", "hives"}


def test_nothing_found_is_a_success(run, stand_ins):
    stand_ins["searxng"].fault = "empty"

    done = run("bees", "--providers", "searxng")

    assert (done.exit_code, done.stderr.splitlines()[-1]) == (0, "Nothing found.")


@pytest.mark.parametrize(
    ("arguments", "env", "cause"),
    [
        (["bees", "--exclude", "gogle"], {}, "Unknown provider 'gogle'"),
        (["bees", "--exlude", "serper"], {}, "--exlude"),
        (["bees", "--after", "03/04/2025"], {}, "03/04/2025"),
        (["research", "bees", *["--queries=" + it for it in "vwxyz"]], {}, "queries"),
        (["bees"], {"FANSEARCH_CACHE_SECONDS": "soon"}, "FANSEARCH_CACHE_SECONDS"),
    ],
)
def test_bad_usage_exits_2_and_spends_nothing(run, stand_ins, arguments, env, cause):
    done = run(*arguments, **env)

    assert (done.exit_code, done.stdout) == (2, "")
    assert cause in done.stderr
    assert not any(one.requests for one in stand_ins)


def test_runs_share_cache_and_spend_until_it_is_cleared(run):
    def cached():
        return json.loads(run("bees", "--json").stdout)["providers"]["serper"]["cached"]

    assert [cached(), cached(), run("cache", "clear").exit_code, cached()] == [
        False,
        True,
        0,
        False,
    ]
    assert (
        json.loads(run("providers", "--json").stdout)["providers"]["serper"]["requests_today"] == 2
    )


def test_providers_shows_hosts_unused_keys_and_checks(run, stand_ins):
    stand_ins["serply"].fault = "bad_key"

    done = run("providers", "--check")

    assert done.exit_code == 3
    assert "TAVILY_API_KEY is found, but not used" in done.stdout
    assert "check: error (bad_key)" in done.stdout
    assert stand_ins["serper"].url.removeprefix("http://") in done.stdout.splitlines()[-1]


def test_the_demo_says_so_and_uses_none_of_the_users_settings(run, stand_ins, monkeypatch):
    monkeypatch.setattr("fansearch.testing.stand_ins._demo_delay", lambda _: 0)

    done = run("--demo", "sort a list", FANSEARCH_PROVIDERS="tavily")

    assert "https://docs.python.org/" in done.stdout
    assert done.stderr.startswith("Demo:")
    assert not any(one.requests for one in stand_ins)


def test_a_providers_text_cannot_drive_the_terminal(run, stand_ins):
    stand_ins["serper"].rows = [{"title": "Bees\x1b]0;x\x07\x9b2J", "url": "https://example.org/"}]

    assert not set("\x1b\x07\x9b") & set(run("bees", "--providers", "serper").stdout)


def test_json_keeps_invisible_characters_as_escapes(capsys):
    text = "a\x1b\x9b\u2028\u202e\U000e0041\n"

    print_json(text)

    printed = capsys.readouterr().out
    assert (printed.isascii(), json.loads(printed)) == (True, text)


def test_batch_prints_one_line_a_query_in_order(run, stand_ins):
    Path("queries.txt").write_bytes("\ufeffants\r\n\r\n  bees \r\n蜜蜂".encode())
    stand_ins["searxng"].delay = lambda request: 0.05 * (request.query == "ants")

    done = run("batch", "queries.txt", "--providers", "searxng")

    assert [json.loads(line)["query"] for line in done.stdout.splitlines()] == [
        "ants",
        "bees",
        "蜜蜂",
    ]
    assert done.exit_code == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("ants\n".encode("utf-16"), "UTF-8"),
        (b"ants\n\nx after:03/04/2025", "Line 3"),
        (b"\n", "no query"),
    ],
)
def test_a_bad_batch_file_is_refused_whole(run, stand_ins, content, cause):
    done = run("batch", "-", input=content)

    assert (done.exit_code, cause in done.stderr) == (2, True)
    assert not any(one.requests for one in stand_ins)


def test_read_and_research():
    with StandIns(readable=True) as stand_ins:

        def run(*arguments):
            return CliRunner().invoke(
                cli, arguments, env=stand_ins.env | {"FANSEARCH_PROVIDERS": "serper"}
            )

        row = json.loads(run("bees", "--json").stdout)["results"][0]
        page, research = (
            run("read", row["id"], "--max-tokens=20", "--fresh"),
            run("research", "bees"),
        )

    assert (page.exit_code, "continue with --offset" in page.stderr) == (0, True)
    assert (research.exit_code, row["id"] in research.stdout) == (0, True)
    refused = CliRunner().invoke(cli, ["read", "file:///notes.txt"])
    assert (refused.exit_code, refused.stdout) == (3, "")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pty")
def test_a_terminal_gets_live_progress_and_colour(stand_ins):
    import pty

    stand_ins["serper"].delay = 0.6
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "fansearch", "bees", "-n", "1", "--providers", "serper,arxiv"]
    env = os.environ | stand_ins.env | {"TERM": "xterm", "NO_COLOR": ""}
    shown = b""
    with subprocess.Popen(command, env=env, stdout=terminal, stderr=terminal):
        os.close(terminal)
        while b"Answered" not in shown:
            shown += os.read(screen, 65536)
    os.close(screen)

    assert "✓" in shown.decode(errors="replace")
    assert b"\x1b[36mhttps://" in shown


def test_a_search_imports_no_extra(stand_ins):
    command = [sys.executable, "-X", "importtime", "-m", "fansearch", "bees"]

    done = subprocess.run(command, env=os.environ | stand_ins.env, capture_output=True, text=True)

    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "httpcore" in imported
    extras = {"aiohttp", "uvloop", "redis", "google", "playwright", "fastapi", "mcp", "onnxruntime"}
    assert not imported & {*extras, "pypdfium2", "turbohtml", "opentelemetry"}
